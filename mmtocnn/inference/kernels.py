"""From a network's maps to shapes.

The network marks each text's kernel, which is its shape shrunk so that neighbours do not touch.
There it also gives the text's height, which is the shape's shorter extent, and its direction: the
unit vector along the top of its letters. The direction's x and y alternate like the squares of a
chessboard, with x in the top left cell.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmtocnn.geometry.components import regions_of
from mmtocnn.geometry.outlines import as_points, outlines_of_quads, quads_around, quads_of
from mmtocnn.inference.curves import centre_line, outline_around
from mmtocnn.structures import FoundText

LEVELS = ("word", "line")
"""The classes of a text model, in the order of its maps. A map of small text follows them."""

SHRINK = 0.3
"""How far each side of a kernel lies inside its text's shape, as a share of the text's height."""

UNIT = 16.0
"""A map of heights holds the logarithm of the height over this many pixels."""

_MIN_CELLS = 2
_DOUBTFUL_CELLS = 3  # Added to each kernel at a score of 0.5, since specks are seldom text.
# A kernel that is rounder, or shorter in text heights, has no clear axis and takes the page's.
_MIN_ELONGATION, _MIN_LENGTH = 1.6, 0.9
# So does one within these radians of it that rises by less than this much of its height: a word's
# ascenders and descenders tip its kernel that far.
_LEVEL_ANGLE, _LEVEL_RISE = 0.12, 0.2
# A kernel is curved if its middle lies this many heights off the line between its ends.
_LEAST_BOW = 0.2
# The weights, beside a text's own direction, of all the picture's text and of being upright.
_PAGE_WEIGHT, _UPRIGHT_WEIGHT = 0.6, 0.3


def decode(logits: NDArray, heights: NDArray, directions: NDArray | None, cell: int) -> FoundText:
    """One shape for each connected kernel of (H, W) maps with ``cell`` pixels a cell."""
    cells, counts = regions_of(logits > 0)
    cells, counts = cells[(counts >= _MIN_CELLS).repeat(counts)], counts[counts >= _MIN_CELLS]
    if not len(counts):
        return FoundText()
    starts = counts.cumsum() - counts

    def mean(values: NDArray) -> NDArray:
        return np.add.reduceat(values, starts, dtype=np.result_type(values, float)) / counts

    rows, columns = np.divmod(cells, logits.shape[1])
    points = (columns + 0.5 + 1j * (rows + 0.5)) * cell  # Complex, so that a product turns them.
    centres = mean(points)
    offsets = points - centres.repeat(counts)
    moments, spreads = mean(offsets * offsets), mean((offsets * offsets.conj()).real)
    stated = UNIT * np.exp(mean(heights[rows, columns]).clip(max=5))
    axes = _axes(moments, spreads, stated)

    level = offsets * axes.conj().repeat(counts)
    along, across = level.real, level.imag
    first, last = np.minimum.reduceat(along, starts), np.maximum.reduceat(along, starts)

    def height_from(variance: Any, stated: Any) -> Any:
        # A kernel's ragged edge would overstate its extent, so its variance is the measure.
        return (np.sqrt(12 * variance + cell**2) + (1 + 2 * SHRINK) * stated) / 2

    variances, reach = mean(across * across), SHRINK * stated + cell / 2
    wanted = np.ones(len(counts), complex)
    if directions is not None:
        own = 2 * mean(directions[rows, columns] * np.where((rows + columns) & 1, 1j, 1))
        page = np.average(own, weights=last - first + cell)
        wanted = own + _PAGE_WEIGHT * page + _UPRIGHT_WEIGHT * (1 - abs(page))
    middles = centres + axes * (first + last) / 2
    sides = last - first + 2 * reach, height_from(variances, stated)
    polygons = quads_of(middles, axes, *sides, wanted)
    outlines = outlines_of_quads(polygons)

    squares = along * along
    bows = mean(squares * across) / (mean(squares * squares) - mean(squares) ** 2 + 1e-9)
    bowed = abs(bows) * (last - first) ** 2 / 4 > _LEAST_BOW * stated
    too_wide = 12 * variances > (0.6 * stated) ** 2 + cell**2
    for n in np.flatnonzero((bowed | too_wide) & (last - first > 1.5 * stated)):
        path, variance = centre_line(offsets[starts[n] :][: counts[n]], axes[n], reach[n])
        if 12 * (variances[n] - variance) > (_LEAST_BOW * stated[n]) ** 2 and (
            variance < 0.8 * variances[n]
        ):
            backwards = ((path[-1] - path[0]) * wanted[n].conjugate()).real < 0
            path = centres[n] + (path[::-1] if backwards else path)
            outlines[n] = as_points(outline_around(path, height_from(variance, stated[n])))
            polygons[n] = quads_around(outlines[n, None])[0]
    margins = mean(1 / (1 + np.exp(-logits[rows, columns]))) - 0.5
    return FoundText(polygons, 0.5 + margins * counts / (counts + _DOUBTFUL_CELLS), outlines)


def _axes(moments: NDArray, spreads: NDArray, heights: NDArray) -> NDArray[np.complex128]:
    """(N,) unit vectors along kernels with these second moments, as x + iy."""
    elongated = spreads + abs(moments) > _MIN_ELONGATION**2 * (spreads - abs(moments))
    lengths, angles = np.sqrt(6 * (spreads + abs(moments))), np.angle(moments) / 2
    elongated &= lengths > _MIN_LENGTH * heights
    # Four times the angle is the same for rows and for columns. One short word is no page.
    votes = (lengths / heights) ** 2 * elongated
    consensus = (votes * np.exp(4j * angles)).sum() / (votes.sum() + 10)
    page = np.angle(consensus) / 4 if abs(consensus) > 0.85 else 0.0
    tilts = np.angle(np.exp(4j * (angles - page))) / 4
    tilted = (abs(tilts) > _LEVEL_ANGLE) | (abs(tilts) * lengths > _LEVEL_RISE * heights)
    return np.exp(1j * np.where(elongated, angles - tilts * ~tilted, page))
