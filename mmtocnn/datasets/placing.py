"""Moving a record's labels onto a view of its image, under MMDetection's keys."""

import cv2
import numpy as np
import shapely
from mmdet.structures.bbox import HorizontalBoxes
from mmdet.structures.mask import PolygonMasks
from numpy.typing import NDArray

from mmtocnn.datasets.text_dataset import TEXT_CLASS
from mmtocnn.formats.record import Record
from mmtocnn.geometry.rectangles import BOX_CORNERS


def place(
    results: dict, image: NDArray, affine: NDArray, min_visible: float, with_polygons: bool
) -> None:
    """Fill in the image and its labels. ``affine`` (2, 3) takes the record's onto ``image``."""
    record: Record = results["record"]
    classes, level = results["classes"], results.get("level")
    height, width = image.shape[:2]

    def moved(polygons: NDArray) -> NDArray:
        return shapely.convex_hull(shapely.linestrings(polygons @ affine[:, :2].T + affine[:, 2]))

    text = moved(record.polygons)
    groups = [(text, np.full(len(text), classes.get(level, TEXT_CLASS)), record.dont_care)]
    if level:
        results["labelled_classes"] = [classes[level]]
    if level == "word" and any(record.attributes.get("line", ())):
        lines, dont_care = _lines(text, record)
        groups.append((lines, np.full(len(lines), classes["line"]), dont_care))
        results["labelled_classes"].append(classes["line"])
    if record.objects and len(classes) > (2 if level else 1):
        corners = record.objects.boxes[:, BOX_CORNERS]
        numbers = np.array([classes[name] for name in record.objects.classes], dtype=int)
        groups.append((moved(corners), numbers, record.objects.crowd))
    shapes, labels, dont_care = (np.concatenate(parts) for parts in zip(*groups, strict=True))
    visible = shapely.clip_by_rect(shapes, 0, 0, width, height)
    area = shapely.area(visible)
    mostly_hidden = area < min_visible * shapely.area(shapes)
    kept = area > 0
    results.update(
        img=cv2.cvtColor(image, cv2.COLOR_RGB2BGR),
        img_shape=(height, width),
        ori_shape=record.size and record.size[::-1],
        gt_bboxes=HorizontalBoxes(shapely.bounds(visible[kept]).astype(np.float32)),
        gt_bboxes_labels=labels[kept].astype(np.int64),
        gt_ignore_flags=(dont_care | mostly_hidden)[kept],
    )
    if with_polygons:
        points, owners = shapely.get_coordinates(shapes[kept], return_index=True)
        outlines = np.split(points, np.flatnonzero(np.diff(owners)) + 1) if len(points) else []
        results["gt_masks"] = PolygonMasks([[o.ravel()] for o in outlines], height, width)


def _lines(words: NDArray, record: Record) -> tuple[NDArray, NDArray]:
    """The outline of each line that the words name, and whether all its words are don't-care."""
    names = [name or f"alone {n}" for n, name in enumerate(record.attributes["line"])]
    _, numbers = np.unique(names, return_inverse=True)
    order = np.argsort(numbers, kind="stable")
    lines = shapely.geometrycollections(words[order], indices=numbers[order])
    return shapely.convex_hull(lines), np.bincount(numbers, ~record.dont_care) == 0
