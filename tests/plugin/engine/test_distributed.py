"""Two real processes on DDP."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch

TOOLS = Path(__file__).parents[3] / "tools"

# Sampling that does not depend on the process, and a hook that saves each process's weights.
PARTS = """
import torch
from mmdet.models.task_modules import RandomSampler
from mmdet.registry import HOOKS, TASK_UTILS
from mmengine.hooks import Hook

@TASK_UTILS.register_module(force=True)
class FirstSampler(RandomSampler):
    def random_choice(self, gallery, num):
        return gallery[:num]

@HOOKS.register_module(force=True)
class SaveEachProcess(Hook):
    def after_train(self, runner):
        model = getattr(runner.model, "module", runner.model)
        torch.save(model.state_dict(), f"{runner.work_dir}/rank{runner.rank}.pt")
"""
CONFIG = """
_base_ = "shop.py"
custom_imports = dict(imports=["mmtocnn.plugin", "parts"])
custom_hooks = [dict(type="SaveEachProcess")]
model = dict(
    precision="fp32",
    train_cfg=dict(
        rpn=dict(sampler=dict(type="FirstSampler")),
        rcnn=dict(sampler=dict(type="FirstSampler", num=8)),
    ),
)
optim_wrapper = dict(optimizer=dict(_delete_=True, type="SGD", lr=1e-3, momentum=0.9, fused=True))
auto_scale_lr = dict(power=1)
train_cfg = dict(max_iters=2)
stage1_overrides = dict(
    custom_hooks=custom_hooks,
    model=model,
    optim_wrapper=dict(optimizer=dict(_delete_=True, type="SGD", lr=1e-3)),
    auto_scale_lr=auto_scale_lr,
    train_cfg=train_cfg,
)
"""


def launch(*arguments, gpus=""):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    environment = dict(
        os.environ,
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        PYTHONPATH=".",
        PORT=port,
        CUDA_VISIBLE_DEVICES=gpus,
        GLOO_SOCKET_IFNAME="lo",
    )
    arguments = [str(argument).format(port=port) for argument in arguments]
    result = subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def gpus(device):
    if device == "cuda" and torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    return "0,1" if device == "cuda" else ""


def test_two_processes_match_one_with_twice_the_batch(
    new_project, command, weights, monkeypatch, gpus
):
    Path("parts.py").write_text(PARTS)
    Path("ddp.py").write_text(CONFIG)
    mim = "mim train mmtocnn ddp.py --launcher pytorch --gpus 2 --port {port}".split()  # noqa: SIM905
    launch(*mim, "--stage", 1, "--work-dir", "two/ddp_stage1", gpus=gpus)
    launch(
        TOOLS / "dist_train.sh",
        "ddp.py",
        2,
        "--stage",
        2,
        "--work-dir",
        "two/ddp_stage2",
        gpus=gpus,
    )
    printed = launch(*mim, "--work-dir", "two/ddp", gpus=gpus)
    assert "lr: 2.0000e-03" in printed

    monkeypatch.syspath_prepend(".")
    twice = "train_dataloader.batch_size=2"
    command(f"fit ddp.py --work-dir one --cfg-options {twice} stage1_overrides.{twice}")
    for run in ("ddp_stage1", "ddp_stage2", "ddp"):
        first, second = (torch.load(f"two/{run}/rank{rank}.pt", "cpu") for rank in (0, 1))
        torch.testing.assert_close(first, second, rtol=0, atol=0)
        one = weights(f"one/{run}")
        torch.testing.assert_close(first, one, rtol=0, atol=2e-5, check_device=False)
        # A bias starts at zero, so it shows the steps themselves.
        name = "rpn_head.rpn_conv.bias"
        assert (first[name] - one[name].cpu()).norm() < 0.01 * first[name].norm()


def test_two_processes_count_each_test_image_once(fitted_project, command, gpus):
    flags = "--threshold 0 --cfg-options model.precision=fp32 model.test_cfg.rcnn.score_thr=0"
    flags += " --work-dir"
    checkpoint = "work_dirs/shop/final.pth"
    command(f"test shop.py {checkpoint} {flags} one")
    launch(TOOLS / "dist_test.sh", "shop.py", checkpoint, 2, *flags.split(), "two", gpus=gpus)
    one, two = (
        json.loads(next(Path(run).glob("*/scores.json")).read_text()) for run in ("one", "two")
    )
    assert one == two
    assert two["upright"]["images"] == 3
    assert two["upright"]["detections"] > 0
