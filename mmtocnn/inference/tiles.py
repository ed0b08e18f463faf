"""Running a network on a picture of any size in bounded memory.

The tiles' maps are joined before any box is made, so a seam neither doubles nor cuts a text.
"""

from collections.abc import Callable, Iterator
from math import ceil

import numpy as np
from numpy.typing import NDArray

from mmtocnn.images import MEAN_RGB

Network = Callable[[NDArray[np.uint8]], NDArray[np.float32]]
"""Takes (H, W, 3) RGB, both multiples of ``PAD``, to (maps, 2, H / CELL, W / CELL)."""

CELL = 2
PAD = 32
_COARSEST_STRIDE = 64
_MARGIN = 2 * _COARSEST_STRIDE
_TILE_SIDE = 1024
_WHOLE_UP_TO = 1_400_000


def run_tiled(network: Network, image: NDArray[np.uint8]) -> NDArray:
    """The maps of an (H, W, 3) picture: (maps, 2, H / CELL, W / CELL), rounded up."""
    height, width = image.shape[:2]
    if max(height, PAD) * max(width, PAD) <= _WHOLE_UP_TO:
        return _run_padded(network, image)
    maps = np.empty((3, 2, ceil(height / CELL), ceil(width / CELL)), dtype=np.float32)
    for rows, kept_rows, target_rows in _spans(height):
        for columns, kept_columns, target_columns in _spans(width):
            tile = _run_padded(network, image[rows, columns])
            maps[..., target_rows, target_columns] = tile[..., kept_rows, kept_columns]
    return maps


def _spans(length: int) -> Iterator[tuple[slice, slice, slice]]:
    """Along one axis, each tile's pixels, those of its cells that are kept, and where they go."""
    count = max(1, ceil((length - 2 * _MARGIN) / (_TILE_SIDE - 2 * _MARGIN)))
    step = ceil(length / count / _COARSEST_STRIDE) * _COARSEST_STRIDE
    for start in range(0, length, step):
        first = max(0, start - _MARGIN)
        kept = slice((start - first) // CELL, (start - first + step) // CELL)
        yield (
            slice(first, start + step + _MARGIN),
            kept,
            slice(start // CELL, (start + step) // CELL),
        )


def _run_padded(network: Network, image: NDArray[np.uint8]) -> NDArray:
    height, width = image.shape[:2]
    padded = np.empty((height + -height % PAD, width + -width % PAD, 3), dtype=np.uint8)
    padded[:height, :width] = image
    padded[height:] = padded[:, width:] = MEAN_RGB
    return network(padded)[..., : ceil(height / CELL), : ceil(width / CELL)]
