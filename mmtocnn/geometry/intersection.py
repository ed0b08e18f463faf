"""Which shapes overlap, and by how much, without ever forming a matrix of all pairs."""

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.geometry.shapes import Shapes, signed_areas

_PAIRS_AT_ONCE = 1024  # keeps the temporary arrays inside the processor's cache


def shared_areas(
    first: Shapes, second: Shapes
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """The pairs that ``overlapping_boxes`` gives, and the (P,) areas that their polygons share."""
    rows, columns = overlapping_boxes(first.boxes, first.images, second.boxes, second.images)
    return rows, columns, shape_intersections(first, rows, second, columns)


def overlapping_boxes(
    first: NDArray[np.float64],
    first_images: NDArray[np.intp],
    second: NDArray[np.float64],
    second_images: NDArray[np.intp],
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The pairs of upright boxes that share an image and some area.

    Returns:
        (P,) indices into ``first`` and (P,) into ``second``, sorted by the one, then the other.
    """
    if not len(first) or not len(second):
        return np.empty(0, dtype=np.intp), np.empty(0, dtype=np.intp)
    # Laid side by side, all the images fit into one spatial index.
    pitch = 2 * max(np.abs(first).max(), np.abs(second).max()) + 1
    shift = np.array([pitch, 0, pitch, 0])
    tree = shapely.STRtree(_diagonals(second + second_images[:, None] * shift))
    rows, columns = tree.query(_diagonals(first + first_images[:, None] * shift))
    shared = box_intersections(first[rows], second[columns]) > 0
    shared &= first_images[rows] == second_images[columns]
    return np.divmod(np.sort(rows[shared] * len(second) + columns[shared]), len(second))


def box_intersections(
    first: NDArray[np.float64], second: NDArray[np.float64]
) -> NDArray[np.float64]:
    """(P,) areas shared by two (P, 4) arrays of x1, y1, x2, y2, row by row."""
    sides = np.minimum(first[:, 2:], second[:, 2:]) - np.maximum(first[:, :2], second[:, :2])
    return sides[:, 0].clip(min=0) * sides[:, 1].clip(min=0)


def box_areas(boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """(N,) areas of (N, 4) x1, y1, x2, y2."""
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def shape_intersections(
    first: Shapes, rows: NDArray[np.intp], second: Shapes, columns: NDArray[np.intp]
) -> NDArray[np.float64]:
    """(P,) areas shared by the shapes ``rows`` of ``first`` and ``columns`` of ``second``."""
    areas = np.empty(len(rows))
    both_quads = first.is_quad[rows] & second.is_quad[columns]
    quick = np.flatnonzero(both_quads)
    for start in range(0, len(quick), _PAIRS_AT_ONCE):
        part = quick[start : start + _PAIRS_AT_ONCE]
        areas[part] = _polygon_intersections(first.quads[rows[part]], second.quads[columns[part]])
    rest = ~both_quads
    areas[rest] = shapely.area(
        shapely.intersection(first.geometries(rows[rest]), second.geometries(columns[rest]))
    )
    return areas


def _diagonals(boxes: NDArray[np.float64]) -> NDArray[np.object_]:
    """The cheapest geometries to build that have these bounds."""
    return shapely.linestrings(boxes.reshape(-1, 2, 2))


def _polygon_intersections(
    first: NDArray[np.float64], second: NDArray[np.float64]
) -> NDArray[np.float64]:
    """(P,) areas shared by two (P, K, 2) arrays of polygons that do not cross themselves.

    A vertical line cuts a polygon in intervals, and two intervals [a, b] and [c, d] share
    (|a - d| + |b - c| - |a - c| - |b - d|) / 2. So the shared area is a signed sum, over all pairs
    of sides, of the area between the two. Concave shapes and common sides need no special case.
    """
    first_x, first_y, first_end, first_slope = (part[:, None] for part in _sides(first))
    second_x, second_y, second_end, second_slope = (part[None] for part in _sides(second))
    left = np.maximum(np.minimum(first_x, first_end), np.minimum(second_x, second_end))
    right = np.minimum(np.maximum(first_x, first_end), np.maximum(second_x, second_end))
    gap_left, gap_right = (
        first_y + (x - first_x) * first_slope - second_y - (x - second_x) * second_slope
        for x in (left, right)
    )
    # Sides that cross enclose two triangles instead of a trapezium.
    heights = np.abs(gap_left) + np.abs(gap_right)
    heights += 2 * np.minimum(gap_left * gap_right, 0) / np.maximum(heights, 1e-100)
    signs = np.sign(first_end - first_x) * np.sign(second_end - second_x)
    total = (signs * (right - left).clip(min=0) * heights).sum(axis=(0, 1)) / 4
    return (-total * np.sign(signed_areas(first) * signed_areas(second))).clip(min=0)


def _sides(polygons: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    """Each side's first x, first y, last x and slope, as (K, P) arrays."""
    x, y = np.ascontiguousarray(polygons.transpose(2, 1, 0))
    end = np.roll(x, -1, axis=0)
    upright = np.abs(end - x) < 1e-12
    return x, y, end, (np.roll(y, -1, axis=0) - y) / np.where(upright, np.inf, end - x)
