"""COCO JSON: text, objects or both."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mmtocnn.formats import corners
from mmtocnn.formats.classes import TEXT_LABELS, names_text
from mmtocnn.formats.draft import Draft, DraftSet, Format, marked_dont_care
from mmtocnn.formats.label_files import LabelFile, flag
from mmtocnn.geometry.rectangles import corners_of, smallest_rectangles

_FILE = "A COCO file has the lists images, annotations and categories."
_IMAGE = "A COCO image has an id of its own and a file_name."
_ANNOTATION = "A COCO annotation has an image_id, a category_id and a bbox [x, y, width, height]."


def _read(files: list[LabelFile], labels: DraftSet, of_objects: bool = False) -> None:
    (file,) = files
    # annotations/instances_train2017.json has its images in train2017/ or images/train2017/.
    parts = dict.fromkeys([file.path.stem, file.path.stem.rpartition("_")[2]])
    roots = (labels.home, labels.home.parent)
    folders = [root / sub / part for part in parts for root in roots for sub in ("", "images")]
    labels.look_in([*folders, *roots] if labels.home.name == "annotations" else folders)
    with labels.faults.at(file, expected=_FILE):
        document = file.json()
        categories = {id_of(entry["id"]): str(entry["name"]) for entry in document["categories"]}
        classes, under_text = _classes(document)
        ours = any("objects_labelled" in entry for entry in document["images"][:1])
        text = set(filter(names_text, classes))
        if labels.named_classes is not None:
            text = labels.text_classes(set(categories.values()))
        elif not (of_objects or ours):
            text = under_text if under_text and not text else labels.text_classes(classes)
        images = _read_images(file, document["images"], labels, bool(classes - text))
        for number, entry in enumerate(document["annotations"], 1):
            key = entry.get("id") if isinstance(entry, dict) else None
            place = f"annotation number {number}" if key is None else f"annotation {key}"
            with labels.faults.at(file, place, _ANNOTATION):
                image = _referred(images, entry, "image_id")
                category = _referred(categories, entry, "category_id")
                if category in text:
                    _add_text(image, place, entry, category, ours)
                else:
                    box = _box(entry) if "bbox" in entry else _outline(entry)
                    image.add_object(box, category, _is_crowd(entry))


def _classes(document: dict[str, Any]) -> tuple[set[str], set[str]]:
    """The categories, less those that are only others' parent; and those whose parent is text."""
    categories = document["categories"]
    used = {id_of(a.get("category_id")) for a in document["annotations"] if isinstance(a, dict)}
    parents = {c.get("supercategory") for c in categories if c.get("supercategory") != c["name"]}
    kept = [c for c in categories if c["name"] not in parents or id_of(c["id"]) in used]
    under_text = [c for c in kept if names_text(str(c.get("supercategory")))]
    return {str(c["name"]) for c in kept}, {str(c["name"]) for c in under_text}


def id_of(value: Any) -> str:
    """An id as a key, the same for 7, "7" and the 7.0 that a data frame's export leaves."""
    return str(value).removesuffix(".0")


def _read_images(
    file: LabelFile, entries: list[Any], labels: DraftSet, has_objects: bool
) -> dict[str, Draft]:
    images: dict[str, Draft] = {}
    for number, entry in enumerate(entries, 1):
        with labels.faults.at(file, f"image number {number}", _IMAGE):
            key = id_of(entry["id"])
            if key in images:
                raise ValueError(f"id {key} is used twice")
            image = labels.add_image(file, entry["file_name"], *map(entry.get, ("width", "height")))
            images[key] = image
            image.name = str(entry.get("record_name", ""))
            image.objects_labelled = entry.get("objects_labelled", has_objects)
            image.objects_labelled_by = entry.get("objects_labelled_by")
            if entry.get("orientation") == "stored":
                image.orientation = "stored"
    return images


def _referred(table: dict[str, Any], entry: dict[str, Any], key: str) -> Any:
    found = table.get(id_of(entry[key]))
    if found is None:
        raise ValueError(f"{key} {entry[key]} is not listed in the file")
    return found


def _add_text(image: Draft, place: str, entry: dict[str, Any], category: str, ours: bool) -> None:
    given = _attributes(entry)
    attributes = {key: "" if value is None else str(value) for key, value in given.items()}
    if category in TEXT_LABELS:
        attributes.setdefault("category", category)
    keys = ("text", "transcription", "utf8_string")
    stated = (source[k] for source in (entry, given) for k in keys if source.get(k) is not None)
    score = entry.get("score")
    image.add_text(
        place,
        _outline(entry),
        next(stated, ""),
        _is_crowd(entry) or (not ours and marked_dont_care(given)) or None,
        attributes,
        None if score is None else corners.numbers([score])[0],
    )


def _is_crowd(entry: dict[str, Any]) -> bool:
    return (flag(entry.get("iscrowd")) and not _is_cvat_mask(entry)) or flag(entry.get("ignore"))


def _attributes(entry: dict[str, Any]) -> dict[str, Any]:
    attributes = entry.get("attributes")
    return attributes if isinstance(attributes, dict) else {}


def _is_cvat_mask(entry: dict[str, Any]) -> bool:
    """CVAT sets ``iscrowd`` on every mask, and gives every shape the attribute ``occluded``."""
    return isinstance(entry.get("segmentation"), dict) and "occluded" in _attributes(entry)


def _box(entry: dict[str, Any]) -> list[float]:
    """CVAT gives a rotated box as it was before the turn, with the degrees among its attributes."""
    box = corners.from_xywh(entry["bbox"])
    degrees = 0 if entry.get("segmentation") else _attributes(entry).get("rotation")
    return corners.rotated(box, math.radians(corners.numbers([degrees])[0])) if degrees else box


def _around_mask(mask: dict[str, Any]) -> list[float]:
    """The smallest rectangle around uncompressed run lengths, which go down column by column."""
    height = int(mask["size"][0])
    ends = np.cumsum(mask["counts"])
    x, y = np.divmod([ends[:-1:2], ends[1::2] - 1], height)  # each run's first and last pixel
    wraps = x[0] != x[1]
    xs = np.concatenate([*x, x[0, wraps], x[1, wraps]])
    ys = np.concatenate([*y, np.full(wraps.sum(), height - 1), np.zeros(wraps.sum())])
    points = np.column_stack([xs, ys])[:, None] + [[0, 0], [1, 0], [1, 1], [0, 1]]
    return corners.from_polygon(corners_of(smallest_rectangles(points.reshape(1, -1, 2))).ravel())


def _outline(entry: dict[str, Any]) -> list[float]:
    """An annotation's polygon; its box if it has none, a crowd's mask, or several parts."""
    parts: Any = entry.get("segmentation")
    if _is_cvat_mask(entry) and isinstance(parts["counts"], list) and len(parts["counts"]) > 1:
        return _around_mask(parts)
    if isinstance(parts, list) and parts:
        if not isinstance(parts[0], list):
            return corners.from_polygon(parts)
        if len(parts) == 1 and parts[0]:
            return corners.from_polygon(parts[0])
    return _box(entry)


FORMAT = Format(
    name="coco",
    suffixes=(".json",),
    orientation="displayed",
    recognises=lambda file: file.has_keys("images", "annotations"),
    read=_read,
    one_file=True,
)
OBJECTS = replace(FORMAT, read=partial(_read, of_objects=True))
"""The same for a file that is known to hold objects, whose classes leave no doubt."""
