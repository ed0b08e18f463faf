"""Comparing experiments, and looking at what the objects do."""

import json
from pathlib import Path

import pytest
from PIL import Image

from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.experiments.run_folder import find_stage1

STUDY = "study fusion_sum.py fusion_gate.py --on shop.py"


def finished():
    return {path: path.stat().st_mtime_ns for path in Path("work_dirs").glob("*/final.pth")}


def test_a_study_shares_stages_resumes_and_reports(fitted_project, command):
    command(f"{STUDY} --seeds 0 --val")
    assert len(finished()) == 3 + 2
    assert "Test" not in Path("work_dirs/study.md").read_text()

    printed = command(f"{STUDY} --seeds 0 1 --stages")
    done = finished()
    assert len(done) == 2 * (1 + 2 + 2)
    rows = json.loads(Path("work_dirs/study.json").read_text())["test"]
    assert [row["experiment"] for row in rows[:4]] == [
        "fusion_sum",
        "fusion_sum, stage 2",
        "fusion_sum, stage 1",
        "fusion_gate",
    ]
    assert all(row["difference"] is not None for row in rows[1:])
    scored = command(f"score test/labels.json {rows[3]['detections'][1]} --protocol upright --json")
    assert rows[3]["hmean_by_seed"][1] == pytest.approx(json.loads(scored)["hmean"])
    last = Checkpoint.read(Path(rows[3]["detections"][1]).with_name("final.pth"))
    assert find_stage1(last).meta["seed"] == 1

    again = command(f"{STUDY} --seeds 0 1 --stages")
    assert finished() == done
    assert "test images" not in again
    assert again.partition("## Validation")[2] == printed.partition("## Validation")[2]


def test_a_fault_in_the_last_experiment_stops_a_study_before_the_first(new_project, command):
    Path("typo.py").write_text('_base_ = "shop.py"\nmodel = dict(neck=dict(fussion="gate"))')
    assert "fussion" in command("study shop.py typo.py", status=1)
    assert "another object branch" in command("study table6_coco_same_anchors.py --on shop.py", 1)
    assert not Path("work_dirs").exists()


def test_one_picture_shows_the_objects_and_the_text_without_them(fitted_project, command):
    uncut = "model.test_cfg.rcnn.score_thr=0 stage1_overrides.model.test_cfg.rcnn.score_thr=0.02"
    printed = command(
        "objects show test/images/1_000000.png shop.py work_dirs/shop/final.pth "
        f"--threshold 0 --object-threshold 0 --cfg-options {uncut}"
    )
    assert "Stage 1's objects: none" not in printed
    assert "(0 lost, 0 new)" not in printed
    assert Image.open("1_000000.objects.png").width > 3 * 800
