"""The compact model's input: batches of small crops in training, and whole pictures in tests.

A data set's file adds the labels and their level.
"""

_base_ = "loaders.py"

train_dataloader = dict(
    batch_size=8,
    dataset=dict(
        level="word",
        pipeline=[
            dict(
                type="LoadRandomView",
                size=(320, 320),
                long_side=(500, 1600),
                max_stretch=1.4,
                any_tilt=0.1,
                on_text=0.7,
                min_visible=0.0,
                with_polygons=True,
                cache_mb=2000,
            ),
            dict(type="RandomLighting"),
            dict(type="PackKernelTargets"),
        ],
    ),
)
val_dataloader = dict(
    dataset=dict(
        level="word", pipeline=[dict(type="LoadScaled", scale=None), dict(type="PackWithRecord")]
    )
)
test_dataloader = dict(
    dataset=dict(
        level="word",
        pipeline=[dict(type="LoadImageFromFile"), *val_dataloader["dataset"]["pipeline"]],
    )
)

val_evaluator = dict(protocols=["icdar2015"])
test_evaluator = dict(protocols=["icdar2015"])
