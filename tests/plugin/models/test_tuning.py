"""Tuning the shipped weights keeps what the new labels do not cover."""

from pathlib import Path

import numpy as np
import pytest
import torch
from mmdet.registry import PARAM_SCHEDULERS
from PIL import Image, ImageDraw

from mmtocnn import TextDetector, load_model
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.experiments.train import read_stage
from mmtocnn.images import load_image
from mmtocnn.models.detectors.on_pixels import TorchNetworks

SHIPPED = "mmtocnn::tocnn_compact.safetensors"
TUNE = """
_base_ = "mmtocnn::compact/tocnn_compact_finetune.py"

view = dict(type="LoadRandomView", size=(192, 160), long_side=(190, 200), with_polygons=True)
train_dataloader = dict(
    batch_size=2, dataset=dict(labels="signs", pipeline=[view, dict(type="PackKernelTargets")])
)
val_dataloader = test_dataloader = None
val_cfg = val_evaluator = test_cfg = test_evaluator = None
default_hooks = dict(distill=dict(replay=1))
train_cfg = dict(max_iters=12)
"""


@pytest.fixture
def signs(tmp_path, monkeypatch):
    """Pictures of two lines. Only the upper one is labelled, and no level is stated."""
    monkeypatch.chdir(tmp_path)
    Path("signs").mkdir()
    for index in range(6):
        image = Image.new("RGB", (192, 160), (250, 220, 40 * index))
        draw, plate = ImageDraw.Draw(image), f"AB {index}47 XY"
        draw.text((20, 12), plate, "black", font_size=26)
        draw.text((20, 112), "Fresh bread", "navy", font_size=26)
        x1, y1, x2, y2 = draw.textbbox((20, 12), plate, font_size=26)
        image.save(f"signs/{index}.png")
        Path(f"signs/gt_{index}.txt").write_text(f"{x1},{y1},{x2},{y1},{x2},{y2},{x1},{y2},{plate}")
    Path("tune.py").write_text(TUNE)


def lower_logits(checkpoint):
    """The word map and the line map of the unlabelled half."""
    networks = TorchNetworks(load_model("tune.py", checkpoint).detector)
    no_context = np.zeros((128, 1, 1), "f"), np.eye(2, 3, dtype="f")
    return networks.text_maps(load_image("signs/0.png"), *no_context)[0][:2, 0, 48:]


def test_tuning_keeps_the_words_and_unless_told_otherwise_the_unlabelled_lines(signs, command):
    old, falls = lower_logits(SHIPPED), {}
    Path("strict.py").write_text('_base_ = "tune.py"\nmodel = dict(keep_unlabelled=False)')
    no_teacher = 'dict(distill=dict(_delete_=True, type="EmptyCacheHook"))'
    Path("plain.py").write_text(f'_base_ = "tune.py"\ndefault_hooks = {no_teacher}')
    for name in "tune", "strict", "plain":
        command(f"train {name}.py --work-dir {name}")
        falls[name] = np.mean(old - lower_logits(f"{name}/final.pth"), axis=(1, 2), where=old > 0)
    assert abs(falls["tune"]).max() < falls["plain"].min() / 3
    word_fall, line_fall = falls["strict"]
    assert line_fall > 2 * abs(falls["tune"][1])
    assert word_fall < falls["plain"][0] / 2

    final = "tune/final.pth"
    command(f"export tune.py {final} tuned.safetensors")
    assert TextDetector(model=load_model("tune.py", "tuned.safetensors")).level == "line"
    start, tuned = Checkpoint.read(SHIPPED), Checkpoint.read(final)
    before, after = start.content["state_dict"], tuned.content["state_dict"]
    assert before.keys() == after.keys()
    assert all(torch.equal(before[name], after[name]) for name in before if "running_" in name)


def test_a_resumed_run_keeps_its_first_teacher(signs, command, weights):
    options = "--cfg-options train_cfg.max_iters=4 default_hooks.checkpoint.interval=2"
    command(f"train tune.py --work-dir whole {options} default_hooks.checkpoint.max_keep_ckpts=-1")
    command(f"train tune.py --work-dir resumed --resume whole/iter_2.pth {options}")
    torch.testing.assert_close(weights("resumed"), weights("whole"), rtol=0, atol=0)


@pytest.mark.parametrize(("steps", "warming"), [(3, 1), (60, 5), (400, 39)])
def test_the_warm_up_is_a_tenth_of_the_run(steps, warming):
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=1.0)
    setting = read_stage("tocnn_compact_finetune.py").cfg.param_scheduler[0]
    scheduler, rates = PARAM_SCHEDULERS.build(dict(setting, optimizer=optimizer, end=steps)), []
    for _ in range(steps):
        rates.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        scheduler.step()
    assert rates[warming - 1] < 0.99
    assert rates[warming:] == pytest.approx([1] * (steps - warming))
