"""Table 7: three scales and five ratios, which is TO-CNN as it stands."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"
