"""Faster R-CNN's input: one image a step, short side 600, long side at most 1000.

A data set's file adds the labels and the protocols. On a GPU, "auto" is a worker for each spare
core, pinned memory, and four validation images at a time; on a CPU it is none of those.
"""

train_dataloader = dict(
    batch_size=1,
    num_workers="auto",
    pin_memory="auto",
    sampler=dict(type="ResumableSampler"),
    dataset=dict(
        type="TextDataset",
        part="train",
        pipeline=[dict(type="LoadScaled", scale=(1000, 600)), dict(type="PackDetInputs")],
    ),
)
val_dataloader = dict(
    batch_size="auto",
    num_workers="auto",
    batch_sampler=dict(type="SameSizeBatchSampler"),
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
