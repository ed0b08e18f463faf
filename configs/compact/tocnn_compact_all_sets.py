"""Another round for the shipped weights, on every training set. It takes under one core hour."""

_base_ = "tocnn_compact_stage2_mixed.py"

load_from = "mmtocnn::tocnn_compact.safetensors"

model = dict(
    # The largest maps cost the most time, and their statistics have long settled.
    frozen=["backbone.text_branch.conv_stem", "backbone.text_branch.bn1"],
    norm_eval=[
        *(f"backbone.text_branch.blocks.{n}" for n in (0, 1)),
        *(f"neck.{part}" for part in ("rising.3", "skips.2", "skips.3", "blocks.2")),
        "bbox_head",
    ],
    bbox_head=dict(direction_weight=0.5),
)

_words = dict(level="word", link_words=True, skip_missing=True)
_td500 = dict(labels="data/MSRA-TD500/train", level="line")
_icdar2015 = dict(labels="data/icdar2015/ch4_training_localization_transcription_gt", **_words)
_total_text = dict(
    labels="data/total_text/train_gts", exclude=["img81", "img212", "img890"], **_words
)
_au_mstr = dict(labels="data/AU-MSTR/Trainset", **_words)
_sroie = dict(labels="data/SROIE/box", include="[0-4]??", level="line")
_displays = dict(labels="data/displays/train_icdar2015_label.txt", level="line", skip_missing=True)
_rendered = [f"data/rendered{n}/labels.json" for n in (1, 2, 3)]

train_dataloader = dict(
    batch_size=28,
    dataset=dict(
        labels=[
            dict(**_td500, repeat=5, long_side=(340, 1000), background=0.5),
            dict(**_icdar2015, repeat=7, long_side=(560, 1900)),
            dict(**_total_text, repeat=3, long_side=(280, 1000), background=0.8),
            dict(**_au_mstr, repeat=3, long_side=(300, 1100)),
            dict(**_sroie, repeat=4, long_side=(450, 1700)),
            dict(**_displays, repeat=2, long_side=(200, 700), background=0.05),
            dict(labels="data/varied1/labels.json", long_side=(300, 900)),
            *(dict(labels=labels, repeat=4) for labels in _rendered),
            # Small print must be noticed where it cannot be read, or it gets no larger scale.
            dict(labels=_rendered[0], long_side=(200, 450)),
            dict(labels=_rendered[1], long_side=(200, 450)),
        ],
        pipeline=[
            dict(
                type="LoadRandomView",
                size=(256, 256),
                long_side=(450, 1300),
                max_tilt=7.0,
                max_stretch=1.3,
                no_tilt=0.45,
                any_tilt=0.1,
                quarter_turns=0.12,
                on_text=0.75,
                min_visible=0.0,
                with_polygons=True,
                cache_mb=8000,
                askew=0.15,
            ),
            dict(type="RandomUnderlines"),
            dict(type="RandomLighting", blur=0.1),
            dict(type="PackKernelTargets"),
        ],
    ),
)
val_dataloader = dict(dataset=dict(labels=[_td500, _icdar2015, _total_text, _au_mstr, _sroie]))

optim_wrapper = dict(
    optimizer=dict(
        _delete_=True, type="timm.optim.Muon", lr=1.7e-3, weight_decay=0.03, nesterov=True
    ),
)
auto_scale_lr = dict(base_batch_size=28)
param_scheduler = [
    dict(type="LinearLR", by_epoch=False, start_factor=0.1, end=20),
    dict(type="LinearLR", by_epoch=False, start_factor=1.0, end_factor=0.0),
]
train_cfg = dict(max_iters=1400, val_interval=1400)
