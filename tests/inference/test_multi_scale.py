"""The choice of scales, with a network that sees dark bars, within a range of heights only."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import ndimage

from mmtocnn.images import Picture
from mmtocnn.inference.multi_scale import find_text


def bars_found(size, bars):
    image, pixels = np.full((*size[::-1], 3), 255, np.uint8), []
    for x1, y1, x2, y2 in bars:
        image[y1:y2, x1:x2] = 0

    def network(image):
        pixels.append(image.size // 3)
        maps = np.zeros((3, 2, image.shape[0] // 2, image.shape[1] // 2), np.float32)
        maps[:, 0] = -9
        for rows, columns in ndimage.find_objects(ndimage.label(image[..., 2] < 100)[0]):
            height = rows.stop - rows.start
            inset = 0.3 * height * (height > 6) * np.array([1, -1])
            y, x = (
                slice(*(np.add([s.start, s.stop], inset) / 2).round().astype(int))
                for s in (rows, columns)
            )
            if height <= 6:
                maps[2, 0, y, x] = 9
            elif height < 100:
                maps[:2, 0, y, x], maps[:2, 1, y, x] = 9, np.log(height / 16)
        return [maps]

    networks = SimpleNamespace(scene_side=0, text_maps=network)
    return sorted(find_text(networks, Picture(image), "word").boxes.tolist()), sum(pixels)


def test_only_the_surroundings_of_small_text_are_enlarged():
    bars = [[100, 100, 700, 260], [2400, 1500, 2700, 1520]]
    found, pixels = bars_found((3000, 2000), bars)
    assert found[0] == pytest.approx(bars[0], abs=10)
    assert found[1:] == [pytest.approx(bars[1], abs=3)]
    assert pixels < 3000 * 2000 / 8


def test_text_that_a_region_cuts_is_found_once_and_whole():
    bars = [[100, 400, 2900, 520], [1400, 540, 1700, 560]]
    found, _ = bars_found((3000, 2000), bars)
    assert found == [pytest.approx(bar, abs=10) for bar in bars]


def test_huge_text_is_found_from_a_reduced_picture():
    [found], _ = bars_found((800, 600), [[50, 100, 750, 500]])
    assert found == pytest.approx([50, 100, 750, 500], abs=25)
