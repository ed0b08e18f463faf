"""The compact model from its first stage to an exported file, and tuning the shipped one."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import torch

from mmtocnn import InputError, TextDetector, load_model
from mmtocnn.cli.main import main
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.experiments.train import read_stage
from mmtocnn.images import load_image
from mmtocnn.inference.runtime import ExportedModel
from mmtocnn.models.detectors.on_pixels import TorchNetworks
from mmtocnn.scenes import write_scenes
from mmtocnn.scenes.varied import VariedGenerator

SHIPPED = "tocnn_compact_finetune.py mmtocnn::tocnn_compact.safetensors"
DATA = """
train_dataloader = dict(batch_size=2, dataset=dict(labels="train/labels.json"))
val_dataloader = dict(dataset=dict(labels="train/labels.json"))
test_dataloader = dict(dataset=dict(labels="test/labels.json", level="word"))
train_cfg = dict(max_iters=3)
"""
THREE_STAGES = f"""
_base_ = "mmtocnn::compact/tocnn_compact_stage3_mixed.py"
{DATA}
model = dict(backbone=dict(pretrained=None))
stage2_overrides = dict(train_cfg=train_cfg)
stage1_overrides = dict(
    model=model, train_cfg=train_cfg,
    train_dataloader=train_dataloader, val_dataloader=val_dataloader,
)
"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return write_scenes(tmp_path_factory.mktemp("varied"), 6, 12345, generator=VariedGenerator())


def test_three_stages_freeze_and_then_free_the_object_branch(new_project, command, weights):
    Path("small.py").write_text(THREE_STAGES)
    printed = command("fit small.py")
    assert "3 test images" in printed
    assert "WARNING" not in printed
    first, second, third = (weights(f"work_dirs/small{n}") for n in ("_stage1", "_stage2", ""))
    names = [name for name in first if "object_branch" in name]
    assert any("running_mean" in name for name in names)
    assert all(torch.equal(first[name], second[name]) for name in names)
    assert not torch.equal(second[names[0]], third[names[0]])
    assert "only stages 2 and 3" in command(
        "export tocnn_compact_stage1_td500.py work_dirs/small_stage1/final.pth a.onnx", status=1
    )


def test_the_shipped_weights_tune_export_and_detect(new_project, command, pages, capsys):
    data = DATA.replace("train/labels.json", str(pages))
    Path("mine.py").write_text(f'_base_ = "mmtocnn::compact/tocnn_compact_finetune.py"\n{data}')
    assert "Took all of mmtocnn::" in command("fit mine.py")
    command("export mine.py work_dirs/mine/final.pth mine.onnx")
    assert str(Path(torch.__file__).parent).encode() not in Path("mine.onnx").read_bytes()
    counts = []
    for model in "mine.onnx", "work_dirs/mine/final.pth --config mine.py":
        printed = command(f"detect {pages.parent}/images --json --threshold 0.8 --model {model}")
        counts.append(sum(len(json.loads(line)["scores"]) for line in printed.splitlines()))
    assert counts[0] > 20
    assert counts[0] == pytest.approx(counts[1], rel=0.15)


def test_a_run_that_a_later_fit_replaced_is_not_exported_by_mistake(new_project, command):
    config = f'_base_ = "mmtocnn::compact/tocnn_compact_finetune.py"\n{DATA}'
    Path("mine.py").write_text(config.replace("max_iters=3", "max_iters=1"))
    command("fit mine.py")
    Path("mine.py").write_text(config.replace("max_iters=3", "max_iters=2"))
    printed = command("fit mine.py")
    assert "max_iters is 1 there and 2 here" in printed
    newer, older = printed.split()[-1], "work_dirs/mine/final.pth"
    assert Path(newer).parent.name in command(f"export mine.py {older} a.safetensors", status=1)
    assert not Path("a.safetensors").exists()
    command(f"export mine.py {newer} a.safetensors")
    command(f"export mine.py {older} b.safetensors --cfg-options train_cfg.max_iters=1")


