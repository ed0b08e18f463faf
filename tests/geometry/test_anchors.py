import numpy as np
import pytest
import shapely

from mmtocnn.cli.main import main
from mmtocnn.geometry.anchors import Anchors, fit_anchors
from mmtocnn.scenes import write_scenes


def boxes_at(centres, sides, ratios):
    half = np.stack([sides / np.sqrt(ratios), sides * np.sqrt(ratios)], axis=-1) / 2
    return np.concatenate([centres - half, centres + half], axis=-1)


def test_the_best_iou_is_that_of_trying_every_anchor():
    rng, anchors = np.random.default_rng(0), Anchors(np.array([12.0, 40]), np.array([0.2, 2]))
    boxes = boxes_at(rng.uniform(0, 96, (20, 2)), rng.uniform(5, 50, 20), rng.uniform(0.1, 2, 20))
    grid = np.mgrid[0:97:16, 0:97:16].reshape(2, -1).T
    every = [boxes_at(grid, side, ratio) for side in anchors.sides for ratio in anchors.ratios]
    ours, theirs = shapely.box(*boxes.T)[:, None], shapely.box(*np.concatenate(every).T)
    iou = shapely.area(shapely.intersection(ours, theirs)) / shapely.area(
        shapely.union(ours, theirs)
    )
    assert anchors.best_iou(boxes, 16) == pytest.approx(iou.max(axis=1))


def test_clusters_of_unequal_size_are_found():
    rng = np.random.default_rng(0)
    sides, ratios = rng.choice([20, 90], 500, p=[0.65, 0.35]), rng.choice([0.1, 0.5], 500)
    jitter = rng.uniform(0.9, 1.1, (2, 500))
    fitted = fit_anchors(boxes_at(0, sides * jitter[0], ratios * jitter[1]), 2, 2, stride=4)
    assert fitted.sides == pytest.approx([20, 90], rel=0.05)
    assert fitted.ratios == pytest.approx([0.1, 0.5], rel=0.05)


def test_the_command_prints_a_config_that_fits_better(tmp_path, capsys):
    labels = write_scenes(tmp_path, 20, seed=0)
    assert main(["data", "anchors", str(labels), "--scale", "384", "384", "--ratios", "2"]) == 0
    printed, config = capsys.readouterr().out, {}
    exec(printed, config)
    anchors = config["model"]["rpn_head"]["anchor_generator"]
    assert (len(anchors["scales"]), len(anchors["ratios"])) == (3, 2)
    assert all(40 < 4 * scale < 110 for scale in anchors["scales"])  # Twice the scenes' words.
    before, after = (float(line.split()[-1]) for line in printed.splitlines()[2:4])
    assert before < 0.75 < after
