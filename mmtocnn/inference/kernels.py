"""From a network's maps to rotated rectangles.

The network marks each text's kernel, which is its rectangle shrunk so that neighbours do not
touch, and says there how thick the text is: the length of its short side.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.structures import FoundText

LEVELS = ("word", "line")
"""The classes of a text model, in the order of its maps. A map of fine print follows them."""

SHRINK = 0.3
"""How far each side of a kernel lies inside its rectangle, as a share of the thickness."""

UNIT = 16.0
"""A map of thickness holds the logarithm of the thickness over this many pixels."""

_MIN_CELLS = 2
_MIN_ELONGATION = 1.6  # A rounder kernel has no direction to speak of, and is taken as level.
# So is one within these radians that rises by less than this much of its thickness: a word's
# ascenders and descenders tip its kernel that far.
_LEVEL_ANGLE, _LEVEL_RISE = 0.12, 0.2


def rectangles(centres: NDArray, along: NDArray, across: NDArray, scores: NDArray) -> FoundText:
    """From centres and one side as x + iy, and the length of the other side."""
    rows = np.column_stack([centres.real, centres.imag, abs(along), across, np.angle(along)])
    return FoundText(corners_of(rows), scores)


def long_sides(found: FoundText) -> NDArray[np.complex128]:
    """(N,) each rectangle's long side, as x + iy."""
    top, side = (np.diff(found.polygons[:, :3], axis=1) @ [1, 1j]).T
    return np.where(abs(top) >= abs(side), top, side)


def heights(found: FoundText) -> NDArray[np.float64]:
    """(N,) the length of each rectangle's short side."""
    return np.linalg.norm(np.diff(found.polygons[:, :3], axis=1), axis=2).min(axis=1)


def decode(logits: NDArray[np.floating], thickness: NDArray[np.floating], cell: int) -> FoundText:
    """One rectangle for each connected kernel of two (H, W) maps with ``cell`` pixels a cell."""
    regions, _ = ndimage.label(logits > 0)
    cells = np.flatnonzero(regions)
    owners = regions.ravel()[cells]
    solid = np.bincount(owners)[owners] >= _MIN_CELLS
    if not solid.any():
        return FoundText()
    cells = cells[solid][np.argsort(owners[solid], kind="stable")]
    _, starts, counts = np.unique(regions.ravel()[cells], return_index=True, return_counts=True)

    def mean(values: NDArray) -> NDArray[np.float64]:
        return np.add.reduceat(values, starts, dtype=np.float64) / counts

    rows, columns = np.divmod(cells, logits.shape[1])
    points = (columns + 0.5 + 1j * (rows + 0.5)) * cell  # Complex, so that a product turns them.
    centres = mean(points.real) + 1j * mean(points.imag)
    offsets = points - centres.repeat(counts)
    squares = offsets**2
    moment, spread = mean(squares.real) + 1j * mean(squares.imag), mean(abs(squares))
    elongated = spread + abs(moment) > _MIN_ELONGATION**2 * (spread - abs(moment))
    stated = UNIT * np.exp(mean(thickness[rows, columns]).clip(max=5))
    angles, length = np.angle(moment) / 2, np.sqrt(6 * (spread + abs(moment)))
    tilted = (abs(angles) > _LEVEL_ANGLE) | (abs(angles) * length > _LEVEL_RISE * stated)
    directions = np.exp(1j * np.where(elongated & tilted, angles, 0))

    level = offsets / directions.repeat(counts)
    first, last = np.minimum.reduceat(level.real, starts), np.maximum.reduceat(level.real, starts)
    # Across, a kernel's ragged edge would overstate it, so its variance is the measure.
    measured = np.sqrt(12 * mean(level.imag**2) + cell**2) + 2 * SHRINK * stated
    return rectangles(
        centres + directions * (first + last) / 2,
        directions * (last - first + cell + 2 * SHRINK * stated),
        (measured + stated) / 2,
        mean(1 / (1 + np.exp(-logits[rows, columns]))),
    )
