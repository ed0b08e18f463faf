"""The compact TO-CNN as stage 3 trains it, and what turns that back into stage 2."""

stage = 3
stage2_overrides = dict(model=dict(backbone=dict(frozen_branches=["object"])))

model = dict(
    type="CompactTOCNN",
    # Small batches of mixed sets differ so much that the statistics must average over a hundred.
    norm_momentum=0.01,
    data_preprocessor=dict(
        type="CropPreprocessor",
        mean=[123.675, 116.28, 103.53],
        std=[58.395, 57.12, 57.375],
        bgr_to_rgb=True,
        pad_size_divisor=32,
        non_blocking=True,
    ),
    backbone=dict(
        type="DualMobileNet",
        pretrained="timm/mobilenetv4_conv_small.e2400_r224_in1k",
        frozen_branches=[],
    ),
    neck=dict(
        type="HourglassNeck",
        in_channels=[32, 64, 96, 128, 128],
        out_channels=64,
        norm="batch",
        dilations=[(), (1, 2), (1, 3), (2,)],
    ),
    bbox_head=dict(
        type="KernelHead", in_channels=64, feat_channels=32, num_classes=2, stride=4, cell=2
    ),
    test_cfg=dict(side=None, level=None),
)
