"""Generated scenes. `make demo` writes the two parts, each with a seed of its own."""

_base_ = "loaders.py"

train_dataloader = dict(
    batch_size=2,
    dataset=dict(
        labels="data/scenes/train/labels.json",
        val_fraction=0.05,
        pipeline=[dict(type="LoadScaled", scale=(192, 192)), dict(type="PackDetInputs")],
    ),
)
val_dataloader = dict(
    dataset=dict(
        labels="data/scenes/train/labels.json",
        val_fraction=0.05,
        pipeline=[dict(type="LoadScaled", scale=(192, 192)), dict(type="PackWithRecord")],
    )
)
test_dataloader = dict(
    dataset=dict(
        labels="data/scenes/test/labels.json",
        pipeline=[dict(type="LoadImageFromFile"), *val_dataloader["dataset"]["pipeline"]],
    )
)

val_evaluator = dict(protocols=["upright"])
test_evaluator = dict(protocols=["upright", "icdar2015"])
