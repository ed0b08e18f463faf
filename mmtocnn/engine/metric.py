"""Precision, recall and F of the text class, as an MMDetection metric."""

from collections.abc import Sequence
from typing import Any

from mmdet.registry import METRICS
from mmengine.evaluator import BaseMetric

from mmtocnn.datasets.text_dataset import TEXT_CLASS
from mmtocnn.errors import InputError
from mmtocnn.evaluation import PROTOCOLS, best_threshold, evaluate
from mmtocnn.formats.record import Record
from mmtocnn.geometry.rectangles import BOX_CORNERS
from mmtocnn.structures import FoundText


def rectangles_of(instances: Any) -> FoundText:
    """A model's predicted instances: their ``polygons``, or else their upright boxes."""
    boxes, scores = instances.get("bboxes"), instances.get("scores")
    corners = instances.get("polygons", boxes[:, BOX_CORNERS]).reshape(-1, 4, 2)
    return FoundText(*(part.cpu().double().numpy() for part in (corners, scores)))


def text_of(instances: Any) -> FoundText:
    """Those of the predicted instances that are text."""
    return rectangles_of(instances)[(instances.get("labels") == TEXT_CLASS).cpu().numpy()]


@METRICS.register_module()
class TextMetric(BaseMetric):
    """Scores the detections under named protocols, at one threshold.

    The pipeline must end in ``PackWithRecord``.

    Args:
        protocols: their names. A threshold is chosen under the first.
        choose_threshold: true for validation data only, never for a test set.
        threshold: otherwise the lowest score that counts. ``ThresholdHook`` fills it in.

    Attributes:
        labels: each image's labels, after an evaluation, in the first process.
        detections: each image's detections, also those under the threshold.
    """

    default_prefix = "text"

    def __init__(
        self,
        protocols: Sequence[str],
        choose_threshold: bool = False,
        threshold: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not protocols or not set(protocols) <= set(PROTOCOLS):
            raise InputError(
                f"protocols is {protocols!r}. It must be a list of any of {', '.join(PROTOCOLS)}."
            )
        self.protocols = list(protocols)
        self.choose_threshold, self.threshold = choose_threshold, threshold
        self.labels: list[Record] = []
        self.detections: list[FoundText] = []

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        """Keep each image's labels and its detections of text."""
        for sample in data_samples:
            if "pred_text" not in sample:
                sample["pred_text"] = text_of(sample["pred_instances"])
            self.results.append((sample["record"], sample["pred_text"]))

    def compute_metrics(self, results: list[tuple[Record, FoundText]]) -> dict[str, float]:
        """The threshold, and ``PROTOCOL/precision``, ``/recall`` and ``/hmean``."""
        self.labels = [label for label, _ in results]
        self.detections = [detections for _, detections in results]
        threshold = self.threshold
        if self.choose_threshold:
            threshold = best_threshold(self.labels, self.detections, self.protocols[0])
        if threshold is None:
            raise InputError(
                "TextMetric needs a threshold, or choose_threshold on validation data."
            )
        metrics = dict(threshold=float(threshold))
        for protocol in self.protocols:
            score = evaluate(self.labels, self.detections, protocol, threshold)
            for name in ("precision", "recall", "hmean"):
                metrics[f"{protocol}/{name}"] = getattr(score, name)
        return metrics
