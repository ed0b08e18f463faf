"""A config shows what will train, and the plugin leaves its host as it was."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch
from mmengine.config import Config

from mmtocnn.compat.configs import SHIPPED
from mmtocnn.engine import loaders
from mmtocnn.experiments.stages import stage_configs
from mmtocnn.experiments.train import read_stage

GATE = SHIPPED / "ablations/fusion_gate_without_objects.py"
HOST = f"""
import os, pkgutil, random, warnings
import cv2, numpy, timm, torch, torchvision
from mmengine.config import Config
from mmengine.runner import CheckpointLoader

def state():
    seeds = random.getstate(), numpy.random.get_state()[1].tolist()
    loader = CheckpointLoader._get_checkpoint_loader("a.pth")
    return dict(os.environ), list(warnings.filters), seeds, loader

before = state()
cfg = Config.fromfile({str(GATE)!r})  # It imports the plugin.
assert cfg.model.neck.fusion == "gate"
assert cfg.stage1_overrides.train_dataloader.dataset.withhold == "objects"

import mmtocnn
mmtocnn.load_model("tocnn_compact_finetune.py", "mmtocnn::tocnn_compact.safetensors")
for was, now in zip(before, state()):
    assert was == now, [item for item in now if item not in was]

class MakesAFolder:
    def __reduce__(self):
        return os.mkdir, ("ran",)

torch.save(dict(state_dict=MakesAFolder()), "given.pth")
try:
    mmtocnn.load_model("tocnn_compact_finetune.py", "given.pth")
except mmtocnn.InputError:
    assert not os.path.exists("ran")
    torch.load("given.pth", weights_only=False)
"""


def test_a_fresh_host_sees_the_ablations_and_keeps_its_own_settings(tmp_path, monkeypatch):
    for name in "TORCH_FORCE_WEIGHTS_ONLY_LOAD", "ONEDNN_PRIMITIVE_CACHE_CAPACITY":
        monkeypatch.delenv(name, raising=False)
    result = subprocess.run([sys.executable, "-c", HOST], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    assert (tmp_path / "ran").exists()  # By the host's own load, which is its own affair.


def test_the_stages_configs_leave_the_config_as_it_is():
    cfg = Config.fromfile(GATE)
    before = cfg.to_dict()
    first, second, third = stage_configs(cfg)
    assert cfg.to_dict() == third.to_dict() == before
    assert first.train_dataloader.dataset.withhold == "objects"
    assert (second.model.neck.fusion, second.model.backbone.frozen_branches) == ("gate", ["object"])


def test_the_printed_config_is_the_same_experiment(tmp_path, command):
    printed = command(f"config {GATE.name} --cfg-options train_cfg.max_iters=7")
    assert "_base_" not in printed
    (tmp_path / "whole.py").write_text(printed)
    expected = read_stage(GATE, {"train_cfg.max_iters": 7})
    assert read_stage(tmp_path / "whole.py").settings == expected.settings


def test_weights_store_the_config_that_made_them(fitted_project):
    Path("stored.py").write_text(torch.load("work_dirs/shop_stage2/final.pth")["meta"]["cfg"])
    assert read_stage("stored.py").settings == read_stage("shop.py").previous.settings


def test_fp16_never_trains_without_loss_scaling(fitted_project, command):
    own = 'optim_wrapper = dict(_delete_=True, optimizer=dict(type="SGD", lr=0.01))'
    Path("own.py").write_text(f'_base_ = "shop.py"\n{own}\nload_from = "work_dirs/shop/final.pth"')
    assert "only on a GPU" in command("train own.py --cfg-options model.precision=fp16", status=1)


@pytest.mark.parametrize(
    ("gpu", "cores", "processes", "workers"), [(False, 16, 1, 0), (True, 16, 4, 3), (True, 1, 1, 1)]
)
def test_a_gpu_gets_a_worker_for_each_spare_core(monkeypatch, gpu, cores, processes, workers):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    monkeypatch.setattr(loaders, "usable_cores", lambda: cores)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", str(processes))
    settings = loaders.auto_settings()
    assert (settings["num_workers"], settings["pin_memory"]) == (workers, gpu)
