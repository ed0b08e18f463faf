"""Stage 3 straight after stage 1: the object branch is never frozen."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

stage2_overrides = None
