"""The text branch alone: the neck gets zeros in place of the object features, in training too."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

model = dict(backbone=dict(withhold_objects=True))
