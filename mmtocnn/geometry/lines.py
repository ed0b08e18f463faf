"""Which words continue one another as a line, judged by their outlines alone."""

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.geometry.outlines import as_complex, extents_of, sides_of

_MOST_OVERLAP, _MOST_OFFSET = 0.6, 0.4  # In text heights.
_MOST_HEIGHT_RATIO = 1.8
_TALL = 1.5
_MOST_BEND = np.radians(35)


def links(outlines: NDArray[np.float64], widest_space: float) -> NDArray[np.intp]:
    """(2, M) pairs of (N, K, 2) outlines in which the second begins where the first ends.

    Tall outlines are columns of characters: they continue one another downwards only.

    Args:
        widest_space: between the two, in text heights.
    """
    widths, heights = extents_of(outlines)
    tall = np.flatnonzero(heights > _TALL * widths)
    rows = _continuations(outlines, widest_space)
    if len(tall) < 2:
        return rows
    half = outlines.shape[1] // 2
    columns = _continuations(outlines[tall][:, [half - 1, half, -1, 0]], widest_space)
    return np.hstack([rows[:, ~np.isin(rows, tall).all(axis=0)], tall[columns]])


def _continuations(outlines: NDArray[np.float64], widest_space: float) -> NDArray[np.intp]:
    """Each outline is first in one pair at most, and second in one at most."""
    tops, bottoms = map(as_complex, sides_of(outlines))
    axes, heights = (tops + bottoms) / 2, abs(bottoms - tops).mean(axis=1)
    starts, ends = (shapely.points(axes[:, n].real, axes[:, n].imag) for n in (0, -1))
    pairs = shapely.STRtree(starts).query(ends, "dwithin", (widest_space + 1) * heights)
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
        & (gaps.real < widest_space)
        & (abs(gaps.imag) < _MOST_OFFSET)
    )
    pairs = pairs[:, fits][:, np.argsort(abs(gaps[fits]), kind="stable")]
    for side in range(2):
        pairs = pairs[:, np.sort(np.unique(pairs[side], return_index=True)[1])]
    return pairs
