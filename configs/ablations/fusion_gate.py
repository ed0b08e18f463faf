"""The object features gate each text map, channel by channel."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

model = dict(neck=dict(fusion="gate"))
new_weights = ["gate"]  # It starts as the sum, so load_from need not have it.
