"""The scene model for ablations: four sets of photographs, and a short schedule."""

_base_ = "tocnn_scene_stage2.py"

_sets = _base_.train_dataloader.dataset.labels[:4]

train_dataloader = dict(batch_size=24, dataset=dict(labels=_sets))
val_dataloader = dict(dataset=dict(labels=_sets))
train_cfg = dict(max_iters=1000)
