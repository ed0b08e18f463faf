"""COCO JSON: text, objects or both."""

from dataclasses import replace
from functools import partial
from typing import Any

from mmtocnn.formats import corners
from mmtocnn.formats.classes import TEXT_LABELS, names_text, text_classes
from mmtocnn.formats.draft import Draft, DraftSet, Format
from mmtocnn.formats.label_files import LabelFile, flag

_FILE = "A COCO file has the lists images, annotations and categories."
_IMAGE = "A COCO image has an id of its own and a file_name."
_ANNOTATION = "A COCO annotation has an image_id, a category_id and a bbox [x, y, width, height]."


def _read(files: list[LabelFile], labels: DraftSet, lone_class_is_text: bool = True) -> None:
    (file,) = files
    # annotations/instances_train2017.json has its images in train2017/ or images/train2017/.
    parts = dict.fromkeys([file.path.stem, file.path.stem.rpartition("_")[2]])
    roots = (labels.home, labels.home.parent)
    labels.look_in(root / sub / part for part in parts for root in roots for sub in ("", "images"))
    with labels.faults.at(file, expected=_FILE):
        document = file.json()
        categories = {id_of(entry["id"]): str(entry["name"]) for entry in document["categories"]}
        classes = _classes(document["categories"])
        text = text_classes(classes) if lone_class_is_text else set(filter(names_text, classes))
        if text and len(classes) == 1:
            text = set(categories.values())
        images = _read_images(file, document["images"], labels, bool(classes - text))
        for number, entry in enumerate(document["annotations"], 1):
            key = entry.get("id") if isinstance(entry, dict) else None
            place = f"annotation number {number}" if key is None else f"annotation {key}"
            with labels.faults.at(file, place, _ANNOTATION):
                image = _referred(images, entry, "image_id")
                category = _referred(categories, entry, "category_id")
                if category in text:
                    _add_text(image, place, entry, category)
                else:
                    box = corners.from_xywh(entry["bbox"]) if "bbox" in entry else _outline(entry)
                    image.add_object(box, category, _is_crowd(entry))


def _classes(categories: list[dict[str, Any]]) -> set[str]:
    """The names of the categories, less those that an export adds only as others' parent."""
    parents = {c.get("supercategory") for c in categories if c.get("supercategory") != c["name"]}
    names = {str(category["name"]) for category in categories}
    return {name for name in names if name not in parents or names_text(name)}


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


def _add_text(image: Draft, place: str, entry: dict[str, Any], category: str) -> None:
    attributes = entry.get("attributes")
    attributes = {k: str(v) for k, v in attributes.items()} if isinstance(attributes, dict) else {}
    if category in TEXT_LABELS:
        attributes.setdefault("category", category)
    keys = ("text", "transcription", "utf8_string")
    stated = (source[key] for source in (entry, attributes) for key in keys if key in source)
    score = entry.get("score")
    image.add_text(
        place,
        _outline(entry),
        next(stated, ""),
        _is_crowd(entry) or None,
        attributes,
        None if score is None else corners.numbers([score])[0],
    )


def _is_crowd(entry: dict[str, Any]) -> bool:
    return flag(entry.get("iscrowd")) or flag(entry.get("ignore"))


def _outline(entry: dict[str, Any]) -> list[float]:
    """An annotation's polygon; its box if it has none, a mask, or several parts."""
    parts = entry.get("segmentation")
    if isinstance(parts, list) and parts:
        if not isinstance(parts[0], list):
            return corners.from_polygon(parts)
        if len(parts) == 1 and parts[0]:
            return corners.from_polygon(parts[0])
    return corners.from_xywh(entry["bbox"])


FORMAT = Format(
    name="coco",
    suffixes=(".json",),
    orientation="displayed",
    recognises=lambda file: file.has_keys("images", "annotations"),
    read=_read,
    one_file=True,
)
OBJECTS = replace(FORMAT, read=partial(_read, lone_class_is_text=False))
"""The same for a file that is known to hold objects, whose only class is therefore not text."""
