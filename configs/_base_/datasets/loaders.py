"""Faster R-CNN's input: one image a step, short side 600, long side at most 1000.

A data set's file adds the labels and the protocols.
"""

train_dataloader = dict(
    batch_size=1,
    sampler=dict(type="ResumableSampler"),
    dataset=dict(
        type="TextDataset",
        part="train",
        pipeline=[dict(type="LoadScaled", scale=(1000, 600)), dict(type="PackDetInputs")],
    ),
)
val_dataloader = dict(
    batch_size=1,
    sampler=dict(type="DefaultSampler", shuffle=False, round_up=False),
    dataset=dict(
        type="TextDataset",
        part="val",
        test_mode=True,
        pipeline=[dict(type="LoadScaled", scale=(1000, 600)), dict(type="PackWithRecord")],
    ),
)
test_dataloader = {
    **val_dataloader,
    "dataset": {
        **val_dataloader["dataset"],
        "part": "all",
        # inference_detector and DetInferencer replace that first step. TextDataset skips it.
        "pipeline": [dict(type="LoadImageFromFile"), *val_dataloader["dataset"]["pipeline"]],
    },
}

val_evaluator = dict(type="TextMetric", choose_threshold=True)
test_evaluator = dict(type="TextMetric")
