import cv2
import numpy as np
import pytest

from mmtocnn.datasets import PackKernelTargets, RandomUnderlines
from mmtocnn.datasets.placing import place
from mmtocnn.formats.record import Record
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.inference.kernels import decode

WORD, LINE, FINE_PRINT = range(3)


def targets_of(shapes, level="word", dont_care=None, settings=(), turn=0, **attributes):
    """Kernels, values and weights for rectangles or polygons in a picture of 256 pixels."""
    count, shapes = len(shapes), np.array(shapes, dtype=float)
    polygons = corners_of(shapes) if shapes.ndim == 2 else shapes
    flags = np.array(dont_care or [False] * count, dtype=bool)
    record = Record("a", polygons, flags, [""] * count, attributes=attributes)
    results = dict(settings, record=record, classes=dict(word=WORD, line=LINE), level=level)
    affine = cv2.getRotationMatrix2D((128, 128), turn, 1)
    place(results, np.zeros((256, 256, 3), np.uint8), affine, 0.0, with_polygons=True)
    return PackKernelTargets()(results)["data_samples"].kernel_targets.numpy()


def decoded(targets, number):
    return decode(targets[0, number] - 0.5, targets[1, number], None, cell=2).polygons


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


def test_a_curved_word_has_its_kernel_on_the_curve_and_its_own_height():
    arc = np.exp(-1j * np.linspace(np.pi, 0, 8))
    outline = 128 + 160j + np.r_[100 * arc, 70 * arc[::-1]]
    kernels, heights, _ = targets_of([np.column_stack([outline.real, outline.imag])])
    assert kernels[WORD, (160 - 83) // 2, 64] == 1
    assert kernels[WORD, 55, 64] == 0  # The middle of the box around it.
    assert 16 * np.exp(heights[WORD, (160 - 83) // 2, 64]) == pytest.approx(30, abs=2)


@pytest.mark.parametrize(("turn", "expected"), [(0, (1, 0)), (90, (0, -1)), (180, (-1, 0))])
@pytest.mark.parametrize("first_corner", range(4))
def test_the_direction_follows_the_turn_of_the_view(turn, expected, first_corner):
    quad = np.roll([[60, 110], [200, 110], [200, 146], [60, 146]], first_corner, axis=0)
    _, values, _ = targets_of([quad], turn=turn)
    assert values[FINE_PRINT, 64, 64:66] == pytest.approx(expected, abs=1e-6)


def test_a_generated_word_states_its_own_direction():
    upside_down = [[200, 146], [60, 146], [60, 110], [200, 110]]
    assert targets_of([upside_down], line=["0"])[1, FINE_PRINT, 64, 64] == pytest.approx(-1)


def test_unlabelled_text_can_be_other_than_background():
    _, _, weights = targets_of([[100, 100, 80, 20, 0]], settings=dict(background=0.0))
    assert not weights[:, :30].any()
    assert weights[WORD, 50, 50] > 0
    assert weights[WORD, 44, 50] > 0  # Just above the word, which shows where it ends.


def test_linked_words_teach_their_lines():
    words = [[40, 50, 60, 20, 0], [110, 51, 60, 20, 0], [220, 50, 50, 20, 0], [40, 75, 60, 20, 0]]
    assert len(decoded(targets_of(words, settings=dict(link_words=True)), LINE)) == 3


def test_a_lone_narrow_digit_gets_a_kernel():
    def kernel_area(text):
        polygons = corners_of(np.array([[100, 100, 4, 20, 0.0]]))
        record = Record("a", polygons, np.zeros(1, bool), [text])
        results = dict(record=record, classes=dict(word=WORD, line=LINE), level="word")
        place(results, np.zeros((256, 256, 3), np.uint8), np.eye(3)[:2], 0.0, with_polygons=True)
        return PackKernelTargets()(results)["data_samples"].kernel_targets[0, WORD].sum() * 4

    assert kernel_area("1") == pytest.approx((14 - 8.4) * (20 - 8.4), rel=0.2)
    assert kernel_area("column") == 0


def test_an_underline_runs_along_the_foot_of_its_text_in_its_ink():
    image = np.full((256, 256, 3), 255, np.uint8)
    image[95:105, 100:110] = 40
    record = Record("a", corners_of(np.array([[100, 100, 80, 20, 0.0]])), np.zeros(1, bool), [""])
    np.random.seed(0)
    rows = set()
    for _ in range(20):
        results = dict(record=record, classes={})
        place(results, image, np.eye(3)[:2], 0.0, with_polygons=True)
        rows |= set(np.flatnonzero(RandomUnderlines(prob=1)(results)["img"][:, 70, 0] < 150))
    assert rows
    assert rows <= set(range(104, 114))
