"""Stage 2 of the scene model, for a GPU. tools/make_training_data.py builds its sets."""

_base_ = [
    "../_base_/models/tocnn_scene.py",
    "../_base_/datasets/compact_views.py",
    "../_base_/schedules/muon.py",
    "../_base_/runtime.py",
]

stage1_config = "tocnn_scene_stage1.py"

_words, _lines = dict(level="word", link_words=True), dict(level="line")
_sets = {
    "td500": dict(**_lines, repeat=7, long_side=(340, 1100), background=0.5),
    "icdar2015": dict(**_words, repeat=7, long_side=(560, 2200)),
    "total-text": dict(**_words, repeat=5, long_side=(280, 1100), background=0.8),
    "au-mstr": dict(**_words, repeat=4, long_side=(300, 1100)),
    "sroie": dict(**_lines, repeat=4, long_side=(450, 1800)),
    "displays": dict(**_lines, repeat=2, long_side=(200, 700), background=0.05),
    "photos": dict(long_side=(300, 800), background=0.5),
    "dashcam": dict(repeat=3, long_side=(640, 2000), background=0.0),
    "motorcycles": dict(long_side=(320, 800), background=0.0),
    "varied1": dict(repeat=2, long_side=(300, 900)),
    **{f"rendered{n}": dict(repeat=3) for n in range(1, 8)},
    # Small print must be noticed where it cannot be read, or it gets no larger scale.
    **{f"rendered{n}": dict(repeat=4, long_side=(200, 900)) for n in (1, 2)},
}
_sets = {name: dict(labels=f"data/train/{name}/labels.json", **s) for name, s in _sets.items()}

train_dataloader = dict(
    batch_size=80,
    collate_fn=dict(type="stack_crops"),
    dataset=dict(
        labels=list(_sets.values()),
        pipeline=[
            dict(
                type="LoadRandomView",
                size=(352, 352),
                long_side=(450, 1400),
                max_tilt=7.0,
                max_stretch=1.3,
                no_tilt=0.45,
                any_tilt=0.12,
                quarter_turns=0.12,
                on_text=0.75,
                min_visible=0.0,
                with_polygons=True,
                cache_mb=48000,
                askew=0.15,
            ),
            dict(type="LoadScene", side=384, cache_mb=6000),
            dict(type="RandomUnderlines"),
            dict(type="RandomLighting", blur=0.1, jpeg=0.2),
            dict(type="PackKernelTargets"),
        ],
    ),
)
val_dataloader = dict(dataset=dict(labels=list(_sets.values())[:5]))
test_dataloader = dict(dataset=dict(labels="data/MSRA-TD500/test", level="line"))

train_cfg = dict(max_iters=12000, val_interval=100_000)
