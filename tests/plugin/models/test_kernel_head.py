import numpy as np
import pytest
from mmdet.datasets.transforms import PackDetInputs

from mmtocnn.datasets.kernel_targets import draw_targets
from mmtocnn.datasets.placing import place
from mmtocnn.formats.record import Record
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.inference.kernels import decode

WORD, LINE, FINE_PRINT = range(3)


def targets_of(rectangles, level="word", dont_care=None, **attributes):
    """Kernels, thicknesses and weights for a picture of 256 pixels."""
    count = len(rectangles)
    polygons = corners_of(np.array(rectangles, dtype=float).reshape(-1, 5))
    flags = np.array(dont_care or [False] * count, dtype=bool)
    record = Record("a", polygons, flags, [""] * count, attributes=attributes)
    results = dict(record=record, classes=dict(word=WORD, line=LINE), level=level)
    place(results, np.zeros((256, 256, 3), np.uint8), np.eye(3)[:2], 0.0, with_polygons=True)
    sample = PackDetInputs(["labelled_classes"])(results)["data_samples"]
    return draw_targets(sample, (128, 128), cell=2, classes=2, fine_print=True)


def decoded(targets, number):
    return decode(targets[0, number] - 0.5, targets[1, number], cell=2).polygons


@pytest.mark.parametrize("angle", [0, 0.3, -0.7, 1.3])
def test_decoding_the_targets_gives_the_label_back(angle):
    rectangle = [128, 120, 150, 30, angle]
    [found] = decoded(targets_of([rectangle]), WORD)
    assert found == pytest.approx(corners_of(np.array([rectangle], dtype=float))[0], abs=2.5)


@pytest.mark.parametrize(("length", "angle", "expected"), [(70, 0.06, 0), (240, 0.06, 0.06)])
def test_a_slight_tilt_counts_only_over_a_long_text(length, angle, expected):
    [found] = decoded(targets_of([[128, 120, length, 30, angle]]), WORD)
    assert np.angle((found[1] - found[0]) @ [1, 1j]) == pytest.approx(expected, abs=0.01)


def test_words_that_touch_stay_apart_and_their_line_is_one():
    targets = targets_of([[60, 50, 80, 20, 0], [140, 50, 80, 20, 0]], line=["7", "7"])
    assert len(decoded(targets, WORD)) == 2
    weights = targets[2, WORD, 25]
    assert weights[50] > 3 * weights[30]  # In the gap, and in a word.
    [line] = decoded(targets, LINE)
    assert line[[0, 2]] == pytest.approx(np.array([[20, 40], [180, 60]]), abs=2)


@pytest.mark.parametrize(("level", "known", "other"), [("word", WORD, LINE), ("line", LINE, WORD)])
def test_the_level_that_a_set_does_not_label_learns_only_background(level, known, other):
    kernels, _, weights = targets_of([[100, 100, 80, 20, 0]], level)
    assert kernels[known, 50, 50] == 1
    assert weights[known, 50, 50] > 0
    assert weights[other, 50, 50] == 0
    assert weights[other, 5, 5] == 1


def test_a_dont_care_region_teaches_nothing():
    _, _, weights = targets_of([[100, 100, 80, 20, 0]], dont_care=[True])
    assert not weights[:, 45:55, 30:70].any()
    assert weights[:, :30].all()


def test_only_thin_text_is_fine_print():
    kernels, _, _ = targets_of([[100, 41, 80, 4, 0], [100, 140, 80, 20, 0]])
    assert (kernels[FINE_PRINT, 20, 50], kernels[FINE_PRINT, 70, 50]) == (1, 0)
