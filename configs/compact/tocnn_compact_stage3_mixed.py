"""Stage 3, with objects from each crop: MSRA-TD500, ICDAR 2015 and generated scenes."""

_base_ = [
    "../_base_/models/tocnn_compact.py",
    "../_base_/datasets/compact_views.py",
    "../_base_/schedules/compact.py",
    "../_base_/runtime.py",
]

stage1_config = "tocnn_compact_stage1_td500.py"
stage2_overrides = dict(train_cfg=dict(max_iters=1500))

_td500 = dict(labels="data/MSRA-TD500/train", level="line")
_icdar2015 = dict(labels="data/icdar2015/ch4_training_localization_transcription_gt", level="word")

train_dataloader = dict(
    dataset=dict(
        labels=[
            dict(**_td500, repeat=10, long_side=(380, 1100)),
            dict(**_icdar2015, repeat=3, long_side=(850, 1900)),
            dict(labels="data/varied/labels.json", long_side=(300, 1000)),
        ]
    )
)
val_dataloader = dict(dataset=dict(labels=[_td500, _icdar2015]))
test_dataloader = dict(dataset=dict(labels="data/MSRA-TD500/test", level="line"))

train_cfg = dict(max_iters=13000, val_interval=4000)
