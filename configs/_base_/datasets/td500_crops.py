"""MSRA-TD500 for the short schedule: small, varied crops in training, and smaller test images."""

_base_ = "td500.py"

train_dataloader = dict(
    dataset=dict(
        pipeline=[
            dict(type="LoadRandomView", size=(448, 288), long_side=(360, 800)),
            dict(type="YOLOXHSVRandomAug", hue_delta=20),
            dict(type="PackDetInputs"),
        ]
    )
)
val_dataloader = dict(
    dataset=dict(pipeline=[dict(type="LoadScaled", scale=(640, 640)), dict(type="PackWithRecord")])
)
test_dataloader = dict(
    dataset=dict(pipeline=[dict(type="LoadImageFromFile"), *val_dataloader["dataset"]["pipeline"]])
)
