"""No run is lost, and none goes wrong in silence."""

import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from mmtocnn.datasets import TextDataset
from mmtocnn.experiments.run_folder import RunFolder

KEEP_ALL = "--cfg-options default_hooks.checkpoint.max_keep_ckpts=-1"


def assert_identical(one, other):
    torch.testing.assert_close(one, other, rtol=0, atol=0)


def steps_in(printed):
    return [int(step) for step in re.findall(r"Iter\(train\) \[ *(\d+)/", printed)]


def files_in(folder):
    return sorted(path.name for path in Path(folder).glob("*.pth*"))


@pytest.fixture
def stopped(fitted_project, command, stop_before):
    """Stage 3 in the folder "run", stopped after five of its six steps."""
    stop_before(6)
    command("train shop.py --work-dir run", status=130)
    assert files_in("run") == ["iter_2.pth", "iter_4.pth"]


def test_the_seed_decides_the_weights(fitted_project, command, weights):
    command("train shop.py --stage 1 --work-dir same")
    assert_identical(weights("same"), weights("work_dirs/shop_stage1"))
    command(
        "train shop.py --stage 1 --work-dir other --cfg-options stage1_overrides.randomness.seed=1"
    )
    name = "rpn_head.rpn_conv.weight"
    assert not weights("other")[name].equal(weights("same")[name])


def test_a_resumed_run_ends_as_an_unbroken_one(stopped, command, weights):
    assert steps_in(command("train shop.py --work-dir run --resume")) == [5, 6]
    assert_identical(weights("run"), weights("work_dirs/shop"))
    assert files_in("run") == ["final.pth"]


def test_a_mended_label_does_not_cost_fit_a_run_that_has_begun(
    fitted_project, command, stop_before
):
    # With a new setting, so that stage 2 begins in a folder beside the finished one.
    line = "fit shop.py --cfg-options train_cfg.max_iters=4"
    stop_before(4)
    command(line, status=130)
    command("data synthesize train --count 6")
    assert steps_in(command(line)) == [3, 4, 1, 2, 3, 4]
    assert steps_in(command(line)) == []


@pytest.mark.cuda
@pytest.mark.parametrize("precision", ["auto", "fp16"])
def test_a_gpu_fits_and_resumes(new_project, command, stop_before, weights, precision):
    line = f"fit shop.py --cfg-options model.precision={precision}"
    stop_before(6)
    command(line, status=130)
    assert steps_in(command(line)) == [5, 6, *range(1, 7), *range(1, 7)]
    assert all(value.isfinite().all() for value in weights("work_dirs/shop").values())


def test_resuming_at_step_400_000_reads_no_earlier_image(
    fitted_project, command, stop_before, monkeypatch
):
    options = "stage2_overrides.train_cfg.max_iters=6 train_cfg.max_iters=400002"
    line = f"train shop.py --work-dir run --resume --cfg-options {options}"
    stop_before(3)
    command(line, status=130)
    content = torch.load("run/iter_2.pth")
    content["meta"]["iter"] = 400_000
    torch.save(content, "run/iter_400000.pth")
    reads, prepare = [], TextDataset.prepare_data

    def counting(self, index):
        reads.append(self.part)
        assert len(reads) < 9
        return prepare(self, index)

    monkeypatch.setattr(TextDataset, "prepare_data", counting)
    assert steps_in(command(line)) == [400_001, 400_002]
    assert reads.count("train") == 2


def test_resume_with_nothing_to_resume_hands_over_and_starts_at_step_1(fitted_project, command):
    given = "--cfg-options load_from=work_dirs/shop_stage2/final.pth"
    assert steps_in(command(f"train shop.py --work-dir run --resume {given}")) == [1, 2, 3, 4, 5, 6]


def test_another_stages_checkpoint_is_not_resumed(fitted_project, command):
    command(f"train shop.py --stage 2 --work-dir second {KEEP_ALL}")
    for flags in ("--work-dir second --resume", "--work-dir run --resume second/iter_4.pth"):
        assert "stage is 2 there and 3 here" in command(f"train shop.py {flags}", status=1)