def test_a_short_trial_does_not_bar_the_export_of_a_longer_run(new_project, command):
    config = f'_base_ = "mmtocnn::compact/tocnn_compact_finetune.py"\n{DATA}'
    for steps in 2, 1:
        Path("mine.py").write_text(config.replace("max_iters=3", f"max_iters={steps}"))
        command("fit mine.py")
    command("export mine.py work_dirs/mine/final.pth a.safetensors")


def test_harmful_tuning_is_reported_and_keeps_the_models_threshold(new_project, command):
    Path("mine.py").write_text(f'_base_ = "mmtocnn::compact/tocnn_compact_finetune.py"\n{DATA}')
    printed = command("fit mine.py --cfg-options optim_wrapper.optimizer.lr=0.01")
    before, after = re.search(r"F was (\S+) before tuning, and is (\S+) after", printed).groups()
    assert float(before) > float(after)
    assert "Tuning did not help" in printed
    own = Checkpoint.read(SHIPPED.split()[1]).meta["threshold"]
    assert printed.count(f"threshold {own:.3f} (the model's own") == 2
    assert load_model("mine.py", "work_dirs/mine/final.pth").threshold == own


def test_an_export_gives_pytorchs_maps_at_other_sizes(tmp_path, pages):
    with_objects = "model = dict(backbone=dict(withhold_objects=False), carrier_head=taught)"
    config = tmp_path / "a.py"
    base = f'_base_ = "mmtocnn::{SHIPPED.split()[0]}"'
    config.write_text(f'{base}\ntaught = dict(taught=["plate"])\n{with_objects}')
    given = str(config), SHIPPED.split()[1]
    assert main(["export", *given, str(tmp_path / "a.onnx"), "--fp32"]) == 0
    exported, trained = ExportedModel(tmp_path / "a.onnx"), load_model(*given)
    trained.detector.precision = "fp32"
    assert exported.threshold == trained.threshold == ExportedModel().threshold
    for size in (32, 32), (96, 480), (736, 160):
        image = load_image(next(pages.parent.glob("images/*")), size=size)
        outputs = []
        for networks in exported, TorchNetworks(trained.detector):
            features, objects = networks.object_maps(image)
            view = np.array([[0.5, 0, 7], [0, 0.4, 9]], np.float32)
            outputs.append([objects, *networks.text_maps(image, features, view)])
        for given, expected in zip(*outputs, strict=True):
            np.testing.assert_allclose(given, expected, rtol=1e-3, atol=5e-3)


def test_a_file_without_the_necks_blocks_is_refused_and_they_are_named(tmp_path):
    whole = load_model(*SHIPPED.split()).detector.state_dict()
    torch.save({n: v for n, v in whole.items() if "neck.blocks." not in n}, tmp_path / "a.pth")
    with pytest.raises(InputError, match=r"Missing: neck\.blocks\.0\.0\."):
        load_model("tocnn_compact_finetune.py", tmp_path / "a.pth")


def test_weights_without_a_gate_start_a_gated_run_only_if_it_says_so():
    stage = read_stage(SHIPPED.split()[0], {"ablations": "fusion_gate.py"})
    shipped = Checkpoint.read(SHIPPED.split()[1])
    gated, summed = stage.build_model().eval(), load_model(*SHIPPED.split()).detector
    with pytest.raises(InputError, match=r"new_weights.\nMissing: neck\.joins\.0\.gate\.weight"):
        shipped.load_into(gated)
    shipped.load_into(gated, new=stage.cfg.new_weights)
    image = torch.randn(1, 3, 64, 96)
    assert torch.equal(gated(image), summed(image))


def test_a_vgg_checkpoint_detects_what_its_test_found(fitted_project, command):
    # Six steps of training may leave every score under the model's own cut.
    uncut = "model = dict(test_cfg=dict(rcnn=dict(score_thr=0.0)))"
    Path("uncut.py").write_text(f'_base_ = "shop.py"\n{uncut}')
    command("test uncut.py work_dirs/shop/final.pth --out found.jsonl --threshold 0")
    tested = json.loads(Path("found.jsonl").read_text().splitlines()[0])
    model = load_model("uncut.py", "work_dirs/shop/final.pth")
    found = TextDetector(model=model, threshold=0)(tested["path"])
    assert len(found)
    assert sorted(found.polygons.tolist()) == sorted(tested["polygons"])
