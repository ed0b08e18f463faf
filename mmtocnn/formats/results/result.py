"""A prediction as a result file holds it: with the image that it is for."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mmtocnn.formats.corners import stacked
from mmtocnn.formats.record import Record
from mmtocnn.images import Orientation
from mmtocnn.structures import FoundText


@dataclass(frozen=True, eq=False)
class Result(FoundText):
    """One image's detections.

    Another detector's may have polygons of more than four corners, which are then its outlines
    too, and scores that are NaN because it gave none.

    Attributes:
        name: the image's name, as ``Record.name``.
        path: the image file, if known.
        orientation: the pixels that the coordinates are for; None if they are the labels'.
        place: where it was read, for errors.
    """

    name: str = ""
    path: Path | None = None
    orientation: Orientation | None = None
    place: str = ""

    @classmethod
    def of(
        cls, found: FoundText, name: str, path: Path | None, orientation: Orientation
    ) -> "Result":
        """A model's prediction for an image."""
        return cls(**{**vars(found), "name": name, "path": path, "orientation": orientation})

    @classmethod
    def from_corners(
        cls, name: str, place: str, detections: list[tuple[list[float], float | None]]
    ) -> "Result":
        """From each detection's flat corners and its confidence, if any."""
        polygons = stacked([corners for corners, _ in detections])
        scores = np.array([score for _, score in detections], dtype=np.float64)
        return cls(polygons, scores, polygons, name=name, place=place)

    @classmethod
    def from_labels(cls, labels: Record) -> "Result":
        """Labels in the place of detections."""
        scores = np.full(len(labels.polygons), np.nan) if labels.scores is None else labels.scores
        found = FoundText(labels.polygons, scores, labels.polygons)
        return cls.of(found, labels.name, labels.path, labels.orientation)

    def rounded(self) -> "Result":
        """To a tenth of a pixel and four decimals of a score, for a shorter line of JSON."""
        polygons, outlines = self.polygons.round(1), self.outlines.round(1)
        return replace(self, polygons=polygons, outlines=outlines, scores=self.scores.round(4))
