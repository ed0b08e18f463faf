"""Connected components. SciPy has both kinds, but importing it doubles a detector's start-up."""

import numpy as np
from numpy.typing import NDArray


def groups_of(pairs: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """(count,) an index from 0 that all items share which (2, M) pairs connect."""
    roots = np.arange(count)
    while (apart := roots[pairs[0]] != roots[pairs[1]]).any():
        pairs = pairs[:, apart]
        ends = roots[pairs]
        np.minimum.at(roots, ends.max(axis=0), ends.min(axis=0))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]


def regions_of(mask: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The flat indices of an (H, W) mask's true cells, region by region, and each region's count.

    Cells are connected through their sides.
    """
    height, width = mask.shape
    framed = np.zeros((height, width + 1), bool)
    framed[:, 1:] = mask
    flat = np.append(framed, False)
    # A run of cells in a row lies from its start to its end, in a map one cell wider.
    starts, ends = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).T
    first = np.searchsorted(ends, starts + width + 1, "right")
    touching = np.searchsorted(starts, ends + width + 1) - first
    pairs = np.stack([np.arange(len(starts)).repeat(touching), _ranges(first, touching)])
    regions = groups_of(pairs, len(starts))
    order, lengths = np.argsort(regions, kind="stable"), ends - starts
    cells = _ranges((starts - starts // (width + 1))[order], lengths[order])
    return cells, np.bincount(regions, lengths).astype(np.intp)


def bounds_of(boxes: NDArray, groups: NDArray) -> NDArray[np.float64]:
    """The box around each group of (N, 4) boxes."""
    outwards = np.array([-1, -1, 1, 1])
    bounds = np.full((groups.max() + 1, 4), -np.inf)
    np.maximum.at(bounds, groups, boxes * outwards)
    return bounds * outwards


def _ranges(starts: NDArray, counts: NDArray) -> NDArray[np.intp]:
    return np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts)
