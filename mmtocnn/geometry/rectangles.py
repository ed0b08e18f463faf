"""Rotated rectangles, each a row of centre x, centre y, width, height and angle."""

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.geometry.shapes import beyond_four_corners

BOX_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3]]
"""``boxes[:, BOX_CORNERS]`` turns (N, 4) x1, y1, x2, y2 into (N, 4, 2) corners, clockwise."""


def smallest_rectangles(polygons: NDArray) -> NDArray[np.float64]:
    """(N, 5) the smallest rectangle around each of (N, K, 2) polygons or N Shapely geometries.

    As in MSRA-TD500's labels, the width is the side nearer to level, so the angle is within
    pi/4 of 0: radians, clockwise on the screen. A shape without area gets no size.
    """
    shapes = polygons if polygons.dtype == object else shapely.linestrings(polygons)
    boxes, rectangles = shapely.bounds(shapes), np.zeros((len(shapes), 5))
    rectangles[:, :2] = (boxes[:, :2] + boxes[:, 2:]) / 2
    envelopes = shapely.oriented_envelope(shapes)
    whole = shapely.get_num_coordinates(envelopes) == 5
    corners = shapely.get_coordinates(envelopes[whole]).reshape(-1, 5, 2)
    sides = np.diff(corners[:, :3], axis=1)
    angles = np.arctan2(sides[:, 0, 1], sides[:, 0, 0])
    centres = corners[:, :4].mean(axis=1)
    rectangles[whole] = np.column_stack([centres, np.linalg.norm(sides, axis=2), angles])
    return align_rectangles(rectangles, np.zeros(len(rectangles)))


def corners_of(rectangles: NDArray[np.float64]) -> NDArray[np.float64]:
    """(N, 4, 2) x, y of (N, 5) rectangles, clockwise from the top left."""
    level = align_rectangles(rectangles, np.zeros(len(rectangles)))
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    offsets = (level[:, None, 2:4] / 2 * signs) @ [1, 1j] * np.exp(1j * level[:, 4:])
    return np.stack([offsets.real, offsets.imag], axis=2) + level[:, None, :2]


def unrotated_boxes(rectangles: NDArray[np.float64]) -> NDArray[np.float64]:
    """(N, 4) x1, y1, x2, y2 of (N, 5) rectangles turned level about their centres."""
    centres, halves = rectangles[:, :2], rectangles[:, 2:4] / 2
    return np.concatenate([centres - halves, centres + halves], axis=1)


def align_rectangles(
    rectangles: NDArray[np.float64], angles: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The same (N, 5) rectangles, each with its side nearest to a given angle as the width."""
    quarter_turns = np.round((rectangles[:, 4] - angles) / (np.pi / 2))
    aligned = np.where(quarter_turns[:, None] % 2 == 1, rectangles[:, [0, 1, 3, 2, 4]], rectangles)
    aligned[:, 4] -= quarter_turns * np.pi / 2
    return aligned


def as_quads(polygons: NDArray[np.float64]) -> NDArray[np.float64]:
    """(N, 4, 2) of (N, K, 2): a quadrilateral as it is, and else its smallest rectangle."""
    quads, longer = polygons[:, :4].copy(), beyond_four_corners(polygons)
    quads[longer] = corners_of(smallest_rectangles(polygons[longer]))
    return quads
