"""Joining one file's objects to another's text, image by image."""

import logging
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mmtocnn.formats.faults import Faults
from mmtocnn.formats.record import Objects, Record
from mmtocnn.images import Orientation, reorient

# COCO's 2017 release has the same images as that of 2014, without this in their names.
_COCO_2014 = re.compile(r"^COCO_(train|val)2014_")


def join_objects(
    records: list[Record], sources: list[Record], file: Path | str, faults: Faults
) -> None:
    """Give each record the objects of the source of the same name, if there is one."""
    uses = Counter(_short_name(source) for source in sources)
    by_short_name = {_short_name(s): s for s in sources if uses[_short_name(s)] == 1}
    by_name = {source.name: source for source in sources}
    joined = 0
    for record in records:
        source = by_name.get(record.name) or by_short_name.get(_short_name(record))
        if source is not None and source.objects is not None:
            joined += 1
            with faults.at(file, f"image {source.name}", "Label the objects on the same images."):
                record.objects = _fitted(source.objects, source, record, file)
    if records and not joined:
        faults.append(
            f"{file}: has objects for none of the set's images, such as {records[0].name}. "
            "Name the object labels of the same images."
        )


def reoriented_boxes(
    boxes: NDArray[np.float64], image: Path, source: Orientation, target: Orientation
) -> NDArray[np.float64]:
    """(M, 4) x1, y1, x2, y2, moved from one orientation of an image to another."""
    ends = reorient(boxes.reshape(-1, 2, 2), image, source, target)
    return np.concatenate([ends.min(axis=1), ends.max(axis=1)], axis=1)


def _short_name(record: Record) -> str:
    return _COCO_2014.sub("", record.name.rpartition("/")[2])


def _fitted(objects: Objects, source: Record, record: Record, file: Path | str) -> Objects:
    boxes = objects.boxes
    if record.path is not None:
        boxes = reoriented_boxes(boxes, record.path, source.orientation, record.orientation)
    if source.size and record.size and sorted(source.size) != sorted(record.size):
        raise ValueError(f"its size is {source.size} here and {record.size} in the text labels")
    # Not a fault, since a user cannot be asked to mend a public file of objects.
    has_area = objects.has_area
    if not has_area.all():
        logging.getLogger(__name__).warning(
            "%s, image %s: left out %d object(s) of zero area.",
            file,
            source.name,
            (~has_area).sum(),
        )
    return replace(objects, boxes=boxes).only(has_area)
