"""Table 7: scale 8, square anchors only."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

model = dict(rpn_head=dict(anchor_generator=dict(scales=[8], ratios=[1.0])))
