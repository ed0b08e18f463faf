"""Each text map is added to the top-down object features, which is TO-CNN as it stands."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

model = dict(neck=dict(fusion="sum"))
