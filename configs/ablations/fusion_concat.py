"""Each text map is concatenated with the top-down object features."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

model = dict(neck=dict(fusion="concat"))
