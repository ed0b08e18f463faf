"""The short schedule's steps with four crops in each, after a better stage 1: minutes on a GPU."""

_base_ = "tocnn_vgg16_stage3_td500_short.py"

stage1_config = "tocnn_vgg16_stage1_td500_long.py"
train_dataloader = dict(batch_size=4, dataset=dict(labels="data/train/td500/labels.json"))
val_dataloader = dict(dataset=dict(labels="data/train/td500/labels.json"))
optim_wrapper = dict(optimizer=dict(lr=7e-5))
