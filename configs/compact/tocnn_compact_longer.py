"""Two core hours more on MSRA-TD500, ICDAR 2015 and generated signs, in two processes."""

_base_ = "tocnn_compact_stage2_mixed.py"

load_from = "mmtocnn::tocnn_compact.safetensors"

_td500 = dict(labels="data/MSRA-TD500/train", level="line")
_icdar2015 = dict(labels="data/icdar2015/ch4_training_localization_transcription_gt", level="word")

train_dataloader = dict(
    batch_size=14,
    dataset=dict(
        labels=[
            dict(**_td500, repeat=21, long_side=(360, 1000)),
            dict(**_icdar2015, repeat=10, long_side=(850, 2000)),
            *(dict(labels=f"data/varied{n}/labels.json", long_side=(300, 1000)) for n in (1, 2, 3)),
        ],
        pipeline=[
            dict(
                type="LoadRandomView",
                size=(288, 288),
                long_side=(500, 1600),
                max_stretch=1.4,
                any_tilt=0.1,
                on_text=0.75,
                min_visible=0.0,
                with_polygons=True,
                cache_mb=2000,
                askew=0.2,
            ),
            dict(type="RandomLighting"),
            dict(type="PackKernelTargets"),
        ],
    ),
)

optim_wrapper = dict(
    optimizer=dict(_delete_=True, type="timm.optim.Muon", lr=2e-3, weight_decay=0.03, nesterov=True)
)
auto_scale_lr = dict(base_batch_size=28)
param_scheduler = [
    dict(type="LinearLR", by_epoch=False, start_factor=0.02, end=50),
    dict(type="LinearLR", by_epoch=False, start_factor=1.0, end_factor=0.0),
]
train_cfg = dict(max_iters=7800, val_interval=7800)
