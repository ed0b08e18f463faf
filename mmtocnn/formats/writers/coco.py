"""Writing records as COCO JSON, with nothing lost."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import shapely

from mmtocnn.files import replacing
from mmtocnn.formats.corners import unpadded
from mmtocnn.formats.image_finder import without_image_suffix
from mmtocnn.formats.record import Record
from mmtocnn.images import image_size


def write_coco(records: Sequence[Record], path: Path | str) -> None:
    """Write one COCO file. Text is category 1, and its don't-care regions have ``iscrowd``.

    Images are named relative to the file, so the two can be moved together.
    """
    path = Path(path)
    folder = path.parent.resolve()
    objects = [record.objects for record in records if record.objects is not None]
    classes = sorted({name for found in objects for name in found.classes})
    ids = {name: number for number, name in enumerate(dict.fromkeys(["text", *classes]), 1)}
    models = sorted({found.labelled_by for found in objects if found.labelled_by})
    annotations = (
        {"image_id": number, **annotation}
        for number, record in enumerate(records, 1)
        for annotation in (*text_entries(record, 1), *object_entries(record, ids))
    )
    about = f" Objects are model-labelled, by {', '.join(models)}." if models else ""
    document = {
        "info": {"description": "Written by mmtocnn." + about},
        "categories": [{"id": number, "name": name} for name, number in ids.items()],
        "images": [{"id": n, **_image(record, folder)} for n, record in enumerate(records, 1)],
        "annotations": [{"id": n, **entry} for n, entry in enumerate(annotations, 1)],
    }
    with replacing(path) as stream:
        stream.write(json.dumps(document).encode() + b"\n")


def _image(record: Record, folder: Path) -> dict[str, Any]:
    size = record.size
    if record.path is None:
        file_name = record.origin.image if record.origin else record.name
    else:
        real = record.path.parent.resolve() / record.path.name
        file_name = Path(os.path.relpath(real, folder)).as_posix()
        if size is None and real.exists():
            size = image_size(real, record.orientation)
    entry: dict[str, Any] = {"file_name": file_name}
    if size:
        entry.update(width=int(size[0]), height=int(size[1]))
    if record.name != without_image_suffix(PurePosixPath(file_name).name):
        entry["record_name"] = record.name
    entry.update(orientation=record.orientation, objects_labelled=record.objects is not None)
    if record.objects is not None and record.objects.labelled_by:
        entry["objects_labelled_by"] = record.objects.labelled_by
    return entry


def text_entries(record: Record, category: int) -> Iterator[dict[str, Any]]:
    """The annotations of a record's text, without ids."""
    if not len(record.polygons):
        return
    areas = shapely.area(shapely.polygons(record.polygons)).tolist()
    for index, (polygon, box) in enumerate(zip(record.polygons, record.boxes, strict=True)):
        entry = {
            "category_id": category,
            "bbox": _xywh(box),
            "area": areas[index],
            "segmentation": [np.ravel(unpadded(polygon)).tolist()],
            "iscrowd": int(record.dont_care[index]),
            "text": record.texts[index],
        }
        if record.scores is not None:
            entry["score"] = float(record.scores[index])
        if record.attributes:
            entry["attributes"] = {key: values[index] for key, values in record.attributes.items()}
        yield entry


def object_entries(record: Record, ids: dict[str, int]) -> Iterator[dict[str, Any]]:
    """Those of its objects, whose classes have these category ids."""
    if record.objects is None:
        return
    found = record.objects
    for box, name, crowd in zip(found.boxes, found.classes, found.crowd, strict=True):
        bbox = _xywh(box)
        area = bbox[2] * bbox[3]
        yield {"category_id": ids[name], "bbox": bbox, "area": area, "iscrowd": int(crowd)}


def _xywh(box: np.ndarray) -> list[float]:
    x1, y1, x2, y2 = box.tolist()
    return [x1, y1, x2 - x1, y2 - y1]
