"""How one file's settings reach the earlier stages, and what each stage hands over."""

import re
import shutil
from pathlib import Path

import pytest
import torch
from mmdet.registry import RUNNERS
from mmengine.config import Config
from PIL import Image, ImageOps

from mmtocnn.compat.configs import SHIPPED
from mmtocnn.errors import InputError
from mmtocnn.experiments.train import read_stage

CONFIGS = sorted(path.name for path in SHIPPED.glob("[a-z]*/*.py"))


def changed(before, after, branch):
    names = [name for name in before if name.startswith(f"backbone.{branch}_branch.")]
    assert len(names) == 26
    return sum(not torch.equal(before[name], after[name]) for name in names)


def test_config_names_are_unique_so_that_mim_finds_them():
    names = [path.name for path in SHIPPED.rglob("*.py")]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("name", CONFIGS)
def test_every_config_builds_and_leads_back_to_a_stage_1_or_the_shipped_weights(name):
    stage = read_stage(name)
    if stage.cfg.load_from:
        assert stage.cfg.load_from.endswith(("::tocnn_compact.safetensors", "format1.safetensors"))
    elif (SHIPPED / "ablations" / name).exists():
        assert stage.chain[0].number == 1
    else:
        assert [step.number for step in stage.chain] == list(range(1, stage.number + 1))
        assert f"stage{stage.number}" in name
    assert list(stage.build_model("meta").parameters())


@pytest.mark.parametrize(
    "name", [name for name in CONFIGS if re.match(r"(?!.*scene_).*_stage2_", name)]
)
def test_a_stage_2_file_is_what_its_stage_3_expects(name):
    assert (
        read_stage(name).settings == read_stage(name.replace("stage2", "stage3")).previous.settings
    )


def test_an_experiments_overrides_reach_stage_2_and_spare_stage_1(tmp_path):
    path = tmp_path / "square.py"
    path.write_text(
        '_base_ = "mmtocnn::tocnn/tocnn_vgg16_stage3_td500.py"\n'
        "model = dict(rpn_head=dict(anchor_generator=dict(ratios=[1.0])))\n"
        'train_dataloader = dict(dataset=dict(labels="shop/train"))\n'
    )
    first, second, third = read_stage(path).chain
    for stage, frozen in ((second, ["object"]), (third, [])):
        assert stage.cfg.model.rpn_head.anchor_generator.ratios == [1.0]
        assert stage.cfg.train_dataloader.dataset.labels == "shop/train"
        assert stage.cfg.model.backbone.frozen_branches == frozen
    assert first.settings == read_stage("tocnn_vgg16_stage1_td500.py").settings
    assert [stage.name for stage in (second, third)] == ["square_stage2", "square"]


def test_stage_2_keeps_the_object_branch_bit_for_bit_and_stage_3_moves_both(
    fitted_project, weights
):
    first, second, third = (weights(f"work_dirs/shop{s}") for s in ("_stage1", "_stage2", ""))
    assert read_stage("shop.py").cfg.optim_wrapper.optimizer.weight_decay > 0
    assert changed(first, second, "object") == 0
    assert changed(second, third, "object") == changed(second, third, "text") == 26
    # The text branch's biases start at zero.
    assert all(v.any() for n, v in second.items() if "text_branch" in n and n.endswith("bias"))


def test_stage_3_starts_from_every_weight_of_stage_2(fitted_project, command, weights):
    options = "optim_wrapper.optimizer.lr=0 stage2_overrides.optim_wrapper.optimizer.lr="
    rate = read_stage("shop.py").cfg.optim_wrapper.optimizer.lr
    command(f"train shop.py --work-dir still --cfg-options {options}{rate}")
    torch.testing.assert_close(weights("still"), weights("work_dirs/shop_stage2"), rtol=0, atol=0)


def test_a_missing_stage_stops_the_run_with_a_command_that_makes_it(new_project, command):
    assert "mim train mmtocnn shop.py --stage 2" in command("train shop.py", status=1)
    assert "mim train mmtocnn shop.py --stage 1" in command("train shop.py --stage 2", status=1)
    assert not list(Path().rglob("*.pth"))
    for flag in ("--stage 1", "--stage 2", ""):
        command(f"train shop.py {flag}")
    assert Path("work_dirs/shop/final.pth").exists()


