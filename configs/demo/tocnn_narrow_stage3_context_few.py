"""The context scenes with 50 images and half the steps, so that there is room for a gain."""

_base_ = "tocnn_narrow_stage3_context.py"

train_dataloader = dict(dataset=dict(indices=50))
train_cfg = dict(max_iters=400)

stage1_overrides = dict(train_dataloader=train_dataloader, train_cfg=train_cfg)
