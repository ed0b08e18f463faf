"""Which words continue one another as a line, judged by their outlines alone."""

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.geometry.outlines import sides_of

# In text heights. Columns of print lie further apart than the widest space.
_WIDEST_SPACE, _MOST_OVERLAP, _MOST_OFFSET = 1.1, 0.6, 0.4
_MOST_HEIGHT_RATIO = 1.8
_MOST_BEND = np.radians(35)


def links(outlines: NDArray[np.float64]) -> NDArray[np.intp]:
    """(2, M) pairs of (N, K, 2) outlines in which the second begins where the first ends.

    Each is first in one pair at most, and second in one at most.
    """
    tops, bottoms = (side @ [1, 1j] for side in sides_of(outlines))
    axes, heights = (tops + bottoms) / 2, abs(bottoms - tops).mean(axis=1)
    starts, ends = (shapely.points(axes[:, n].real, axes[:, n].imag) for n in (0, -1))
    pairs = shapely.STRtree(starts).query(ends, "dwithin", 2 * _WIDEST_SPACE * heights)
    first, second = pairs
    leaving, entering = (
        np.exp(1j * np.angle(step))
        for step in (axes[first, -1] - axes[first, -2], axes[second, 1] - axes[second, 0])
    )
    low, high = np.sort(heights[pairs], axis=0).clip(1e-9)
    gaps = (axes[second, 0] - axes[first, -1]) / np.exp(1j * np.angle(leaving + entering)) / high
    fits = (
        (first != second)
        & (high < _MOST_HEIGHT_RATIO * low)
        & (abs(np.angle(entering / leaving)) < _MOST_BEND)
        & (gaps.real > -_MOST_OVERLAP)
        & (gaps.real < _WIDEST_SPACE)
        & (abs(gaps.imag) < _MOST_OFFSET)
    )
    pairs = pairs[:, fits][:, np.argsort(abs(gaps[fits]), kind="stable")]
    for side in range(2):
        pairs = pairs[:, np.sort(np.unique(pairs[side], return_index=True)[1])]
    return pairs


def groups_of(pairs: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """(count,) an index from 0 that all items share which (2, M) pairs connect."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(pairs.shape[1], bool), pairs), (count, count))
    return connected_components(graph, directed=False)[1].astype(np.intp)
