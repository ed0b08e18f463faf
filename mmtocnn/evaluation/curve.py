"""Precision against recall as the threshold moves, and the choice of a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mmtocnn.evaluation.comparison import Comparison, Detections
from mmtocnn.evaluation.score import ratios
from mmtocnn.formats.record import Record

MAX_POINTS = 200
PLATEAU = 0.99
"""An F of at least this share of the best is taken to be as good as the best."""
UNCHOSEN = 0.5
"""The threshold where there is nothing to choose one by."""


@dataclass(frozen=True, slots=True)
class Curve:
    """(T,) ascending thresholds, and what ``evaluate`` gives at each."""

    thresholds: NDArray[np.float64]
    precision: NDArray[np.float64]
    recall: NDArray[np.float64]
    hmean: NDArray[np.float64]


def precision_recall_curve(
    labels: Sequence[Record], results: Sequence[Detections], protocol: str
) -> Curve:
    """Score at each confidence among the results, or at up to 200 spread over them.

    Each point is matched afresh, since dropping a detection can hand its label to another.
    """
    comparison = Comparison(labels, results, protocol)
    thresholds = _thresholds(comparison.scores)
    points = [ratios(comparison, comparison.at(threshold)) for threshold in thresholds]
    return Curve(thresholds, *np.reshape(points, (-1, 3)).T)


def best_threshold(labels: Sequence[Record], results: Sequence[Detections], protocol: str) -> float:
    """The middle of the range of thresholds around the best F. Use it on validation data only.

    On a small set the peak itself is noise, and often lies beside a cliff. Without a single
    match there is nothing to go by, and the answer is 0.5.
    """
    curve = precision_recall_curve(labels, results, protocol)
    if not curve.hmean.any():
        return UNCHOSEN
    peak = curve.hmean.argmax()
    worse = np.flatnonzero(curve.hmean < PLATEAU * curve.hmean[peak])
    below, above = worse[worse < peak], worse[worse > peak]
    # A point stands for every threshold down to the point before it, or down to 0.
    low = curve.thresholds[below[-1]] if len(below) else min(0.0, curve.thresholds[0])
    high = curve.thresholds[above[0] - 1 if len(above) else -1]
    return float((low + high) / 2)


def _thresholds(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    distinct = np.unique(scores)
    if len(distinct) <= MAX_POINTS:
        return distinct
    # Scores crowd near 0 and 1: even steps in rank cover the crowds, even steps in value the rest.
    by_rank = np.linspace(0, len(distinct) - 1, MAX_POINTS // 2).astype(int)
    by_value = np.searchsorted(distinct, np.linspace(distinct[0], distinct[-1], MAX_POINTS // 2))
    return distinct[np.union1d(by_rank, by_value)]
