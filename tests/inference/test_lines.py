"""Putting words and pieces together as lines, with no model."""

import numpy as np
import pytest

from mmtocnn import FoundText
from mmtocnn.inference.lines import assemble


def shapes(*boxes, degrees=0):
    """Boxes as x1, y1, x2, y2, all turned about the origin. The nth scores 0.6 + n / 10."""
    x1, y1, x2, y2 = np.reshape(boxes, (-1, 4)).T
    corners = np.stack([x1 + 1j * y1, x2 + 1j * y1, x2 + 1j * y2, x1 + 1j * y2], axis=1)
    corners = corners * np.exp(1j * np.radians(degrees))
    return FoundText(np.stack([corners.real, corners.imag], axis=2), 0.6 + np.arange(len(x1)) / 10)


@pytest.mark.parametrize("degrees", [0, 30, 90, 170])
def test_a_short_piece_links_two_long_ones(degrees):
    pieces = shapes([0, 0, 50, 10], [54, 0, 74, 10], [78, 0, 108, 10], degrees=degrees)
    _, line = assemble(shapes(), pieces)
    assert line.polygons == pytest.approx(shapes([0, 0, 108, 10], degrees=degrees).polygons)
    assert line.scores == pytest.approx([0.5 * 0.6 + 0.2 * 0.7 + 0.3 * 0.8])


@pytest.mark.parametrize(
    "other",
    [[62, 0, 92, 10], [0, 11, 30, 21], [52, 5, 82, 15], [52, -5, 82, 15], [52, 3, 82, 7]],
    ids=["next column", "next row", "lowered", "higher", "lower"],
)
def test_other_text_stays_apart(other):
    apart = shapes([0, 0, 50, 10], other)
    assert assemble(shapes(), apart)[1].polygons == pytest.approx(apart.polygons)


def test_nothing_makes_no_line():
    assert [len(found) for found in assemble(shapes(), shapes())] == [0, 0]


def test_a_word_outside_every_line_extends_one_or_becomes_one():
    words = shapes([0, 0, 20, 10], [25, 0, 50, 10], [54, 0, 70, 10], [0, 40, 30, 50])
    words, lines = assemble(words, shapes([0, 0, 50, 10]))
    assert lines.boxes == pytest.approx(np.array([[0, 0, 70, 10], [0, 40, 30, 50]]))
    assert words.lines.tolist() == [0, 0, 0, 1]
    assert (lines.scores[words.lines] >= words.scores).all()  # So no threshold strands a word.


def test_columns_of_characters_join_downwards_and_not_sideways():
    _, lines = assemble(shapes(), shapes([0, 0, 10, 40], [0, 44, 10, 80], [13, 0, 23, 40]))
    assert lines.boxes == pytest.approx(np.array([[0, 0, 10, 80], [13, 0, 23, 40]]))


def test_words_along_an_arch_make_a_curved_line():
    words = [shapes([-20, -105, 20, -95], degrees=degrees) for degrees in (0, 25, -25)]
    _, line = assemble(FoundText.concatenate(words), shapes())
    assert line.curved.tolist() == [True]
    radii = np.linalg.norm(line.outlines[0], axis=1).reshape(2, -1)
    assert radii.mean(axis=1) == pytest.approx([105, 95], abs=1.5)
    assert np.ptp(radii, axis=1).max() < 4
