"""The ways in which protocols measure how a detection overlaps a label."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mmtocnn.geometry.intersection import (
    box_areas,
    box_intersections,
    overlapping_boxes,
    shared_areas,
)
from mmtocnn.geometry.rectangles import align_rectangles, smallest_rectangles, unrotated_boxes
from mmtocnn.geometry.shapes import Shapes

MAX_TD500_TURN = np.pi / 8


@dataclass(frozen=True, slots=True)
class Overlaps:
    """The P pairs of a label and a detection that overlap, sorted by label, then by detection.

    Attributes:
        labels: (P,) indices into all the labels of the set.
        detections: (P,) indices into all its detections.
        iou: (P,) intersection over union.
        area_recall: (P,) the share of the label that the detection covers.
        area_precision: (P,) the share of the detection that lies inside the label.
    """

    labels: NDArray[np.intp]
    detections: NDArray[np.intp]
    iou: NDArray[np.float64]
    area_recall: NDArray[np.float64]
    area_precision: NDArray[np.float64]

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Overlaps":
        """The pairs that a mask or an array of indices picks."""
        return Overlaps(
            self.labels[chosen],
            self.detections[chosen],
            self.iou[chosen],
            self.area_recall[chosen],
            self.area_precision[chosen],
        )


def polygon_overlaps(labels: Shapes, detections: Shapes) -> Overlaps:
    """Overlap the polygons as they are."""
    rows, columns, shared = shared_areas(labels, detections)
    overlaps = _from_areas(rows, columns, shared, labels.areas[rows], detections.areas[columns])
    return overlaps.where(overlaps.area_recall > 0)


def upright_overlaps(labels: Shapes, detections: Shapes) -> Overlaps:
    """Overlap the upright boxes around the polygons."""
    rows, columns = overlapping_boxes(
        labels.boxes, labels.images, detections.boxes, detections.images
    )
    return _from_boxes(rows, columns, labels.boxes[rows], detections.boxes[columns])


def unrotated_overlaps(labels: Shapes, detections: Shapes) -> Overlaps:
    """Overlap the rectangles turned level about their centres. Angles far apart give IoU 0."""
    truth, found = (
        smallest_rectangles(labels.geometries()),
        smallest_rectangles(detections.geometries()),
    )
    rows, columns = overlapping_boxes(
        unrotated_boxes(truth), labels.images, unrotated_boxes(found), detections.images
    )
    # Near 45 degrees either side of a detection may pass for its width, so the label picks.
    truth, found = truth[rows], align_rectangles(found[columns], truth[rows, 4])
    overlaps = _from_boxes(rows, columns, unrotated_boxes(truth), unrotated_boxes(found))
    overlaps.iou[np.abs(found[:, 4] - truth[:, 4]) >= MAX_TD500_TURN] = 0
    return overlaps


def _from_boxes(
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
    labels: NDArray[np.float64],
    detections: NDArray[np.float64],
) -> Overlaps:
    shared = box_intersections(labels, detections)
    return _from_areas(rows, columns, shared, box_areas(labels), box_areas(detections))


def _from_areas(
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
    shared: NDArray[np.float64],
    label_areas: NDArray[np.float64],
    detection_areas: NDArray[np.float64],
) -> Overlaps:
    wholes = np.stack([label_areas + detection_areas - shared, label_areas, detection_areas])
    # Rounded, so that noise in the last bits cannot tip a ratio that is exactly at a limit.
    ratios = (shared / np.where(wholes > 1e-9, wholes, np.inf)).round(9)
    return Overlaps(rows, columns, *ratios)
