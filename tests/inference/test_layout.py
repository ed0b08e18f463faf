"""Tiles, reading order and crops, with no model."""

import numpy as np
import pytest
from scipy import ndimage

from mmtocnn import FoundText
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.inference.reading_order import in_reading_order
from mmtocnn.inference.tiles import run_tiled


@pytest.mark.parametrize("size", [(33, 71), (1501, 1203), (3000, 500), (2, 60_000)])
def test_tiles_join_into_the_map_of_the_whole(size):
    seen = []

    def network(image, corner=None):
        seen.append(image.shape[0] * image.shape[1])
        spread = ndimage.maximum_filter(image[::2, ::2, 0] == 255, 101, mode="constant")
        return [np.tile(spread, (3, 2, 1, 1)), spread[::8, ::8]]

    image = np.zeros((*size, 3), np.uint8)
    image[np.random.default_rng(0).random(size) < 1e-4] = image[0, 0] = 255
    maps = run_tiled(network, image)
    assert max(seen) <= 1_400_000
    assert [np.array_equal(*pair) for pair in zip(maps, network(image), strict=True)] == [True] * 2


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


@pytest.mark.parametrize("skew", [0, 0.1, 0.8, np.pi / 2, np.pi, -2])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_reading_order(layout, skew):
    turn = [[np.cos(skew), np.sin(skew)], [-np.sin(skew), np.cos(skew)]]
    polygons = corners_of(np.array(LAYOUTS[layout], dtype=float)) @ turn
    shuffle = np.random.default_rng(0).permutation(len(polygons))
    assert np.array_equal(
        in_reading_order(FoundText(polygons[shuffle], shuffle)).polygons, polygons
    )


def test_the_crop_of_a_level_box_is_its_pixels():
    image = np.random.default_rng(0).integers(256, size=(40, 30, 3), dtype=np.uint8)
    found = FoundText(np.array([[[5, 4], [15, 4], [15, 34], [5, 34]]], dtype=float), np.ones(1))
    assert np.array_equal(found.crops(image, margin=0)[0], image[4:34, 5:15])
    assert np.array_equal(
        found.crops(image, turn_tall=True, margin=0)[0], np.rot90(image[4:34, 5:15])
    )


def test_a_crop_has_a_margin_that_ends_at_the_edge_of_the_picture():
    image = np.random.default_rng(0).integers(256, size=(40, 60, 3), dtype=np.uint8)
    found = FoundText(np.array([[[1, 10], [41, 10], [41, 30], [1, 30]]], dtype=float), np.ones(1))
    assert np.array_equal(found.crops(image, margin=0.2)[0], image[6:34, :45])


def test_columns_of_characters_are_read_from_the_right():
    columns = corners_of(np.array([[x, 100, 10, 200, 0] for x in (20, 50, 35)], dtype=float))
    assert in_reading_order(FoundText(columns, np.arange(3))).scores.tolist() == [1, 2, 0]


def test_right_to_left_text_begins_in_the_right_column():
    polygons = corners_of(np.array(grid([220, 0], ROWS, 180), dtype=float))
    found = in_reading_order(FoundText(polygons, np.arange(len(polygons))), right_to_left=True)
    assert found.scores.tolist() == [*range(0, 14, 2), *range(1, 14, 2)]


def test_a_prediction_is_indexed_as_an_array_is():
    found = FoundText(np.arange(24.0).reshape(3, 4, 2), np.arange(3.0), texts=[*"abc"], page=2)
    assert (found[found.scores > 0].texts, found[::-1].texts) == ([*"bc"], [*"cba"])
    assert (found[2].page, found[2].boxes.tolist()) == (2, [[16, 17, 22, 23]])
    assert [part.texts for part in found] == [["a"], ["b"], ["c"]]
