"""Tiles, reading order and crops, with no model."""

import numpy as np
import pytest
from scipy import ndimage

from mmtocnn import FoundText
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.inference.reading_order import reading_order
from mmtocnn.inference.search import _added
from mmtocnn.inference.tiles import run_tiled


@pytest.mark.parametrize("size", [(33, 71), (1501, 1203), (3000, 500), (2, 60_000)])
def test_tiles_join_into_the_map_of_the_whole(size):
    seen = []

    def network(image):
        seen.append(image.shape[0] * image.shape[1])
        spread = ndimage.maximum_filter(image[::2, ::2, 0] == 255, 101, mode="constant")
        return np.tile(spread, (3, 2, 1, 1))

    image = np.zeros((*size, 3), np.uint8)
    image[np.random.default_rng(0).random(size) < 1e-4] = image[0, 0] = 255
    maps = run_tiled(network, image, [0, 5])
    assert max(seen) <= 1_400_000
    assert np.array_equal(maps, network(image)[[0, 2], [0, 1]])


def grid(lefts, tops, width):
    """Boxes 10 high, row by row."""
    return [[left + width / 2, top + 5, width, 10, 0] for top in tops for left in lefts]


ROWS = range(40, 120, 13)
LAYOUTS = {
    "a title over two columns": grid([0], [0], 400)
    + grid([0, 60, 120], ROWS, 55)
    + grid([220, 280, 340], ROWS, 55),
    "a receipt": grid([0, 60, 300], ROWS, 55),
    "a close title, columns with a common gap, and a footer": grid([0], [27], 400)
    + grid([0, 60, 120], [*ROWS, 150, 163], 55)
    + grid([220, 280, 340], [*ROWS, 150, 163], 55)
    + grid([150], [190], 100),
    "columns and a number in the margin": grid([0, 60, 120], ROWS, 55)
    + grid([220, 280, 340], ROWS, 55)
    + grid([450], [60], 10),
    "a page in perspective": [
        [x, 14 * row + x * (row - 10) / 300, 45, 10, 0]
        for row in range(20)
        for x in range(0, 900, 50)
    ],
    "one word": grid([0], [0], 50),
}


@pytest.mark.parametrize("skew", [0, 0.1])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_reading_order(layout, skew):
    turn = [[np.cos(skew), np.sin(skew)], [-np.sin(skew), np.cos(skew)]]
    polygons = corners_of(np.array(LAYOUTS[layout], dtype=float)) @ turn
    shuffle = np.random.default_rng(0).permutation(len(polygons))
    assert shuffle[reading_order(polygons[shuffle])].tolist() == list(range(len(polygons)))


def test_the_crop_of_a_level_box_is_its_pixels():
    image = np.random.default_rng(0).integers(256, size=(40, 30, 3), dtype=np.uint8)
    found = FoundText(np.array([[[5, 4], [15, 4], [15, 34], [5, 34]]], dtype=float), np.ones(1))
    assert np.array_equal(found.crops(image)[0], image[4:34, 5:15])
    assert np.array_equal(found.crops(image, turn_tall=True)[0], np.rot90(image[4:34, 5:15]))


def test_a_closer_look_replaces_a_piece_but_does_not_double_a_whole():
    def rectangles(*rows):
        return FoundText(corners_of(np.array(rows, dtype=float)), np.arange(len(rows)) + 0.5)

    piece, line, word = [40, 20, 80, 40, 0], [450, 20, 900, 40, 0], [100, 200, 200, 50, 0]
    merged = _added(rectangles(piece, word), rectangles(line, [60, 200, 90, 50, 0]))
    assert np.array_equal(merged.polygons, rectangles(word, line).polygons)
