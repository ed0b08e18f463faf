"""Describes compact weights of format 1, whose object branch sees each crop and tells no carriers.

Inherit it in place of tocnn_compact_finetune.py to open or resume a run that tuned such weights.
"""

_base_ = [
    "../_base_/models/tocnn_compact.py",
    "../_base_/datasets/compact_views.py",
    "../_base_/schedules/compact.py",
    "../_base_/runtime.py",
]

load_from = "mmtocnn::tocnn_compact.safetensors"

train_dataloader = dict(dataset=dict(labels="data/svt1/train.xml", level="word"))
val_dataloader = dict(dataset=dict(labels="data/svt1/train.xml", level="word"))
test_dataloader = dict(dataset=dict(labels="data/svt1/test.xml", level="word"))

optim_wrapper = dict(optimizer=dict(lr=2e-4))
train_cfg = dict(max_iters=400)
