"""The compact TO-CNN whose object branch sees the whole picture, and stays as stage 1 left it."""

_base_ = "tocnn_compact.py"

stage = 2
stage2_overrides = None

model = dict(
    type="SceneTOCNN",
    scene_side=384,
    backbone=dict(type="SceneMobileNet", frozen_branches=["object"]),
    neck=dict(dilations=[(), (1, 2), (1, 2, 4), (1, 2, 3)]),
    bbox_head=dict(direction_weight=0.5),
    carrier_head=dict(type="CarrierHead", in_channels=64),
    stage1=dict(
        neck=dict(
            type="HourglassNeck",
            in_channels=[64, 96, 128],
            out_channels=64,
            norm="batch",
            dilations=[(), (1, 3)],
        ),
        bbox_head=dict(
            type="KernelHead",
            in_channels=64,
            feat_channels=48,
            num_classes=8,  # Text, and the seven carriers.
            stride=8,
            cell=2,
            fine_print=False,
            least_area=100,
        ),
    ),
)
