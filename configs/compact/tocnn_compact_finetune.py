"""The shipped weights, tuned on a small set for a few minutes. Inherit it and name your labels."""

_base_ = [
    "../_base_/models/tocnn_shipped.py",
    "../_base_/datasets/compact_views.py",
    "../_base_/schedules/compact.py",
    "../_base_/runtime.py",
]

load_from = "mmtocnn::tocnn_compact.safetensors"

# The starting weights teach what the labels do not cover: the other level, the text's direction,
# what lies far from any label, and two generated scenes in each batch. Batch statistics stay fixed.
model = dict(type="TunedTOCNN", keep_unlabelled=True, norm_eval=[""])
default_hooks = dict(distill=dict(type="DistillHook", replay=2))

train_dataloader = dict(dataset=dict(labels="data/svt1/train.xml", level="auto"))
val_dataloader = dict(dataset=dict(labels="data/svt1/train.xml", level="auto"))
test_dataloader = dict(dataset=dict(labels="data/svt1/test.xml", level="auto"))

optim_wrapper = dict(optimizer=dict(lr=1e-4))
param_scheduler = [
    dict(type="WarmupLR", by_epoch=False, start_factor=0.02, share=0.1),
    dict(type="CosineAnnealingLR", by_epoch=False),
]
train_cfg = dict(max_iters=400)
