"""Stage 1 of the compact model: coarse maps of text and of 42 model-labelled objects."""

_base_ = [
    "../_base_/models/tocnn_compact.py",
    "../_base_/datasets/compact_views.py",
    "../_base_/schedules/compact.py",
    "../_base_/runtime.py",
]

stage = 1
stage2_overrides = None

model = dict(
    backbone=dict(with_text_branch=False),
    neck=None,
    bbox_head=dict(
        in_channels=128,
        feat_channels=128,
        num_classes=43,
        stride=64,
        cell=16,
        fine_print=False,
        least_area=20,
    ),
)
train_dataloader = dict(
    dataset=dict(
        labels=dict(
            labels="data/MSRA-TD500/train",
            objects="data/objects/td500_train.json",
            long_side=(360, 800),
        ),
        object_classes="ntu-utoi",
        level=None,
    )
)
val_dataloader = dict(
    dataset=dict(
        labels="data/MSRA-TD500/train",
        pipeline=[dict(type="LoadScaled", scale=(640, 640)), dict(type="PackWithRecord")],
    )
)
test_dataloader = dict(
    dataset=dict(
        labels="data/MSRA-TD500/test",
        pipeline=[dict(type="LoadImageFromFile"), *val_dataloader["dataset"]["pipeline"]],
    )
)

optim_wrapper = dict(optimizer=dict(lr=5e-4))
train_cfg = dict(max_iters=400)
