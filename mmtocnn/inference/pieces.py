"""Joining the pieces of a line, whose kernel may break at a wide space."""

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.inference.kernels import heights, long_sides, rectangles
from mmtocnn.structures import FoundText

# In thicknesses of the longer piece.
_MOST_OFFSET = 0.3
_MOST_RATIO = 1.5


def joined(pieces: FoundText, gap: float) -> FoundText:
    """One rectangle for each run of pieces that continue one another within ``gap`` thicknesses."""
    corners, along = pieces.polygons @ [1, 1j], long_sides(pieces)
    lengths, directions = abs(along), along / abs(along)
    longest, lines = np.unique(_longest_of_run(pieces, gap), return_inverse=True)
    origins = corners.mean(axis=1)[longest]
    level = (corners - origins[lines, None]) / directions[longest][lines, None]
    first, last = np.zeros((2, len(longest)))
    np.minimum.at(first, lines, level.real.min(axis=1))
    np.maximum.at(last, lines, level.real.max(axis=1))

    def mean(values: NDArray) -> NDArray:
        return np.bincount(lines, values * lengths) / np.bincount(lines, lengths)

    middles = (first + last) / 2 + 1j * mean(level.imag.mean(axis=1))
    return rectangles(
        origins + directions[longest] * middles,
        directions[longest] * (last - first),
        mean(heights(pieces)),
        mean(pieces.scores),
    )


def _longest_of_run(pieces: FoundText, gap: float) -> NDArray:
    """For each piece, the number of the longest that it is linked to, directly or not."""
    pairs, order = _links(pieces, gap), np.argsort(-abs(long_sides(pieces)), kind="stable")
    ranks = np.argsort(order)
    while (ranks[pairs[0]] != ranks[pairs[1]]).any():
        np.minimum.at(ranks, pairs.ravel(), ranks[pairs[::-1]].ravel())
    return order[ranks]


def _links(pieces: FoundText, gap: float) -> NDArray:
    """(2, N) pairs in which the second lies on the axis of the first, and is about as thick."""
    corners, along, thickness = pieces.polygons @ [1, 1j], long_sides(pieces), heights(pieces)
    centres, lengths, directions = corners.mean(axis=1), abs(along), along / abs(along)
    reach = directions * (lengths / 2 + gap * thickness)
    ends = np.c_[centres - reach, centres + reach]
    axes = shapely.linestrings(np.stack([ends.real, ends.imag], axis=2))
    pairs = shapely.STRtree(shapely.polygons(pieces.polygons)).query(axes, "intersects")
    ours, theirs = pairs
    across = ((corners[theirs] - centres[ours, None]) / directions[ours, None]).imag
    across /= thickness[ours, None]
    return pairs[
        :,
        (lengths[theirs] <= lengths[ours])
        & (abs(across.mean(axis=1)) < _MOST_OFFSET)
        & (np.ptp(across, axis=1) < _MOST_RATIO)
        & (thickness[theirs] * _MOST_RATIO > thickness[ours]),
    ]
