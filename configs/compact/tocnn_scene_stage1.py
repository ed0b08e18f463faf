"""Stage 1 of the scene model: the carriers of whole pictures, at a small size."""

_base_ = [
    "../_base_/models/tocnn_scene.py",
    "../_base_/datasets/compact_views.py",
    "../_base_/schedules/muon.py",
    "../_base_/runtime.py",
]

stage = 1

model = dict(
    _delete_=True,
    type="CompactTOCNN",
    norm_momentum=0.05,
    data_preprocessor=_base_.model.data_preprocessor,
    backbone={**_base_.model.backbone, "with_text_branch": False, "frozen_branches": []},
    **_base_.model.stage1,
)

_repeats = {"photos": 1, "td500": 3, "icdar2015": 2, "total-text": 2, "au-mstr": 2, "dashcam": 2}
_repeats |= dict.fromkeys(["motorcycles", "sroie", "displays", "varied1", "rendered1"], 1)

train_dataloader = dict(
    batch_size=64,
    collate_fn=dict(type="stack_crops"),
    dataset=dict(
        labels=[dict(labels=f"data/train/{k}/labels.json", repeat=n) for k, n in _repeats.items()],
        object_classes="carriers",
        level=None,
        # Stage 2 would trust a branch that remembers where its training pictures have text.
        withhold="text",
        pipeline=[
            dict(
                type="LoadRandomView",
                size=(384, 384),
                long_side=(320, 600),
                max_tilt=5.0,
                no_tilt=0.6,
                min_visible=0.0,
                with_polygons=True,
                cache_mb=12000,
            ),
            dict(type="RandomLighting", recolour=0.1, invert=0.0, blur=0.05),
            dict(type="PackKernelTargets", fine_print=False),
        ],
    ),
)
val_dataloader = val_cfg = val_evaluator = test_dataloader = test_cfg = test_evaluator = None

optim_wrapper = dict(optimizer=dict(lr=1.5e-3))
train_cfg = dict(max_iters=1800)
