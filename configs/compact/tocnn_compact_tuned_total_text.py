"""The shipped weights, tuned on Total-Text alone, as published scores are."""

_base_ = "tocnn_compact_all_sets.py"

load_from = "mmtocnn::tocnn_compact.safetensors"
new_weights = []

_set = {**_base_.train_dataloader.dataset.labels[2], "background": 1.0}

train_dataloader = dict(dataset=dict(labels=[_set]))
val_dataloader = dict(dataset=dict(labels=[_set]))
test_dataloader = dict(dataset=dict(labels="data/total_text/test_gts", level="word"))

optim_wrapper = dict(optimizer=dict(lr=5e-4))
train_cfg = dict(max_iters=400)
