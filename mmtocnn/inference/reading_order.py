"""The order in which a reader would meet boxes: column by column, and in each row by row."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.geometry.components import bounds_of
from mmtocnn.geometry.outlines import as_complex, as_points
from mmtocnn.structures import FoundText

# In median heights of the text.
_GUTTER, _LEAST_COLUMN_HEIGHT, _LEAST_COLUMN_WIDTH = 1.0, 4.0, 12.0
_MOST_SPANNING_ROWS = 8
_SAME_WAY = np.radians(20)


def in_reading_order(found: FoundText, right_to_left: bool = False) -> FoundText:
    """The same text line by line, and word by word within each, with its lines counted from 0."""
    if not len(found):
        return found
    corners = as_complex(found.polygons)
    tops, downs = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    # A column of upright characters is read as a line is on a page turned clockwise.
    flows = np.where(abs(downs) > 2 * abs(tops), downs, tops)
    level = as_points(corners * np.exp(-1j * _main_direction(flows)))
    if right_to_left:
        level[..., 0] *= -1
    _, lines = np.unique(found.lines, return_inverse=True)
    boxes = bounds_of(np.concatenate([level.min(axis=1), level.max(axis=1)], axis=1), lines)
    ranks = np.argsort(_order_of(boxes))[lines]
    along = np.zeros(len(boxes), complex)
    np.add.at(along, lines, flows)
    places = (corners.mean(axis=1) * along[lines].conj()).real * (-1 if right_to_left else 1)
    return replace(found, lines=ranks)[np.lexsort((places, ranks))]


def _main_direction(flows: NDArray[np.complex128]) -> float:
    """The angle at which most of the text runs. Level text wins against twice as much."""
    sectors = np.exp(2j * np.pi * np.arange(24) / 24)
    near = abs(np.angle(flows / sectors[:, None])) < _SAME_WAY
    support = near @ abs(flows) * np.r_[2, np.ones(23)]
    return float(np.angle(flows[near[support.argmax()]].sum()))


def _order_of(boxes: NDArray[np.float64]) -> NDArray[np.intp]:
    """The indices of (N, 4) boxes of level text, in reading order."""
    height = float(np.median(boxes[:, 3] - boxes[:, 1]))

    ordered, waiting = [], [np.arange(len(boxes))]
    while waiting:
        block = waiting.pop()
        if parts := _layout(boxes, block, height):
            waiting += reversed(parts)
        else:
            ordered.append(block[_by_rows(boxes[block])])
    return np.concatenate(ordered)


def _layout(boxes: NDArray, block: NDArray, height: float) -> list[NDArray]:
    """The block's columns, with any title above and any footer below them. Or no parts."""
    bands = _cut(boxes, block, 1, 0)
    spans = range(min(_MOST_SPANNING_ROWS, len(bands)) + 1)
    for above, below in sorted(((a, b) for a in spans for b in spans[:3]), key=sum):
        body = bands[above : len(bands) - below]
        if body and (columns := _columns(boxes, np.concatenate(body), height)):
            return [*bands[:above], *columns, *bands[len(bands) - below :]]
    gaps = [boxes[b, 1].min() - boxes[a, 3].max() for a, b in pairwise(bands)]
    if gaps and max(gaps) > max(height, 2 * np.median(gaps)):  # Sections may differ in layout.
        return _cut(boxes, block, 1, 0.8 * max(gaps))
    return []


def _cut(boxes: NDArray, block: NDArray, axis: int, gap: float) -> list[NDArray]:
    """The block's parts between empty bands wider than ``gap`` along x (0) or y (1)."""
    block = block[np.argsort(boxes[block, axis], kind="stable")]
    reached = np.maximum.accumulate(boxes[block, axis + 2])
    return np.split(block, np.flatnonzero(boxes[block[1:], axis] - reached[:-1] > gap) + 1)


def _columns(boxes: NDArray, block: NDArray, height: float) -> list[NDArray]:
    """The block's columns of running text, or none. Those of a table or a receipt are narrower."""
    parts = _cut(boxes, block, 0, _GUTTER * height)
    sizes = np.array([boxes[part, 2:].max(axis=0) - boxes[part, :2].min(axis=0) for part in parts])
    running = (sizes >= [_LEAST_COLUMN_WIDTH * height, _LEAST_COLUMN_HEIGHT * height]).all(axis=1)
    strays = sum(len(parts[index]) for index in np.flatnonzero(~running))
    return parts if running.sum() > 1 and strays <= 0.1 * len(block) else []


def _by_rows(boxes: NDArray) -> NDArray:
    """Neighbours are chained into phrases first, so that a line may bend as on a photograph."""
    middles, heights = boxes[:, 1::2].mean(axis=1), boxes[:, 3] - boxes[:, 1]
    ahead = shapely.box(boxes[:, 2], middles, boxes[:, 2] + 2 * heights, middles)
    ours, theirs = shapely.STRtree(shapely.box(*boxes.T)).query(ahead)
    beside = abs(middles[ours] - middles[theirs]) < np.minimum(heights[ours], heights[theirs]) / 2
    phrases, taken = np.arange(len(boxes)), np.zeros(len(boxes), dtype=bool)
    pairs = np.column_stack([ours, theirs])[beside & (boxes[theirs, 0] > boxes[ours, 0])]
    for left, right in pairs[np.lexsort(boxes[pairs, 0].T)].tolist():
        if not taken[left] and phrases[right] == right:
            phrases[right], taken[left] = phrases[left], True

    # A phrase stands where its first box does.
    rows, first = np.zeros(len(boxes)), None
    for head in sorted(set(phrases.tolist()), key=lambda n: middles[n]):
        if first is None or middles[head] - middles[first] > min(heights[[head, first]]) / 2.5:
            first = head
        rows[head] = middles[first]
    return np.lexsort((boxes[:, 0], boxes[phrases, 0], rows[phrases]))
