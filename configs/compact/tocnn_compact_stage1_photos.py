"""Stage 1 for ablations: text and model-labelled objects of MSRA-TD500 and ICDAR 2015."""

_base_ = "tocnn_compact_stage1_td500.py"

train_dataloader = dict(
    dataset=dict(
        labels=[
            dict(
                labels="data/MSRA-TD500/train",
                objects="data/objects/td500_train.json",
                repeat=2,
                long_side=(360, 900),
            ),
            dict(
                labels="data/icdar2015/ch4_training_localization_transcription_gt",
                objects="data/objects/icdar2015_train.json",
                long_side=(600, 1400),
            ),
        ],
    )
)
optim_wrapper = dict(
    optimizer=dict(lr=2e-4), paramwise_cfg=dict(custom_keys=dict(bbox_head=dict(lr_mult=20)))
)
train_cfg = dict(max_iters=1600)
