"""Stage 2 is the last: the object branch never learns from the text stages."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

stage = 2
model = dict(backbone=dict(frozen_branches=["object"]))
