"""Table 5: TO-CNN at the same depth and steps, whose stage 1 sees no object labels."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

stage1_overrides = dict(train_dataloader=dict(dataset=dict(withhold="objects")))
