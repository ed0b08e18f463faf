"""The run that made the shipped weights: 70 minutes in two processes on a CPU."""

_base_ = "tocnn_scene_stage2.py"

load_from = "data/format1.safetensors"  # The weights of version 0.1.0.
new_weights = ["stage1", "carrier_head"]

model = dict(
    backbone=dict(withhold_objects=True),
    neck=dict(dilations=[(), (1, 2), (1, 3), (2,)]),
    carrier_head=dict(taught=[]),  # Without object labels, the head is not reliable.
    # The largest maps cost the most time, and their statistics have long settled.
    frozen=["backbone.text_branch.conv_stem", "backbone.text_branch.bn1"],
    norm_eval=[
        *(f"backbone.text_branch.blocks.{n}" for n in (0, 1)),
        *(f"neck.{part}" for part in ("rising.3", "skips.2", "skips.3", "blocks.2")),
        "bbox_head",
    ],
)

# The files that make_training_data.py writes without a model to label objects.
_files = ["signs"] * 4 + ["labels"] * 2 + ["text"] * 3 + ["labels"] * 6
_sets = [
    {**source, "labels": source["labels"].replace("labels.json", f"{name}.json")}
    for source, name in zip(_base_.train_dataloader.dataset.labels, _files, strict=False)
]
_sets[1].update(repeat=9, long_side=(700, 2000))  # ICDAR 2015
_sets[7].update(repeat=2)  # Dashcam frames
_view, _scene, *_rest = _base_.train_dataloader.dataset.pipeline

train_dataloader = dict(
    batch_size=14,
    dataset=dict(
        labels=_sets,
        pipeline=[
            {**_view, "size": (256, 256), "cache_mb": 5000},
            dict(type="LoadScene", side=32, dropout=1.0),  # For the map of carriers alone.
            *_rest,
        ],
    ),
)
val_dataloader = dict(dataset=dict(labels=_sets[:5]))

optim_wrapper = dict(optimizer=dict(lr=1.7e-3, weight_decay=0.03))
auto_scale_lr = dict(base_batch_size=28)
train_cfg = dict(max_iters=3600)
