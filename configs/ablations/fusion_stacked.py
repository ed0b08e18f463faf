"""The text branch sees the up-sampled object features, and not the image."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

model = dict(backbone=dict(stacked=True))
