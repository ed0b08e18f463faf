"""A set's labels overlapped with its detections once, to be matched at any threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.evaluation.protocols import find_protocol
from mmtocnn.formats.record import Record
from mmtocnn.geometry.shapes import Shapes, gather_shapes
from mmtocnn.structures import FoundText

Detections = FoundText | Record
"""What is scored for one image: a prediction, or a second set of labels."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of the N labels and D detections of a set at one threshold.

    Attributes:
        label_credit: (N,) 0 for a miss or a don't-care label, up to 1 for a hit.
        detection_credit: (D,) likewise.
        counted: (D,) true for a detection that counts towards precision.
        ignored: (D,) true for one that reaches the threshold, but lies on a don't-care label.
    """

    label_credit: NDArray[np.float64]
    detection_credit: NDArray[np.float64]
    counted: NDArray[np.bool_]
    ignored: NDArray[np.bool_]


class Comparison:
    """Labels and results, one of each per image, under one protocol.

    Its arrays run over the whole set, image after image, in file order.
    """

    def __init__(
        self, labels: Sequence[Record], results: Sequence[Detections], protocol: str
    ) -> None:
        if len(labels) != len(results):
            raise ValueError(f"{len(labels)} images have labels, but {len(results)} have results")
        self.labels, self.results = labels, results
        self.protocol = find_protocol(protocol)
        self.label_shapes = self._shapes([label.polygons for label in labels])
        self.detection_shapes = self._shapes(list(map(scored_polygons, results)))
        self._overlaps = self.protocol.measure(self.label_shapes, self.detection_shapes)
        self._scores: NDArray[np.float64] | None = None

        self.cared = np.ones(len(self.label_shapes), dtype=bool)
        self._ignored = np.zeros(len(self.detection_shapes), dtype=bool)
        if self.protocol.ignore_above is not None and labels:
            self.cared = ~np.concatenate([label.dont_care for label in labels]).astype(bool)
            inside = self._overlaps.area_precision > self.protocol.ignore_above
            on_dont_care = inside & ~self.cared[self._overlaps.labels]
            self._ignored[self._overlaps.detections[on_dont_care]] = True

    @property
    def scores(self) -> NDArray[np.float64]:
        """(D,) confidences. Results without any are an error, but only once these are needed."""
        if self._scores is None:
            self._scores = np.concatenate(
                [np.empty(0), *map(_confidences, self.labels, self.results)]
            )
        return self._scores

    def at(self, threshold: float | None) -> Outcome:
        """Match the detections whose score is at least ``threshold``, or all of them."""
        kept = np.ones_like(self._ignored) if threshold is None else self.scores >= threshold
        counted = kept & ~self._ignored
        pairs = self._overlaps.where(kept[self._overlaps.detections])
        matches = self.protocol.match(pairs, self.cared[pairs.labels] & counted[pairs.detections])
        label_credit, detection_credit = np.zeros(len(self.cared)), np.zeros(len(kept))
        label_credit[matches.labels] = detection_credit[matches.detections] = matches.credit
        return Outcome(label_credit, detection_credit, counted, kept & self._ignored)

    def _shapes(self, polygons: list[NDArray[np.float64]]) -> Shapes:
        if polygons and not np.isfinite(np.concatenate(polygons, axis=None)).all():
            index = next(n for n, points in enumerate(polygons) if not np.isfinite(points).all())
            raise InputError(
                f"{self.labels[index].name}: a coordinate is not a finite number. If a model made "
                "it, its training has diverged."
            )
        return gather_shapes(polygons)


def scored_polygons(result: Detections) -> NDArray[np.float64]:
    """(N, K, 2) each detection's outline where that curves, and otherwise its polygon."""
    return result.polygons if isinstance(result, Record) else result.regions


def _confidences(label: Record, result: Detections) -> NDArray[np.float64]:
    if not len(result.polygons):
        return np.empty(0)
    if result.scores is None or not np.isfinite(result.scores).all():
        raise InputError(
            f"{label.name}: a detection has no confidence, which a threshold or a curve needs. "
            "Give each detection one, or score without them."
        )
    return result.scores