def test_starting_again_overwrites_nothing(stopped, command):
    before = {path: path.read_bytes() for path in Path().rglob("*.pth")}
    assert "this run has finished" in command("train shop.py", status=1)
    assert "finished already" in command("train shop.py --resume")
    assert "Add --resume" in command("train shop.py --work-dir run", status=1)
    assert {path: path.read_bytes() for path in Path().rglob("*.pth")} == before


def test_two_runs_cannot_share_a_folder(stopped, command):
    with RunFolder(Path("run")).locked():
        assert "another process" in command("train shop.py --work-dir run --resume", status=1)


def test_a_full_disk_leaves_the_last_checkpoint_usable(stopped, command, weights, monkeypatch):
    def full(descriptor):
        if os.fstat(descriptor).st_size > 100_000:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in command("train shop.py --work-dir run --resume", status=1)
    assert files_in("run") == ["iter_2.pth", "iter_4.pth"]
    command("train shop.py --work-dir run --resume")
    assert_identical(weights("run"), weights("work_dirs/shop"))


def test_a_damaged_checkpoint_gives_way_to_the_one_before(stopped, command, weights):
    os.truncate("run/iter_4.pth", 1000)
    assert steps_in(command("train shop.py --work-dir run --resume")) == [3, 4, 5, 6]
    assert_identical(weights("run"), weights("work_dirs/shop"))


def test_a_non_finite_loss_names_its_image_and_is_never_saved(stopped, command, monkeypatch):
    prepare, spoilt = TextDataset.prepare_data, []

    def spoiling(self, index):
        item = prepare(self, index)
        spoilt.append(item["data_samples"].img_path)
        return {**item, "inputs": item["inputs"] * float("nan")}

    monkeypatch.setattr(TextDataset, "prepare_data", spoiling)
    printed = command("train shop.py --work-dir run --resume", status=1)
    assert f"step 5: the loss is nan on {spoilt[0]}" in printed
    assert files_in("run") == ["iter_2.pth", "iter_4.pth"]


def test_weights_spoilt_by_a_finite_loss_are_never_saved(new_project, command):
    options = "stage1_overrides.optim_wrapper.optimizer.lr=inf"
    options += " stage1_overrides.default_hooks.checkpoint.interval=1"
    assert "weights are not finite" in command(
        f"train shop.py --stage 1 --cfg-options {options}", status=1
    )
    assert not list(Path().rglob("*.pth"))


def test_kills_at_random_moments_cost_only_the_steps_since_a_checkpoint(
    new_project, command, weights
):
    """MMTOCNN_KILLS=20 makes this the long form."""
    kills, rng = int(os.environ.get("MMTOCNN_KILLS", 3)), random.Random(0)
    steps = 2 * kills + 2
    Path("long.py").write_text(
        f'_base_ = "shop.py"\ntrain_cfg = dict(max_iters={steps})\n'
        "stage1_overrides = dict(train_cfg=train_cfg)"
    )
    runs, done = ["long_stage1", "long_stage2", "long"], set()
    for _ in range(kills):
        arguments = [
            sys.executable,
            "-u",
            "-m",
            "mmtocnn",
            "fit",
            "long.py",
            "--work-dir",
            "killed",
        ]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
            # A step's line comes just before its checkpoint, so many kills land in a write.
            left, run = rng.randint(1, 8), None
            for line in process.stdout:
                run = line.split("/")[-1].strip() if "trains in" in line else run
                for step in steps_in(line):
                    assert (run, step + 2) not in done
                    done.add((run, step))
                    left -= 1
                if left == 0:
                    break
            time.sleep(rng.choice([0, 0.005, 0.02, 0.1]) * rng.random())
            process.kill()
        assert process.returncode == -9
    assert "hmean" in command("fit long.py --work-dir killed")
    command("fit long.py --work-dir unbroken")
    for run in runs:
        assert_identical(weights(f"killed/{run}"), weights(f"unbroken/{run}"))
        assert files_in(f"killed/{run}")[0] == "final.pth"
