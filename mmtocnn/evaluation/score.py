"""Precision, recall and F of a whole set, and the table that shows them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmtocnn.evaluation.comparison import Comparison, Detections, Outcome
from mmtocnn.formats.record import Record


@dataclass(frozen=True, slots=True)
class Score:
    """One protocol's verdict. A ratio with nothing to divide by is 0.

    Attributes:
        matches: the labels that were found.
        detections: the detections that count.
        labels: the labels that count.
        ignored: the detections left out for lying on don't-care labels.
        repaired: the polygons, on either side, that crossed themselves.
        recall_by: recall for each value of an attribute, as ``{"legibility": {"legible": 0.5}}``.
    """

    precision: float
    recall: float
    hmean: float
    matches: int
    detections: int
    labels: int
    ignored: int
    repaired: int
    images: int
    recall_by: dict[str, dict[str, float]] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        """Plain values for JSON. All are numbers but ``recall_by``, which is left out if empty."""
        return {key: value for key, value in asdict(self).items() if value != {}}


def evaluate(
    labels: Sequence[Record],
    results: Sequence[Detections],
    protocol: str,
    threshold: float | None = None,
) -> Score:
    """Score results against labels.

    Args:
        labels: one record per image.
        results: the detections of the same images, in the same order.
        protocol: a name in ``PROTOCOLS``.
        threshold: keep only the detections with at least this confidence.
    """
    comparison = Comparison(labels, results, protocol)
    return summarize(comparison, comparison.at(threshold))


def summarize(comparison: Comparison, outcome: Outcome) -> Score:
    """Sum an outcome over the set."""
    repaired = comparison.label_shapes.repaired.sum() + comparison.detection_shapes.repaired.sum()
    recall_by = {key: _recall_by(comparison, outcome, key) for key in comparison.protocol.recall_by}
    return Score(
        *ratios(comparison, outcome),
        matches=int(np.count_nonzero(outcome.label_credit)),
        detections=int(outcome.counted.sum()),
        labels=int(comparison.cared.sum()),
        ignored=int(outcome.ignored.sum()),
        repaired=int(repaired),
        images=len(comparison.labels),
        recall_by={key: recalls for key, recalls in recall_by.items() if recalls},
    )


def ratios(comparison: Comparison, outcome: Outcome) -> tuple[float, float, float]:
    """Precision, recall and their harmonic mean."""
    parts = outcome.detection_credit, outcome.counted, outcome.label_credit, comparison.cared
    precision, recall, hmean = ratios_of(np.array([part.sum() for part in parts], float)).tolist()
    return precision, recall, hmean


def ratios_of(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """(..., 3) P, R and F of (..., 4) the detections' credit and count, and the labels'."""
    precision, recall = np.moveaxis(sums[..., ::2] / sums[..., 1::2].clip(min=1), -1, 0)
    hmean = 2 * precision * recall / (precision + recall).clip(min=1e-12)
    return np.stack([precision, recall, hmean], axis=-1)


def format_scores(scores: Mapping[str, Score]) -> str:
    """A table with one row per protocol, and under it whatever else a reader must know."""
    lines = [f"{'protocol':<10}  precision  recall  hmean  matches  detections   labels"]
    for name, score in scores.items():
        lines.append(
            f"{name:<10}  {score.precision:9.3f}  {score.recall:6.3f}  {score.hmean:5.3f}  "
            f"{score.matches:7}  {score.detections:10}  {score.labels:7}"
        )
    for name, score in scores.items():
        lines += [f"{name} {line}" for line in describe_recall(score)]
    repaired = max((score.repaired for score in scores.values()), default=0)
    if repaired:
        lines.append(f"Self-crossing polygons repaired: {repaired}")
    return "\n".join(lines)


def describe_recall(score: Score) -> list[str]:
    """One line for each attribute by which recall is broken down."""
    return [
        f"recall by {key}: " + ", ".join(f"{value} {recall:.3f}" for value, recall in by.items())
        for key, by in score.recall_by.items()
    ]


def _recall_by(comparison: Comparison, outcome: Outcome, key: str) -> dict[str, float]:
    values = [
        value
        for label in comparison.labels
        for value in label.attributes.get(key, [""] * len(label.polygons))
    ]
    totals = Counter(values)
    found = Counter(values[index] for index in np.flatnonzero(outcome.label_credit))
    return {value: found[value] / totals[value] for value in sorted(totals) if value}
