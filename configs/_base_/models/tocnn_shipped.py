"""The model of the shipped weights, which take nothing from the object branch."""

_base_ = "tocnn_scene.py"

model = dict(
    backbone=dict(withhold_objects=True),
    neck=dict(dilations=[(), (1, 2), (1, 3), (2,)]),
    carrier_head=dict(taught=[]),  # Without object labels, the head is not reliable.
)
