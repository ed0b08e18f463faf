"""Regions that cover all of a picture's text, for when a miss costs more than a false alarm.

The detector chooses one scale and one level, and fits a box to each text. Here every scale and
both levels count, and a region holds every pixel that might be a kernel's.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import inf, log, sqrt

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.formats.classes import CARRIERS
from mmtocnn.geometry.components import regions_of
from mmtocnn.images import Picture
from mmtocnn.inference.kernels import LEVELS, SHRINK, UNIT
from mmtocnn.inference.scene import Networks, Scene
from mmtocnn.inference.tiles import CELL
from mmtocnn.structures import FoundText

THRESHOLD = 0.02
"""The probability from which a pixel counts as a small text's. The detector asks for 0.5."""

MARGIN = 0.2
"""What is added around a text on each side, as a share of its height."""

DOUBT = 0.02
"""The probability from which a text may be on a carrier."""

_LEAST_PIXELS, _MOST_ENLARGED = 2_000_000, 3.0
_SMALLEST_SIDE, _LOWEST_TEXT = 48, 3
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
# Large text is seldom faint in the maps, and a false alarm there hides much of the picture. So the
# low threshold holds only at the first scales, and below a height.
_FAINT_SCALES, _FAINT_HEIGHT, _LIKELY = 2, 48, 0.35
# At the last scales only tall text is new. Whatever looks small there is a paragraph or a pattern.
_FINE_SCALES, _TALL = 3, 24


def text_regions(
    networks: Networks,
    picture: Picture,
    threshold: float = THRESHOLD,
    margin: float = MARGIN,
    on: Sequence[str] = (),
) -> NDArray[np.float64]:
    """(N, 4, 2) rectangles in the picture's pixels. They overlap, and may leave the picture.

    Args:
        on: keep only the text that may be on one of these carriers.
    """
    if min(picture.size) < _LOWEST_TEXT:
        return np.zeros((0, 4, 2))
    scene, regions = Scene(networks, picture), []
    for number, size in enumerate(_pyramid(picture.size)):
        # Each is a threshold, and the least and the greatest height that it holds for.
        rules = [(max(threshold, _LIKELY), 0 if number < _FINE_SCALES else _TALL, inf)]
        if number < _FAINT_SCALES:
            rules.append((threshold, 0, _FAINT_HEIGHT))
        maps = scene.run(np.array([0, 0, *picture.size]), size)
        for (logits, log_heights), (chance, least, most) in product(maps[: len(LEVELS)], rules):
            kernels, heights = _kernel_rectangles(logits, log_heights, chance)
            kept = (least <= heights) & (heights < most)
            reach = (SHRINK + margin) * heights[kept]
            grown = shapely.oriented_envelope(
                shapely.buffer(kernels[kept], reach, join_style="mitre")
            )
            corners = shapely.get_coordinates(grown).reshape(-1, 5, 2)[:, :4]
            regions.append(corners * np.divide(picture.size, size))
    polygons = np.concatenate(regions)
    if (
        on
        and (chances := scene.carrier_chances(FoundText(polygons, polygons[:, 0, 0]))) is not None
    ):
        return polygons[chances[:, [CARRIERS.index(name) for name in on]].sum(axis=1) >= DOUBT]
    return polygons


def _pyramid(size: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Sizes from the picture's own, or a larger one if it is small, each half the last."""
    scale = min(max(1.0, sqrt(_LEAST_PIXELS / (size[0] * size[1]))), _MOST_ENLARGED)
    while True:
        yield round(size[0] * scale), round(size[1] * scale)
        scale /= 2
        if min(size) * scale < _SMALLEST_SIDE:
            return


def _kernel_rectangles(
    logits: NDArray, log_heights: NDArray, threshold: float
) -> tuple[NDArray[np.object_], NDArray[np.float64]]:
    """The rectangle around each connected kernel of two (H, W) maps, and its text's height."""
    cells, counts = regions_of(logits > log(threshold / (1 - threshold)))
    if not len(counts):
        return np.empty(0, dtype=object), np.empty(0)
    owners = np.arange(len(counts)).repeat(counts)
    rows, columns = np.divmod(cells, logits.shape[1])
    mean_logs = np.bincount(owners, log_heights[rows, columns].clip(-2, 5)) / counts
    # The first and last cells of each run in a row are enough for a convex shape.
    breaks = (np.diff(columns) != 1) | (np.diff(rows) != 0) | (np.diff(owners) != 0)
    ends = np.append(breaks, True) | np.append(True, breaks)
    corners = np.stack([columns[ends], rows[ends]], axis=1)[:, None] + _SQUARE
    paths = shapely.linestrings(corners.reshape(-1, 2) * CELL, indices=owners[ends].repeat(4))
    return shapely.oriented_envelope(paths), UNIT * np.exp(mean_logs)
