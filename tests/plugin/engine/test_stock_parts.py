"""MMDetection's own runner, hooks and launchers, on the VGG-16 model and the compact one."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import torch
from mmdet.apis import init_detector
from mmengine.config import Config
from mmengine.runner import Runner

from mmtocnn import InputError, load_model
from mmtocnn.cli.main import main
from mmtocnn.engine import StageLoop

COMPACT = """
_base_ = "mmtocnn::compact/tocnn_compact_stage3_mixed.py"

train_dataloader = dict(batch_size=2, dataset=dict(labels="train/labels.json"))
val_dataloader = dict(dataset=dict(labels="train/labels.json"))
test_dataloader = dict(dataset=dict(labels="test/labels.json", level="word"))
train_cfg = dict(max_iters=6)
model = dict(backbone=dict(pretrained=None))
default_hooks = dict(checkpoint=dict(interval=2))
stage2_overrides = dict(train_cfg=dict(max_iters=1))
stage1_overrides = dict(
    model=model,
    train_cfg=dict(max_iters=1),
    train_dataloader=train_dataloader,
    val_dataloader=val_dataloader,
)
train_dataloader["dataset"]["pipeline"] = _base_.train_dataloader.dataset.pipeline
train_dataloader["dataset"]["pipeline"][0]["size"] = (96, 96)
"""
FINAL = "work_dirs/shop/final.pth"


@pytest.fixture(scope="module", params=["vgg", "compact"])
def trained(request, untrained, tmp_path_factory):
    if request.param == "vgg":
        return request.getfixturevalue("fitted")
    folder = shutil.copytree(untrained, tmp_path_factory.mktemp("compact"), dirs_exist_ok=True)
    (folder / "shop.py").write_text(COMPACT)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(["fit", "shop.py"]) == 0
    return folder


@pytest.fixture
def project(trained, tmp_path, monkeypatch):
    """The current folder holds shop.py, of either model, with its three stages finished."""
    monkeypatch.chdir(shutil.copytree(trained, tmp_path / "project"))


def stock_runner(work_dir, **settings):
    cfg = Config(Config.fromfile("shop.py").to_dict(), filename="shop.py", format_python_code=False)
    cfg.merge_from_dict(dict(work_dir=work_dir, experiment_name=os.urandom(4).hex(), **settings))
    return Runner.from_cfg(cfg)


def with_lines(*lines):
    """Write more.py, which is shop.py and those lines."""
    Path("more.py").write_text("\n".join(['_base_ = "shop.py"', *lines]))


def assert_identical(one, other):
    torch.testing.assert_close(one, other, rtol=0, atol=0)


def test_the_stock_runner_trains_and_resumes_to_the_same_weights(project, weights, stop_before):
    stop_before(4)
    with pytest.raises(KeyboardInterrupt):
        stock_runner("theirs").train()
    # As MMDetection's tools/train.py spells --resume CHECKPOINT.
    stock_runner("theirs", resume=True, load_from="theirs/iter_2.pth").train()
    assert_identical(weights("theirs"), weights("work_dirs/shop"))


def test_the_stock_runner_does_not_skip_the_earlier_stages(project):
    shutil.rmtree("work_dirs")
    with pytest.raises(InputError, match="starts from a finished stage 2"):
        stock_runner("theirs").train()


def test_the_stock_runner_tests_at_the_stored_threshold(project):
    content = torch.load(FINAL)
    content["meta"]["threshold"] = 0.375
    torch.save(content, FINAL)
    assert stock_runner("theirs", load_from=FINAL).test()["text/threshold"] == 0.375
    with pytest.raises(InputError, match="set load_from"):
        stock_runner("theirs").test()


def test_with_ema_a_resumed_run_ends_as_an_unbroken_one(project, command, weights, stop_before):
    with_lines(
        'custom_hooks = [dict(type="EMAHook", momentum=0.3)]',
        "stage2_overrides = dict(custom_hooks=[])",
    )
    command("train more.py --work-dir unbroken")
    stop_before(4)
    command("train more.py --work-dir run", status=130)
    command("train more.py --work-dir run --resume")
    assert_identical(weights("run"), weights("unbroken"))
    learning = torch.load("run/final.pth")["ema_state_dict"]
    plain = weights("work_dirs/shop")
    assert_identical({name: learning[f"module.{name}"] for name in plain}, dict(plain))
    assert "1 validation images" in command("test more.py run/final.pth --val")


@pytest.mark.parametrize("settings", ["by_epoch=False, filename_tmpl='step{}.pth'", ""])
def test_fit_takes_the_stock_checkpoint_hook(project, command, weights, stop_before, settings):
    shutil.move("work_dirs/shop", "expected")
    with_lines(f'default_hooks = dict(checkpoint=dict(type="CheckpointHook", {settings}))')
    stop_before(4)
    command("fit more.py", status=130)
    printed = command("fit more.py")
    assert ("Resumed from" in printed) == bool(settings)
    assert "3 test images" in printed
    assert_identical(weights("work_dirs/more"), weights("expected"))


def test_our_checkpoint_hook_takes_the_stock_ones_arguments(fitted_project, command):
    best = "save_best=text/upright/hmean default_hooks.checkpoint.rule=greater"
    command(f"train shop.py --work-dir run --cfg-options default_hooks.checkpoint.{best}")
    [path] = Path("run").glob("best_*.pth")
    assert "threshold" in torch.load(path)["meta"]


def test_the_visualization_hook_draws(project, command):
    hook = 'dict(type="DetVisualizationHook", draw=True, interval=1, score_thr=0)'
    with_lines(f"default_hooks = dict(visualization={hook})")
    for flag in "", "--val":
        command(f"test more.py {FINAL} --work-dir out {flag}")
    assert len(list(Path("out").rglob("vis_image/*.png"))) == 3 + 1


def test_a_missing_tensorboard_gets_a_message(project, command, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch.utils.tensorboard", None)
    with_lines('visualizer = dict(vis_backends=[dict(type="TensorboardVisBackend")])')
    assert "pip install future tensorboard" in command("train more.py", status=1)


def test_loader_workers_change_no_weight(project, command, weights):
    workers = " ".join(f"{use}_dataloader.num_workers=1" for use in ("train", "val"))
    command(f"train shop.py --work-dir run --cfg-options {workers}")
    assert_identical(weights("run"), weights("work_dirs/shop"))


def test_workers_may_start_as_python_starts_them_by_default(fitted_project, command, weights):
    options = "train_dataloader.num_workers=1 env_cfg.mp_cfg.mp_start_method=forkserver"
    command(f"train shop.py --work-dir run --cfg-options {options}")
    assert_identical(weights("run"), weights("work_dirs/shop"))


def test_batches_change_no_detection(project, command):
    uncut = "model.precision=fp32"
    if "roi_head" in Config.fromfile("shop.py").model:
        uncut += " model.test_cfg.rcnn.score_thr=0"
    for size in 1, 2:
        options = f"--cfg-options {uncut} test_dataloader.batch_size={size}"
        command(f"test shop.py {FINAL} --threshold 0 --out {size}.jsonl {options}")
    one, two = (map(json.loads, Path(f"{n}.jsonl").read_text().splitlines()) for n in (1, 2))
    for single, batched in zip(one, two, strict=True):
        assert single["path"] == batched["path"]
        assert batched["scores"] == pytest.approx(single["scores"], abs=1e-3)


def test_mpi_gives_each_process_its_own_device(project, command, monkeypatch):
    seen = {}
    ranks = dict(RANK="5", SIZE="8", LOCAL_RANK="1", LOCAL_SIZE="4")
    given = {f"OMPI_COMM_WORLD_{name}": value for name, value in ranks.items()}
    monkeypatch.setattr(os, "environ", dict(os.environ, MASTER_ADDR="127.0.0.1", **given))

    def join(backend):
        seen.update(os.environ)
        raise KeyboardInterrupt

    monkeypatch.setattr(torch.distributed, "init_process_group", join)
    command("train shop.py --launcher mpi", status=130)
    assert [seen[name] for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK")] == ["5", "8", "1"]


def test_mims_gpus_0_hides_the_gpus(project, command, monkeypatch, stop_before):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    stop_before(1)
    command("train shop.py --work-dir run --device cpu", status=130)  # What mim passes for it.
    assert os.environ["CUDA_VISIBLE_DEVICES"] == ""
    assert "--launcher pytorch" in command("train shop.py --gpus 2", status=1)


def test_cudnn_autotunes_crops_of_one_size_alone(project, command, monkeypatch):
    seen, run_iter = set(), StageLoop.run_iter

    def noting(self, data):
        seen.add(torch.backends.cudnn.benchmark)
        run_iter(self, data)

    monkeypatch.setattr(StageLoop, "run_iter", noting)
    command("train shop.py --work-dir run")
    assert seen == {"bbox_head" in Config.fromfile("shop.py").model}
    assert not torch.backends.cudnn.benchmark


def test_init_detector_opens_our_checkpoints(project):
    model = init_detector("shop.py", FINAL, palette="random", device="cpu")
    assert_identical(model.state_dict(), torch.load(FINAL)["state_dict"])


def test_init_detector_finds_the_shipped_weights(tmp_path):
    config, shipped = tmp_path / "tune.py", "mmtocnn::tocnn_compact.safetensors"
    config.write_text('_base_ = "mmtocnn::tocnn_compact_finetune.py"')
    model = init_detector(config, shipped, device="cpu")
    assert_identical(model.state_dict(), load_model(config, shipped).detector.state_dict())
    assert model.dataset_meta["classes"] == ("word", "line")
