"""Table 5: TO-CNN as it stands."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

stage1_overrides = dict(train_dataloader=dict(dataset=dict(withhold=None)))
