"""TO-CNN as stage 3 trains it, and what turns that back into stage 2."""

stage = 3
stage2_overrides = dict(model=dict(backbone=dict(frozen_branches=["object"])))

model = dict(
    type="TOCNN",
    data_preprocessor=dict(
        type="DetDataPreprocessor",
        mean=[123.675, 116.28, 103.53],
        std=[58.395, 57.12, 57.375],
        bgr_to_rgb=True,
        pad_size_divisor=32,
        non_blocking=True,
    ),
    backbone=dict(
        type="DualVGG", pretrained="timm/vgg16.tv_in1k", frozen_branches=[], frozen_blocks=0
    ),
    neck=dict(type="HourglassNeck", in_channels=[256, 512, 512, 512], out_channels=512),
    rpn_head=dict(
        type="SparseRPNHead",
        in_channels=512,
        feat_channels=512,
        anchor_generator=dict(
            type="AnchorGenerator",
            strides=[4],
            base_sizes=[4],  # An anchor's side is the base size times the scale.
            scales=[8, 16, 32],
            ratios=[1.0, 0.5, 2.0, 0.2, 5.0],  # Height over width.
        ),
        bbox_coder=dict(type="DeltaXYWHBBoxCoder", target_stds=[1.0, 1.0, 1.0, 1.0]),
        loss_cls=dict(type="CrossEntropyLoss", use_sigmoid=True),
        loss_bbox=dict(type="SmoothL1Loss", beta=1.0, loss_weight=1.0),
    ),
    roi_head=dict(
        type="TextRoIHead",
        bbox_roi_extractor=dict(
            type="GatherRoIExtractor",
            roi_layer=dict(type="RoIAlign", output_size=7, sampling_ratio=2),
            out_channels=512,
            featmap_strides=[4],
        ),
        bbox_head=dict(
            type="Shared2FCBBoxHead",
            in_channels=512,
            fc_out_channels=1024,
            roi_feat_size=7,
            num_classes=1,
            bbox_coder=dict(type="DeltaXYWHBBoxCoder", target_stds=[0.1, 0.1, 0.2, 0.2]),
            cls_predictor_cfg=dict(type="Float32Linear"),
            reg_predictor_cfg=dict(type="Float32Linear"),
            loss_cls=dict(type="CrossEntropyLoss"),
            loss_bbox=dict(type="SmoothL1Loss", beta=1.0, loss_weight=1.0),
        ),
    ),
    train_cfg=dict(
        rpn=dict(
            assigner=dict(type="TextAssigner", pos_iou_thr=0.7, neg_iou_thr=0.3),
            sampler=dict(
                type="RandomSampler", num=256, pos_fraction=0.5, add_gt_as_proposals=False
            ),
            allowed_border=-1,
            pos_weight=-1,
        ),
        rpn_proposal=dict(
            nms_pre=12000,
            max_per_img=2000,
            nms=dict(type="nms", iou_threshold=0.7),
            min_bbox_size=0,
        ),
        rcnn=dict(
            assigner=dict(
                type="TextAssigner", pos_iou_thr=0.5, neg_iou_thr=0.5, match_low_quality=False
            ),
            sampler=dict(type="RandomSampler", num=128, pos_fraction=0.25),
            pos_weight=-1,
        ),
    ),
    # Scores limit the boxes, and no count does: a page may hold thousands of words.
    test_cfg=dict(
        rpn=dict(
            min_score=0.1,
            per_position=1,
            max_per_img=None,
            nms=dict(type="nms", iou_threshold=0.7),
            min_bbox_size=0,
        ),
        rcnn=dict(score_thr=0.05, max_per_img=-1, nms=dict(type="nms", iou_threshold=0.3)),
    ),
)
