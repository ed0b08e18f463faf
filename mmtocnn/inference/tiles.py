"""Running a network on a picture of any size in bounded memory.

The tiles' maps are joined before any box is made, so a seam neither doubles nor cuts a text.
"""

from collections.abc import Callable, Iterator
from itertools import product
from math import ceil

import numpy as np
from numpy.typing import NDArray

from mmtocnn.images import MEAN_RGB

Network = Callable[[NDArray[np.uint8], tuple[int, int]], list[NDArray[np.float32]]]
"""Takes a padded (H, W, 3) RGB tile, and the x and y of its corner, to maps of (..., h, w)."""

CELL = 2
PAD = 32
_COARSEST_STRIDE = 64
_MARGIN = 2 * _COARSEST_STRIDE
_TILE_SIDE = 1024
_WHOLE_UP_TO = 1_400_000


def run_tiled(network: Network, image: NDArray[np.uint8]) -> list[NDArray]:
    """The maps of an (H, W, 3) picture, each at its own stride, with their sides rounded up."""
    height, width = image.shape[:2]
    is_small = max(height, PAD) * max(width, PAD) <= _WHOLE_UP_TO
    wholes: list[NDArray] = []
    for rows, columns in product(_spans(height, is_small), _spans(width, is_small)):
        (top, y1, y2, bottom), (left, x1, x2, right) = rows, columns
        tile = padded(image[top:bottom, left:right])
        for index, maps in enumerate(network(tile, (left, top))):
            stride = len(tile) // maps.shape[-2]
            kept = maps[
                ..., _cells(y1 - top, y2 - top, stride), _cells(x1 - left, x2 - left, stride)
            ]
            if index == len(wholes):
                shape = *maps.shape[:-2], ceil(height / stride), ceil(width / stride)
                wholes.append(kept if is_small else np.empty(shape, np.float32))
            if not is_small:
                wholes[index][..., _cells(y1, y2, stride), _cells(x1, x2, stride)] = kept
    return wholes


def padded(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A copy whose sides are multiples of ``PAD``."""
    height, width = image.shape[:2]
    copy = np.empty((height + -height % PAD, width + -width % PAD, 3), dtype=np.uint8)
    copy[:height, :width] = image
    copy[height:] = copy[:, width:] = MEAN_RGB
    return copy


def _spans(length: int, is_whole: bool) -> Iterator[tuple[int, int, int, int]]:
    """Along one axis, where each tile starts, its kept part starts and ends, and it ends."""
    count = 1 if is_whole else max(1, ceil((length - 2 * _MARGIN) / (_TILE_SIDE - 2 * _MARGIN)))
    step = ceil(length / count / _COARSEST_STRIDE) * _COARSEST_STRIDE
    for start in range(0, length, step):
        yield max(0, start - _MARGIN), start, min(start + step, length), start + step + _MARGIN


def _cells(start: int, end: int, stride: int) -> slice:
    return slice(start // stride, ceil(end / stride))
