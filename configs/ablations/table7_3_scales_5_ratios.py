"""Table 7: three scales and five ratios, which is TO-CNN as it stands."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

model = dict(
    rpn_head=dict(anchor_generator=dict(scales=[8, 16, 32], ratios=[1.0, 0.5, 2.0, 0.2, 5.0]))
)
