"""Decoding maps that are drawn from formulas."""

import numpy as np
import pytest
from scipy import ndimage

from mmtocnn.geometry.components import regions_of
from mmtocnn.inference.kernels import decode

Y, X = np.mgrid[1:400:2, 1:400:2]
HEIGHT = 30


def decoded(kernel, direction=1):
    directions = np.where((X + Y) // 2 % 2, np.real(direction), np.imag(direction))
    return decode(np.where(kernel, 5.0, -5), np.full(X.shape, np.log(HEIGHT / 16)), directions, 2)


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 1])
def test_regions_are_those_of_scipy(share):
    mask = np.random.default_rng(0).random((60, 47)) < share
    cells, counts = regions_of(mask)
    expected, count = ndimage.label(mask)
    assert sorted(cells) == np.flatnonzero(mask).tolist()
    assert expected.flat[cells].tolist() == np.arange(1, count + 1).repeat(counts).tolist()


@pytest.mark.parametrize("degrees", [0, 30, 90, 135, 180, 270])
def test_a_polygon_begins_at_the_top_left_of_its_text(degrees):
    direction = np.exp(1j * np.radians(degrees))
    level = (X - 200 + 1j * (Y - 200)) / direction
    found = decoded((abs(level.real) < 91) & (abs(level.imag) < 6), direction)
    expected = 200 + 200j + np.array([-100 - 15j, 100 - 15j, 100 + 15j, -100 + 15j]) * direction
    assert found.polygons[0] @ [1, 1j] == pytest.approx(expected, abs=2)
    assert not found.curved[0]


def test_a_model_that_gives_no_direction_finds_upright_text():
    [polygon] = decoded((abs(X - 200) < 6) & (abs(Y - 200) < 91), direction=0).polygons
    assert polygon[0] == pytest.approx([185, 100], abs=2)


@pytest.mark.parametrize("span", [60, 180, 290])
def test_an_arch_is_outlined_and_cropped_straight(span):
    spokes = (X - 200 + 1j * (Y - 200)) * 1j
    found = decoded((abs(abs(spokes) - 150) < 6) & (abs(np.angle(spokes, deg=True)) < span / 2))
    top, bottom = np.linalg.norm(found.outlines[0] - 200, axis=1).reshape(2, -1)
    assert top == pytest.approx(165, abs=3)
    assert bottom == pytest.approx(135, abs=3)
    assert found.outlines[0, 0, 0] < 200
    radii = np.hypot(*np.mgrid[-199.5:200, -199.5:200])
    [crop] = found.crops(np.uint8(255) * (abs(radii - 150) < 13), margin=0)
    assert crop.shape[1] == pytest.approx(np.radians(span) * 150 + 18, rel=0.05)
    assert crop[10:17].min() > 200


def test_a_wave_is_outlined():
    found = decoded((abs(Y - 200 - 20 * np.sin((X - 200) / 50)) < 6) & (abs(X - 200) < 130))
    top, bottom = found.outlines[0].reshape(2, -1, 2)
    x, y = ((top + bottom[::-1]) / 2).T
    assert y == pytest.approx(200 + 20 * np.sin((x - 200) / 50), abs=5)
