import math

import numpy as np
import pytest

from mmtocnn.geometry.rectangles import align_rectangles, smallest_rectangles, unrotated_boxes

# 10 by 5, with its long side along (4, 3).
SLANTED = np.array([[0, 0], [8, 6], [5, 10], [-3, 4]], dtype=float)


def rectangle_of(points):
    return smallest_rectangles(np.array([points], float))


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [1, 2, 3, 0], [3, 2, 1, 0], [0, 2, 1, 3]])
def test_the_rectangle_does_not_depend_on_corner_order(order):
    assert rectangle_of(SLANTED[order])[0] == pytest.approx([2.5, 5, 10, 5, math.atan2(3, 4)])


def test_a_vertical_line_of_text_is_tall_and_not_turned():
    tall = rectangle_of([[0, 0], [0, 50], [10, 50], [10, 0]])
    assert tall[0] == pytest.approx([5, 25, 10, 50, 0])


def test_a_shape_without_area_has_no_size():
    assert rectangle_of([[0, 0], [2, 2], [4, 4], [2, 2]])[0].tolist() == [2, 2, 0, 0, 0]


def test_unrotating_keeps_the_centre():
    assert unrotated_boxes(rectangle_of(SLANTED))[0] == pytest.approx([-2.5, 2.5, 7.5, 7.5])


def test_a_quarter_turn_swaps_the_sides():
    aligned = align_rectangles(np.array([[1, 2, 10, 5, -0.7]]), np.array([0.7]))
    assert aligned[0] == pytest.approx([1, 2, 5, 10, math.pi / 2 - 0.7])
