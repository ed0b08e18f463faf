"""Covering boxes of small text with a few regions, each worth one forward pass."""

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.geometry.components import bounds_of, groups_of

_CONTEXT = 24  # Around a box, in pixels of the pass that is to come.
_CALL_PIXELS = 40_000  # Starting a pass costs as much as this many pixels.
_WORTH = 1.3  # One region around all may cost this much more, as it also finds what was missed.
_QUANTILE = 0.7


def regions_around(
    boxes: NDArray, scales: NDArray, within: NDArray, scale: float
) -> list[tuple[NDArray, float]]:
    """Regions that do not overlap, each with the scale that most of its boxes ask for.

    Args:
        boxes: (N, 4) x1, y1, x2, y2.
        scales: (N,) the scale that each asks for.
        within: the box that no region leaves.
        scale: of the pass that found the boxes.
    """
    if not len(boxes):
        return []
    margins = (_CONTEXT / scales + 8 / scale)[:, None] * [-1, -1, 1, 1]
    regions = (boxes + margins).round().clip(np.tile(within[:2], 2), np.tile(within[2:], 2))
    lengths, owners = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) + 1e-3, np.arange(len(boxes))
    while True:
        shapes = shapely.box(*regions.T)
        groups = groups_of(shapely.STRtree(shapes).query(shapes), len(regions))
        if groups.max() + 1 == len(regions):
            break
        regions, owners = bounds_of(regions, groups), groups[owners]

    def scale_of(chosen: NDArray | slice) -> float:
        weights = lengths[chosen]
        return float(np.quantile(scales[chosen], _QUANTILE, method="inverted_cdf", weights=weights))

    apart = [(region, scale_of(owners == n)) for n, region in enumerate(regions)]
    together = [(bounds_of(regions, np.zeros(len(regions), int))[0], scale_of(slice(None)))]
    return together if cost_of(together) < _WORTH * cost_of(apart) else apart


def cost_of(regions: list[tuple[NDArray, float]]) -> float:
    """What it takes to run regions at their scales, in pixels."""
    return sum(np.prod(box[2:] - box[:2]) * scale**2 + _CALL_PIXELS for box, scale in regions)
