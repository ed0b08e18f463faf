"""The compact model for ablations: photographs alone, and nine CPU minutes for all three stages."""

_base_ = "tocnn_compact_stage3_mixed.py"

stage1_config = "tocnn_compact_stage1_photos.py"
stage2_overrides = dict(train_cfg=dict(max_iters=300))

_td500 = dict(labels="data/MSRA-TD500/train", objects="data/objects/td500_train.json")
_icdar2015 = dict(
    labels="data/icdar2015/ch4_training_localization_transcription_gt",
    objects="data/objects/icdar2015_train.json",
)

train_dataloader = dict(
    dataset=dict(
        labels=[
            dict(**_td500, level="line", repeat=3, long_side=(380, 1100)),
            dict(**_icdar2015, level="word", long_side=(850, 1900)),
        ]
    )
)
# In so few steps the new layers need a higher rate than the branches from ImageNet can bear.
_faster = dict(neck=dict(lr_mult=5), bbox_head=dict(lr_mult=25), object_head=dict(lr_mult=10))
optim_wrapper = dict(optimizer=dict(lr=4e-4), paramwise_cfg=dict(custom_keys=_faster))
train_cfg = dict(max_iters=700)
