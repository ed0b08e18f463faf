"""Putting lines together, so that every word lies in exactly one."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.geometry.components import groups_of
from mmtocnn.geometry.lines import links
from mmtocnn.geometry.outlines import (
    as_complex,
    extents_of,
    from_sides,
    outlines_of_quads,
    quads_around,
    quads_of,
    resampled,
    sides_of,
)
from mmtocnn.structures import FoundText

_LEAST_SCORE = 0.55  # A less sure piece would spoil the line that it joined.
_WIDEST_SPACE = 0.5  # In text heights. Across a wider one, the network's own verdict stands.
_INSIDE = 0.5
_BENT = np.radians(15)


def assemble(words: FoundText, pieces: FoundText) -> tuple[FoundText, FoundText]:
    """The words with the index of their lines, and those lines.

    A line's kernel may break at a wide space, or be missing. So pieces that continue one another
    are joined, and a word that lies in none is a piece itself. No line scores less than its words.
    """
    words, pieces = (found[found.scores >= _LEAST_SCORE] for found in (words, pieces))
    owners = _owners(words, pieces)
    alone = owners < 0
    owners[alone] = len(pieces) + np.arange(alone.sum())
    pieces = FoundText.concatenate([pieces, words[alone]])
    groups = groups_of(links(pieces.outlines, _WIDEST_SPACE), len(pieces))
    lines = _joined(pieces, groups)
    np.maximum.at(lines.scores, groups[owners], words.scores)
    return replace(words, lines=groups[owners]), lines


def _owners(words: FoundText, pieces: FoundText) -> NDArray[np.intp]:
    """For each word, the piece that holds the most of its centre line, or -1."""
    tops, bottoms = sides_of(words.outlines)
    samples = ((tops + bottoms) / 2)[:, 1:-1:2]
    tree = shapely.STRtree(shapely.polygons(pieces.outlines))
    points, holders = tree.query(shapely.points(samples.reshape(-1, 2)), "intersects")
    keys, votes = np.unique(points // samples.shape[1] * len(pieces) + holders, return_counts=True)
    order = np.argsort(votes, kind="stable")
    held, holders = np.divmod(
        keys[order[votes[order] > _INSIDE * samples.shape[1]]], len(pieces) or 1
    )
    owners = np.full(len(words), -1)
    owners[held] = holders
    return owners


def _joined(pieces: FoundText, groups: NDArray[np.intp]) -> FoundText:
    """One shape for each group of pieces."""
    widths, heights = extents_of(pieces.outlines)
    lengths = np.maximum(widths, heights)
    order = np.lexsort((-lengths, groups))
    longest = order[np.unique(groups[order], return_index=True)[1]]

    def mean(values: NDArray) -> NDArray:
        return np.bincount(groups, values * lengths) / np.bincount(groups, lengths)

    lines = FoundText.concatenate([pieces[longest]])
    lines.scores[:] = mean(pieces.scores)
    corners = as_complex(pieces.polygons)
    rights = np.exp(1j * np.angle(corners[:, 1] - corners[:, 0]))
    axes = (rights * np.where(heights > widths, 1j, 1))[longest]
    origins = corners.mean(axis=1)[longest]
    level = (corners - origins[groups, None]) / axes[groups, None]
    first, last = np.zeros((2, len(longest)))
    np.minimum.at(first, groups, level.real.min(axis=1))
    np.maximum.at(last, groups, level.real.max(axis=1))
    middles = origins + axes * ((first + last) / 2 + 1j * mean(level.imag.mean(axis=1)))
    thickness = mean(np.minimum(widths, heights))
    several = np.bincount(groups) > 1
    quads = quads_of(middles, axes, last - first, thickness, rights[longest])[several]
    lines.polygons[several], lines.outlines[several] = quads, outlines_of_quads(quads)

    off_axis = abs(level.imag).max(axis=1) > 0.8 * thickness[groups]
    turned = abs(np.angle(rights / rights[longest][groups])) > _BENT
    for line in np.unique(groups[(pieces.curved | turned | off_axis) & several[groups]]):
        if heights[longest[line]] <= widths[longest[line]]:
            members = np.flatnonzero(groups == line)
            lines.outlines[line] = _chained(pieces.outlines[members])
            lines.polygons[line] = quads_around(lines.outlines[line, None])[0]
    return lines


def _chained(outlines: NDArray) -> NDArray[np.float64]:
    """The outline of a bent line through (N, K, 2) linked pieces."""
    following = dict(links(outlines, _WIDEST_SPACE).T.tolist())
    order = [min(set(range(len(outlines))) - set(following.values()), default=0)]
    while order[-1] in following:
        order.append(following.pop(order[-1]))
    # The pieces may overlap, so only the line's own ends are kept.
    sides = [np.concatenate(side[order][:, 2:-2]) for side in sides_of(outlines)]
    (tops, bottoms), ends = sides_of(outlines), (order[0], order[-1])
    pairs = np.hstack(sides)
    head, tail = (np.r_[tops[n, at], bottoms[n, at]] for n, at in zip(ends, (0, -1), strict=True))
    joined = resampled(np.vstack([head, pairs, tail]))
    return from_sides(joined[:, :2], joined[:, 2:])
