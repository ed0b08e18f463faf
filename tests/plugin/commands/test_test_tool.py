import json
import shutil
from pathlib import Path

import pytest
import torch

from mmtocnn import InputError, load_model
from mmtocnn.engine import metric
from mmtocnn.experiments.test import use_other_test_set
from mmtocnn.experiments.train import read_stage

TEST = "test shop.py work_dirs/shop/final.pth --work-dir out"
# Six steps of training may leave every score under the model's own cut.
UNCUT = "model.test_cfg.rcnn.score_thr=0"


def scores():
    return json.loads(max(Path("out").glob("*/scores.json")).read_text())


@pytest.fixture
def threshold_chosen_on(monkeypatch):
    """The names of the images on which any threshold is chosen."""
    names = []

    def spy(labels, results, protocol):
        names.extend(label.name for label in labels)
        return 0.125

    monkeypatch.setattr(metric, "best_threshold", spy)
    return names


@pytest.mark.parametrize(
    ("threshold", "origin"), [(0.375, "chosen on validation data"), (0.5, "the default")]
)
def test_the_threshold_comes_with_the_model(
    fitted_project, command, threshold_chosen_on, threshold, origin
):
    content = torch.load("work_dirs/shop/final.pth")
    content["meta"]["threshold"] = threshold
    torch.save(content, "work_dirs/shop/final.pth")
    shutil.rmtree("train")
    assert f"3 test images, threshold {threshold:.3f} ({origin}" in command(TEST)
    assert threshold_chosen_on == []


def test_other_test_settings_get_a_new_threshold_from_validation_data(
    fitted_project, command, threshold_chosen_on
):
    other = f"{TEST} --cfg-options model.test_cfg.rcnn.nms.iou_threshold=0.1"
    command(other)
    assert threshold_chosen_on == []  # One validation image is too few.
    command(f"{other} default_hooks.threshold.min_images=1")
    assert scores()["threshold"] == 0.125
    assert [name[0] for name in threshold_chosen_on] == ["0"]  # The training scenes' seed.


@pytest.mark.parametrize("suffix", ["jsonl", "zip"])
def test_written_detections_score_as_the_test_did(fitted_project, command, suffix):
    command(f"{TEST} --threshold 0 --out found.{suffix} --cfg-options {UNCUT}")
    again = json.loads(command(f"score test/labels.json found.{suffix} --protocol upright --json"))
    assert again["detections"] == scores()["upright"]["detections"] > 0
    assert again["labels"] == scores()["upright"]["labels"] > 0


def test_it_draws_reports_and_plots_under_all_five_protocols(fitted_project, command):
    protocols = ["deteval", "icdar2015", "upright", "td500", "coco-text"]
    command(
        f"{TEST} --show-dir seen --report r.html --curve c.csv --protocol {' '.join(protocols)}"
        f" --cfg-options {UNCUT}"
    )
    assert list(scores()) == ["threshold", *protocols]
    assert len(list(Path("seen").glob("*.jpg"))) == 3
    assert "1_000002" in Path("r.html").read_text()
    assert "coco-text" in Path("c.csv").read_text()


def test_one_flag_scores_another_set(fitted_project, command):
    assert "5 test images" in command(f"{TEST} --on train/labels.json")
    assert "1 validation images" in command(f"{TEST} --val")
    Path("own.py").write_text(
        '_base_ = "shop.py"\ntest_dataloader = dict(dataset=dict(images="x"))'
    )
    stage = read_stage("own.py")
    use_other_test_set(stage, "svt")
    assert stage.cfg.test_dataloader.dataset.labels == "data/svt1/test.xml"
    assert "images" not in stage.cfg.test_dataloader.dataset


def test_validation_takes_a_threshold_and_a_protocol_too(fitted_project, command):
    assert "threshold 0.900 (as given)" in command(
        f"{TEST} --val --threshold 0.9 --protocol deteval"
    )
    assert list(scores()) == ["threshold", "deteval"]


def test_a_missing_public_set_is_explained(fitted_project, command, monkeypatch):
    monkeypatch.delenv("MMTOCNN_DATA", raising=False)
    assert "ch4_test_images/" in command(f"{TEST} --on icdar2015", status=1)


def test_an_unknown_result_format_is_refused_before_the_test(fitted_project, command):
    assert "found.pkl: end the name in" in command(f"{TEST} --out found.pkl", status=1)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("line", "victim"),
    [
        (f"{TEST} --on test/labels.json --overwrite --out", "test/labels.json"),
        (f"{TEST} --overwrite --out", "train/labels.json"),
        (f"{TEST} --on train/labels.json --out", "test/labels.json"),
        (f"{TEST} --overwrite --curve", "test/images/1_000000.png"),
        (f"{TEST} --report", "mine.html"),
        ("fit shop.py --report", "mine.html"),
        ("objects score test/labels.json x --protocol upright --plot", "test/images/1_000000.png"),
        ("objects show a.png shop.py final.pth --out", "a.png"),
        ("objects show a.png shop.py final.pth --out", "holiday.png"),
        ("export shop.py a.safetensors", "a.safetensors"),
    ],
)
def test_no_output_replaces_an_input_or_a_users_file(fitted_project, command, line, victim):
    if not Path(victim).exists():
        Path(victim).write_text("mine")
    before = Path(victim).read_bytes()
    printed = command(f"{line} {victim}", status=1)
    assert "an input of this command" in printed or "pass --overwrite" in printed
    assert Path(victim).read_bytes() == before


@pytest.mark.parametrize("output", ["--out found.jsonl", "--show-dir seen"])
def test_results_give_way_only_to_those_of_the_same_images(fitted_project, command, output):
    for _ in range(2):
        command(f"{TEST} {output}")
    shutil.copytree("test", "namesakes")
    other = f"{TEST} {output} --on namesakes/labels.json"
    assert "pass --overwrite" in command(other, status=1)
    command(f"{other} --overwrite")
    command(other)


def test_other_anchors_than_were_trained_are_refused(fitted_project, command):
    option = "model.rpn_head.anchor_generator.scales=[4,8,16]"
    printed = command(f"{TEST} --cfg-options {option}", status=1)
    assert "scales is [8, 16, 32] there and [4, 8, 16] here" in printed
    Path("other.py").write_text(command(f"config shop.py --cfg-options {option}"))
    with pytest.raises(InputError, match="boxes would be wrong"):
        load_model("other.py", "work_dirs/shop/final.pth")


def test_the_config_that_trained_lies_beside_the_weights(fitted_project, command):
    assert read_stage("work_dirs/shop/final_config.py").settings == read_stage("shop.py").settings
    assert "3 test images" in command(TEST.replace("shop.py", "work_dirs/shop/final_config.py"))
