"""Table 6: Faster R-CNN trained on NTU-UTOI's objects, then on text with its own 9 anchors."""

_base_ = "../tocnn/tocnn_vgg16_stage1_td500.py"

stage = 2
stage1_config = "tocnn_vgg16_stage1_ntu_utoi.py"
stage1_overrides = dict(train_dataloader=dict(dataset=dict(withhold="text")))
train_dataloader = dict(dataset=dict(withhold="objects"))
model = dict(rpn_head=dict(anchor_generator=dict(ratios=[1.0, 0.5, 2.0])))