def test_a_stage_trained_with_other_settings_is_not_handed_over(fitted_project, command):
    printed = command("train shop.py --work-dir new --cfg-options train_cfg.max_iters=4", status=1)
    assert "train_cfg.max_iters is 6 there and 4 here" in printed
    assert "mim train mmtocnn shop.py --stage 2 --cfg-options train_cfg.max_iters=4\n" in printed


def test_options_apply_to_the_stage_that_is_picked(new_project):
    assert read_stage("shop.py", {"train_cfg.max_iters": 3}, 1).cfg.train_cfg.max_iters == 3
    assert read_stage("shop.py", {"load_from": "a.pth"}, 2).cfg.load_from == "a.pth"
    chain = read_stage("shop.py", {"model.precision": "fp32"}).chain
    assert [stage.cfg.model.precision for stage in chain] == ["fp32"] * 3


def test_fit_does_not_take_faulty_new_data_for_absent_data(fitted_project, command):
    command("data synthesize train --count 20")
    Path("train/images/0_000013.png").unlink()
    assert "0_000013.png is not found" in command("fit shop.py", status=1)


def test_fit_notices_that_the_file_to_start_from_was_replaced(fitted_project, command):
    for run in ("shop_stage2", "shop"):
        shutil.copy(f"work_dirs/{run}/final.pth", "given.pth")
        assert "trains in" in command("fit shop.py --cfg-options load_from=given.pth")


@pytest.mark.parametrize(
    ("run", "lost", "flag"),
    [
        ("shop_stage1", "backbone.object_branch.conv3.1.bias", "--stage 2"),
        ("shop_stage2", "neck.norm.weight", ""),
    ],
)
def test_a_weight_that_does_not_carry_over_stops_the_run(fitted_project, command, run, lost, flag):
    path = f"work_dirs/{run}/final.pth"
    content = torch.load(path)
    del content["state_dict"][lost]
    torch.save(content, path)
    assert f"Missing: {lost}" in command(f"train shop.py --work-dir new {flag}", status=1)


def test_load_from_takes_the_place_of_the_stage_before(fitted_project, command, weights):
    shutil.move("work_dirs/shop_stage1", "given")
    command(
        "train shop.py --work-dir new --cfg-options stage=2 load_from=given/final.pth "
        "model.backbone.frozen_branches=[object]"
    )
    assert changed(weights("given"), weights("new"), "object") == 0


def test_fit_trains_only_what_an_experiment_changes(fitted_project, command):
    Path("square.py").write_text(
        '_base_ = "shop.py"\nmodel = dict(rpn_head=dict(anchor_generator=dict(ratios=[1.0])))'
    )
    printed = command("fit square.py")
    assert "Stage 1 is finished" in printed
    assert sorted(p.parent.name for p in Path().glob("*/square*/final.pth")) == [
        "square",
        "square_stage2",
    ]
    assert "trains in" not in command("fit square.py")


def test_fit_trains_anew_beside_the_old_run_once_labels_change(fitted_project, command, weights):
    before = weights("work_dirs/shop")
    shutil.rmtree("train")
    command("data synthesize train --count 6")
    assert command("fit shop.py").count("trains in") == 3
    assert len(list(Path("work_dirs").glob("*/final.pth"))) == 6
    torch.testing.assert_close(weights("work_dirs/shop"), before, rtol=0, atol=0)


def test_fit_notices_a_replaced_image(fitted_project, command):
    path = read_stage("shop.py").records("train")[0].path
    ImageOps.invert(Image.open(path)).save(path)
    printed = command("fit shop.py")
    assert "(stage 1's images)" in printed
    assert printed.count("trains in") == 3


def test_fit_says_when_it_tests_on_training_images(fitted_project, command):
    assert "were trained on" not in command("fit shop.py")
    shutil.copytree("train", "copy")
    printed = command("fit shop.py --cfg-options test_dataloader.dataset.labels=copy/labels.json")
    assert "4 of the 5 test images were trained on" in printed


