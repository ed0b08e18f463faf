import json
import shutil
from pathlib import Path

import pytest
import torch

from mmtocnn.engine import metric
from mmtocnn.experiments.test import other_test_set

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
    command(f"{TEST} --cfg-options model.test_cfg.rcnn.nms.iou_threshold=0.1")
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
    )
    assert list(scores()) == ["threshold", *protocols]
    assert len(list(Path("seen").glob("*.jpg"))) == 3
    assert "1_000002" in Path("r.html").read_text()
    assert "coco-text" in Path("c.csv").read_text()


def test_one_flag_scores_another_set(fitted_project, command):
    assert "5 test images" in command(f"{TEST} --on train/labels.json")
    assert "1 validation images" in command(f"{TEST} --val")
    assert other_test_set("svt")["test_dataloader.dataset.labels"] == "data/svt1/test.xml"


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
