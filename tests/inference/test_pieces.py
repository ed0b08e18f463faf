"""Joining the pieces of a line."""

import numpy as np
import pytest

from mmtocnn.inference.kernels import rectangles
from mmtocnn.inference.pieces import joined


def pieces(*boxes, degrees=0):
    """Boxes as x1, y1, x2, y2, all turned about the origin. The nth scores 0.6 + n / 10."""
    x1, y1, x2, y2 = np.reshape(boxes, (-1, 4)).T
    turn = np.exp(1j * np.radians(degrees))
    centres = (x1 + x2 + 1j * (y1 + y2)) / 2
    scores = 0.6 + np.arange(len(x1)) / 10
    return rectangles(centres * turn, (x2 - x1) * turn, y2 - y1, scores)


@pytest.mark.parametrize("degrees", [0, 30, 90, 170])
def test_a_short_piece_links_two_long_ones(degrees):
    line = joined(pieces([0, 0, 50, 10], [55, 0, 75, 10], [80, 0, 110, 10], degrees=degrees), 0.8)
    assert line.polygons == pytest.approx(pieces([0, 0, 110, 10], degrees=degrees).polygons)
    assert line.scores == pytest.approx([0.5 * 0.6 + 0.2 * 0.7 + 0.3 * 0.8])


@pytest.mark.parametrize(
    "other",
    [[62, 0, 92, 10], [0, 11, 30, 21], [52, 4, 82, 14], [52, -4, 82, 14], [52, 3, 82, 7]],
    ids=["next column", "next row", "raised", "thicker", "thinner"],
)
def test_other_text_stays_apart(other):
    apart = pieces([0, 0, 50, 10], other)
    assert joined(apart, 0.8).polygons == pytest.approx(apart.polygons)


def test_no_pieces_make_no_line():
    assert joined(pieces(), 0.8).polygons.shape == (0, 4, 2)


def test_an_upright_line_starts_at_its_top_left():
    [corners] = pieces([0, 0, 50, 10], degrees=90).polygons
    assert corners == pytest.approx(np.array([[-10, 0], [0, 0], [0, 50], [-10, 50]]))
