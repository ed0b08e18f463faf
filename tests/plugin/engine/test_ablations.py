"""Every shipped experiment can be trained, and an ablation carries over to another."""

import runpy
from pathlib import Path

import pytest
import torch
from mmengine.dataset import pseudo_collate
from mmengine.optim import build_optim_wrapper
from mmengine.registry import init_default_scope

from mmtocnn.compat.configs import SHIPPED
from mmtocnn.datasets import TextDataset
from mmtocnn.errors import InputError
from mmtocnn.experiments.train import read_stage

CONFIGS = sorted(path.name for path in SHIPPED.glob("[a-z]*/*.py"))
COMPACT = "tocnn_compact_stage3_mixed.py"


def test_each_distinct_architecture_takes_a_step(untrained):
    init_default_scope("mmdet")
    stages = [read_stage(name) for name in CONFIGS]
    stages += [read_stage(COMPACT, dict(ablations=name)) for name in CONFIGS if "fusion" in name]
    distinct = {
        tuple((name, p.shape) for name, p in stage.build_model("meta").named_parameters()): stage
        for stage in stages
    }
    assert len(distinct) > 15
    pipeline = [
        dict(type="LoadScaled", scale=(128, 128), with_polygons=True),
        dict(type="PackDetInputs"),
    ]
    scenes = TextDataset(str(untrained / "train/labels.json"), pipeline=pipeline)
    for stage in distinct.values():
        stage.cfg.model.backbone.pretrained = None
        torch.manual_seed(0)
        model = stage.build_model()
        model.init_weights()
        learning = {name: p for name, p in model.named_parameters() if p.requires_grad}
        reached = set()
        for name, parameter in learning.items():
            parameter.register_hook(lambda _, name=name, reached=reached: reached.add(name))
        deepest = next(iter(learning.values()))
        before = deepest.detach().clone()
        optimiser = build_optim_wrapper(model, stage.cfg.optim_wrapper)
        losses = model.train_step(pseudo_collate([scenes[0]]), optimiser)
        assert losses["loss"].isfinite(), stage.name
        assert reached == set(learning), stage.name  # Or several processes would wait for ever.
        assert not torch.equal(before, deepest), stage.name


def test_the_table_names_every_ablation():
    table = (SHIPPED / "ablations/README.md").read_text()
    assert [p.name for p in SHIPPED.glob("ablations/*.py") if f"`{p.name}`" not in table] == []


@pytest.mark.parametrize("name", sorted(path.name for path in SHIPPED.glob("ablations/*.py")))
def test_applied_to_its_own_base_an_ablation_is_itself(name):
    base = runpy.run_path(SHIPPED / "ablations" / name)["_base_"]
    base = Path(base).name if "compact" in base else "tocnn_vgg16_stage3_td500.py"
    applied = read_stage(base, dict(ablations=name))
    assert applied.settings == read_stage(name).settings
    assert Path(name).stem in applied.name


def test_an_ablation_changes_another_experiment_by_its_own_lines_alone():
    plain = read_stage(COMPACT).settings
    both = read_stage(
        COMPACT, dict(ablations=["fusion_gate.py", "table5_tocnn_without_objects.py"])
    )
    assert plain.items() <= both.settings.items()
    assert {name: v for name, v in both.settings.items() if name not in plain} == {
        "model.neck.fusion": "gate",
        "previous.model.neck.fusion": "gate",
        "previous.previous.train_dataloader.dataset.withhold": "objects",
    }


def test_ablations_add_up_and_an_option_names_a_file_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    base = f'_base_ = "mmtocnn::{COMPACT}"'
    Path("gated.py").write_text(f'{base}\nablations = ["mmtocnn::fusion_gate.py"]')
    Path("both.py").write_text(f'{base}\nablations = ["gated.py", "skip_stage2.py"]')
    options = {"stage2_overrides.train_cfg.max_iters": 9}
    for config, ablation in ("gated.py", "skip_stage2.py"), (COMPACT, "both.py"):
        stage = read_stage(config, {"ablations": ablation, **options})
        assert (stage.cfg.model.neck.fusion, len(stage.chain)) == ("gate", 2)
    summed = read_stage("gated.py", dict(ablations="fusion_sum.py"))
    assert summed.settings == read_stage(COMPACT).settings


def test_skipping_stage_3_leaves_the_experiments_own_stage_2():
    skipped = read_stage(COMPACT, dict(ablations="skip_stage3.py"))
    assert skipped.settings == read_stage(COMPACT).previous.settings


def test_an_earlier_stage_can_be_trained_alone_with_the_ablation():
    options = dict(ablations="table5_tocnn_without_objects.py")
    first = read_stage(COMPACT, options).chain[0]
    assert read_stage(COMPACT, options, 1).settings == first.settings
    assert "ablations=table5_tocnn_without_objects.py" in first.arguments


def test_an_option_outranks_an_ablation():
    stage = read_stage(COMPACT, {"ablations": "fusion_gate.py", "model.neck.fusion": "concat"})
    assert stage.cfg.model.neck.fusion == "concat"


def test_an_ablation_of_stage_1_is_tested_on_the_experiments_set(new_project):
    Path("plain.py").write_text('_base_ = "shop.py"\nablations = ["table5_rcnn_text_only.py"]')
    stage = read_stage("plain.py")
    assert (stage.number, stage.name) == (1, "plain")
    assert stage.cfg.test_dataloader.dataset.labels == "test/labels.json"
    records = [entry["record"] for entry in stage.build_dataset("train").data_list]
    assert not any(record.objects for record in records)
    assert any(len(record.polygons) for record in records)


@pytest.mark.parametrize(
    ("base", "ablation", "message"),
    [
        ("tocnn_compact_finetune.py", "table5_rcnn_text_only.py", "changes a stage 1"),
        ("tocnn_compact_finetune.py", "table5_tocnn_without_objects.py", "has no stage 1"),
        ("tocnn_vgg16_stage1_svt.py", "fusion_gate.py", "changes a later stage"),
        (COMPACT, "tocnn_vgg16_stage3_svt.py", "is no ablation"),
        (COMPACT, "gate.py", "no such config"),
    ],
)
def test_an_ablation_that_cannot_apply_is_named(base, ablation, message):
    with pytest.raises(InputError, match=message):
        read_stage(base, dict(ablations=ablation))
