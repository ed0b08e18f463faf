"""The polygons of a whole data set in flat arrays, repaired and ready to be overlapped."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Shapes:
    """N polygons. Nearly all text has four corners, so only the rest is handed to Shapely.

    Attributes:
        images: (N,) the index of each polygon's image, ascending.
        quads: (N, 4, 2) corners, meaningless where ``is_quad`` is false.
        is_quad: (N,) true for a polygon of at most four corners.
        others: (N,) Shapely geometries where ``is_quad`` is false, else None.
        boxes: (N, 4) x1, y1, x2, y2.
        areas: (N,)
        repaired: (N,) true for a polygon that crossed itself.
    """

    images: NDArray[np.intp]
    quads: NDArray[np.float64]
    is_quad: NDArray[np.bool_]
    others: NDArray[np.object_]
    boxes: NDArray[np.float64]
    areas: NDArray[np.float64]
    repaired: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.images)

    def geometries(self, indices: NDArray[np.intp] | None = None) -> NDArray[np.object_]:
        """The chosen polygons, or all, as Shapely geometries."""
        indices = np.arange(len(self)) if indices is None else indices
        found = self.others[indices]
        is_quad = self.is_quad[indices]
        found[is_quad] = shapely.make_valid(shapely.polygons(self.quads[indices[is_quad]]))
        return found


def gather_shapes(polygons_by_image: Sequence[NDArray[np.float64]]) -> Shapes:
    """Join one (N, K, 2) array per image, where N and K differ from image to image."""
    counts = [len(polygons) for polygons in polygons_by_image]
    filled = [polygons for polygons in polygons_by_image if len(polygons)]
    corners = np.concatenate([np.empty((0, 4, 2)), *(polygons[:, :4] for polygons in filled)])
    quads, repaired = untangle(corners)
    by_corner = quads.swapaxes(0, 1).copy()  # NumPy is slow to reduce over a short inner axis
    boxes = np.concatenate([by_corner.min(axis=0), by_corner.max(axis=0)], axis=1)
    areas = np.abs(signed_areas(quads))
    is_quad = np.ones(len(quads), dtype=bool)
    others = np.full(len(quads), None, dtype=object)

    start = 0
    for polygons in filled:
        if polygons.shape[1] > 4:
            longer = np.flatnonzero(beyond_four_corners(polygons))
            outlines = shapely.polygons(polygons[longer])
            rows = start + longer
            is_quad[rows] = False
            repaired[rows] = ~shapely.is_valid(outlines)
            others[rows] = shapely.make_valid(outlines)
            boxes[rows] = shapely.bounds(outlines)
            areas[rows] = shapely.area(others[rows])
        start += len(polygons)
    images = np.repeat(np.arange(len(counts)), counts)
    return Shapes(images, quads, is_quad, others, boxes, areas, repaired)


def beyond_four_corners(polygons: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(N,) true for each of (N, K, 2) polygons that is more than a padded quadrilateral."""
    return np.asarray((polygons[:, 4:] != polygons[:, 3:4]).any(axis=(1, 2)))


def signed_areas(polygons: NDArray[np.float64]) -> NDArray[np.float64]:
    """(N,) areas of (N, K, 2) polygons, positive for corners that run clockwise on the screen."""
    spokes = polygons[:, 1:] - polygons[:, :1]
    return _cross(spokes[:, :-1], spokes[:, 1:]).sum(axis=1) / 2


def untangle(quads: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Reorder the corners of those (N, 4, 2) quadrilaterals whose sides cross.

    Returns:
        The quadrilaterals, and (N,) true for each that was changed.
    """
    sides = np.roll(quads, -1, axis=1) - quads
    turns = np.sign(_cross(np.roll(sides, 1, axis=1), sides))
    # A bow tie turns left at two neighbouring corners and right at the other two.
    crossed = (turns[:, 0] * turns[:, 2] < 0) & (turns[:, 1] * turns[:, 3] < 0)
    first_side_crosses = turns[crossed, 0] != turns[crossed, 1]
    order = np.where(first_side_crosses[:, None], [0, 2, 1, 3], [0, 1, 3, 2])
    untangled = quads.copy()
    untangled[crossed] = np.take_along_axis(quads[crossed], order[:, :, None], axis=1)
    return untangled, crossed


def _cross(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