def test_fit_notices_new_object_labels_which_only_stage_1_reads(fitted_project, command):
    labels = Path("train/labels.json")
    labels.write_text(labels.read_text().replace('"Building"', '"Train"'))
    assert command("fit shop.py").count("trains in") == 3


def test_a_finished_stage_1_serves_without_its_data(fitted_project, command):
    shutil.move("train", "moved")
    options = " ".join(
        f"{use}_dataloader.dataset.labels=moved/labels.json" for use in ("train", "val")
    )
    assert "Stage 1 is finished" in command(f"fit shop.py --cfg-options {options}")


def test_mmdetections_own_script_can_run_a_stage(fitted_project, weights):
    cfg = Config.fromfile("shop.py")
    cfg.work_dir = "theirs"
    RUNNERS.build(cfg).train()
    torch.testing.assert_close(weights("theirs"), weights("work_dirs/shop"), rtol=0, atol=0)


def test_fit_finds_a_missing_test_set_before_it_trains(new_project, command):
    shutil.rmtree("test")
    assert "test/labels.json: not found" in command("fit shop.py", status=1)
    assert not list(Path().rglob("*.pth"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model = dict(\n\n", "bad.py, line 1: SyntaxError"),
        ('_base_ = "mmtocnn::nothing.py"', "nothing.py: there is no such config"),
        ("model = dict()", "stage is None"),
        ('_base_ = "shop.py"\nmodel = dict(neck=dict(channels=3))', "keyword argument 'channels'"),
        ('_base_ = "shop.py"\nmodel = dict(neck=dict(type="Hourglas"))', "Hourglas is not in"),
        ('_base_ = "shop.py"\nmodel = dict(neck=dict(num_outs=5))', "the RPN has 1 strides"),
    ],
)
def test_a_broken_config_gets_a_message(new_project, command, text, message):
    Path("bad.py").write_text(text)
    assert message in command("train bad.py", status=1)


@pytest.mark.parametrize(
    ("option", "meant"),
    [
        ("train_config.max_iters", "train_cfg"),
        ("stage1_override.train_cfg.max_iters", "stage1_overrides"),
        ("stage1_overrides.train_loader.batch_size", "train_dataloader"),
        ("ablation", "ablations"),
        ("model.train_cfg.rpn.pos_wieght", "pos_weight"),
        ("model.train_cfg.rcnn.sampler.pos_fracton", "pos_fraction"),
        ("model.test_cfg.rcnn.threshold", "score_thr"),
        ("stage1_overrides.model.test_cfg.rpn.min_scor", "min_score"),
        ("optim_wrapper.paramwise_cfg.custom_key", "custom_keys"),
        ("auto_scale_lr.enabled", "enable"),
    ],
)
def test_a_misspelt_setting_is_not_ignored(option, meant):
    with pytest.raises(InputError, match=f"Write {meant},"):
        assert read_stage("tocnn_vgg16_stage3_td500.py", {option: 5}).chain


def test_a_configs_own_variables_are_not_taken_for_misspellings():
    names = "train_pipeline train_dataset val_dataloader2 val_dataloader_b _train_cfg stages"
    options = dict.fromkeys(names.split(), 5)
    stage = read_stage("tocnn_vgg16_stage3_td500.py", options)
    assert stage.settings == read_stage("tocnn_vgg16_stage3_td500.py").settings


def test_missing_data_names_the_stage_and_the_loader_before_any_run(new_project, command):
    printed = command(
        "fit shop.py --cfg-options stage1_overrides.val_dataloader.dataset.labels=x", 1
    )
    assert "Stage 1 reads it through val_dataloader" in printed
    assert not Path("work_dirs").exists()


def test_a_stock_config_whose_neck_gives_too_few_maps_is_refused_as_it_loads(tmp_path):
    rpn = "dict(anchor_generator=dict(strides=[4, 8, 16, 32, 64]))"
    config = tmp_path / "stock.py"
    config.write_text(f'model = dict(neck=dict(type="HourglassNeck"), rpn_head={rpn})')
    with pytest.raises(InputError, match="num_outs is 1, but the RPN has 5 strides"):
        Config.fromfile(config)
