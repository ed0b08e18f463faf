"""Image by image, which polygons are hits, misses and false alarms, and a picture of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.evaluation.comparison import Comparison, Detections, Outcome, scored_polygons
from mmtocnn.formats.record import Record
from mmtocnn.images import draw_polygons, load_image

# From Okabe and Ito's palette, which colour-blind readers can tell apart. Drawn in this order.
COLOURS = {
    "don't-care": "#999999",
    "ignored": "#cc79a7",
    "found": "#56b4e9",
    "hit": "#009e73",
    "miss": "#f0e442",
    "false alarm": "#d55e00",
}


class Marks(NamedTuple):
    """The polygons of one verdict, (N, K, 2), each with its transcription or its confidence."""

    polygons: NDArray[np.float64]
    captions: list[str]


@dataclass(frozen=True, slots=True)
class ImageVerdict:
    """One image. For each key of ``COLOURS``, a mask over its labels or over its detections."""

    label: Record
    result: Detections
    labels: dict[str, NDArray[np.bool_]]
    detections: dict[str, NDArray[np.bool_]]

    def count(self, verdict: str) -> int:
        """How many polygons have this verdict."""
        return int(np.count_nonzero((self.labels | self.detections)[verdict]))

    def marks(self, verdict: str) -> Marks:
        """The polygons that have this verdict."""
        if verdict in self.labels:
            chosen = np.flatnonzero(self.labels[verdict])
            return Marks(self.label.polygons[chosen], [self.label.texts[i] for i in chosen])
        chosen, scores = np.flatnonzero(self.detections[verdict]), self.result.scores
        captions = [
            "" if scores is None or np.isnan(scores[i]) else f"{scores[i]:.2f}" for i in chosen
        ]
        return Marks(scored_polygons(self.result)[chosen], captions)


def judge_images(comparison: Comparison, outcome: Outcome) -> list[ImageVerdict]:
    """Split a set's outcome by image."""
    found, hit = outcome.label_credit > 0, outcome.detection_credit > 0
    labels = {"don't-care": ~comparison.cared, "found": found, "miss": comparison.cared & ~found}
    detections = {"ignored": outcome.ignored, "hit": hit, "false alarm": outcome.counted & ~hit}
    verdicts = []
    rows = columns = slice(0, 0)
    for label, result in zip(comparison.labels, comparison.results, strict=True):
        rows = slice(rows.stop, rows.stop + len(label.polygons))
        columns = slice(columns.stop, columns.stop + len(result.polygons))
        verdicts.append(
            ImageVerdict(
                label,
                result,
                {verdict: mask[rows] for verdict, mask in labels.items()},
                {verdict: mask[columns] for verdict, mask in detections.items()},
            )
        )
    return verdicts


def draw_matches(
    label: Record, result: Detections, protocol: str, threshold: float | None = None
) -> NDArray[np.uint8]:
    """The label's image, (H, W, 3) RGB, with each polygon in the colour of its verdict."""
    if label.path is None:
        raise InputError(f"{label.name}: its image is not found. Name the folder of images.")
    comparison = Comparison([label], [result], protocol)
    (judged,) = judge_images(comparison, comparison.at(threshold))
    image = load_image(label.path, label.orientation)
    for verdict, colour in COLOURS.items():
        polygons, captions = judged.marks(verdict)
        scored = verdict in ("hit", "false alarm")
        image = draw_polygons(image, polygons, colour, captions if scored else None)
    return image
