"""Outlines of text: points along its top from the left, and as many back along its bottom."""

import numpy as np
from numpy.typing import NDArray

SIDE_POINTS = 11
"""How many points a predicted outline has along its top, and along its bottom."""

_STEPS = np.linspace(0, 1, SIDE_POINTS)
_FROM_CORNERS = np.kron(np.eye(2), np.column_stack([1 - _STEPS, _STEPS]))


def as_complex(points: NDArray) -> NDArray[np.complex128]:
    """(..., 2) x, y as x + iy, which a product turns."""
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: NDArray) -> NDArray[np.float64]:
    """The reverse of ``as_complex``."""
    return np.stack([numbers.real, numbers.imag], axis=-1)


def sides_of(outlines: NDArray) -> tuple[NDArray, NDArray]:
    """The (..., K / 2, 2) tops and bottoms of (..., K, 2) outlines, both from the left."""
    half = outlines.shape[-2] // 2
    return outlines[..., :half, :], outlines[..., : half - 1 : -1, :]


def from_sides(tops: NDArray, bottoms: NDArray) -> NDArray[np.float64]:
    """The reverse of ``sides_of``."""
    return np.concatenate([tops, bottoms[..., ::-1, :]], axis=-2)


def outlines_of_quads(quads: NDArray) -> NDArray[np.float64]:
    """(N, 4, 2) quadrilaterals as outlines, with evenly spaced points."""
    return _FROM_CORNERS @ quads


def quads_of(
    centres: NDArray, axes: NDArray, lengths: NDArray, widths: NDArray, directions: NDArray
) -> NDArray[np.float64]:
    """(N, 4, 2) rectangles, clockwise from the corner whose side runs nearest to a direction.

    Centres, unit vectors along the lengths, and directions are x + iy.
    """
    turns = np.round(np.angle(directions / axes) / (np.pi / 2)).astype(int)
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])[(turns[:, None] + range(4)) % 4] / 2
    offsets = corners.real * lengths[:, None] + 1j * corners.imag * widths[:, None]
    return as_points(centres[:, None] + axes[:, None] * offsets)


def quads_around(outlines: NDArray) -> NDArray[np.float64]:
    """(N, 4, 2) the rectangles around outlines, along the line from their left to their right."""
    tops, bottoms = map(as_complex, sides_of(outlines))
    axes = np.exp(1j * np.angle((tops + bottoms)[:, -1] - (tops + bottoms)[:, 0]))
    level = as_points(as_complex(outlines) / axes[:, None])
    low, high = level.min(axis=1), level.max(axis=1)
    lengths, widths = (high - low).T
    return quads_of(as_complex(low + high) / 2 * axes, axes, lengths, widths, axes)


def extents_of(outlines: NDArray) -> tuple[NDArray, NDArray]:
    """(N,) the outlines' lengths from left to right, and their mean heights."""
    tops, bottoms = map(as_complex, sides_of(outlines))
    steps, heights = np.abs(np.diff(tops + bottoms)), np.abs(bottoms - tops)
    return steps.sum(axis=1) / 2, heights.mean(axis=1)


def padded(outlines: NDArray, margin: float) -> NDArray[np.float64]:
    """(N, K, 2) outlines, grown on every side by ``margin`` times their shorter extent."""
    tops, bottoms = sides_of(outlines)
    down, along = bottoms - tops, np.gradient((tops + bottoms) / 2, axis=1)
    heights, steps = (np.linalg.norm(v, axis=2, keepdims=True).clip(1e-9) for v in (down, along))
    lengths = steps.mean(axis=1, keepdims=True) * (tops.shape[1] - 1)
    reach = margin * np.minimum(heights.mean(axis=1, keepdims=True), lengths)
    outwards = along / steps * np.linspace(-1, 1, tops.shape[1])[:, None] * reach
    down = down / heights * reach
    return from_sides(tops + outwards - down, bottoms + outwards + down)


def resampled(points: NDArray, count: int = SIDE_POINTS) -> NDArray[np.float64]:
    """(count, 2) evenly spaced points along a path of (M, 2) points."""
    travelled = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    stops = np.linspace(0, travelled[-1], count)
    return np.column_stack([np.interp(stops, travelled, axis) for axis in points.T])


def outline_of_polygon(corners: NDArray) -> NDArray[np.float64]:
    """The outline of a label whose (M, 2) corners begin at its top left. The last may repeat."""
    count = max(4, int((corners != corners[-1]).any(axis=1).sum()) + 1)
    top, bottom = corners[: count // 2], corners[count // 2 : count][::-1]
    return from_sides(resampled(top), resampled(bottom))
