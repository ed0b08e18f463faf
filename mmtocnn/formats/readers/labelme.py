"""LabelMe: a JSON file of shapes for each image."""

from typing import Any

from mmtocnn.formats import corners
from mmtocnn.formats.classes import names_text
from mmtocnn.formats.draft import DONT_CARE, Draft, DraftSet, Format
from mmtocnn.formats.label_files import LabelFile, flag

_FILE = "A LabelMe file has shapes and an imagePath."
_SHAPE = "A shape has a label and points, and is a polygon or a rectangle."
_DONT_CARE_FLAGS = ("difficult", "ignore", "dont_care")


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    shapes: list[tuple[Draft, str, str, list[float], dict[str, Any]]] = []
    for file in files:
        with labels.faults.at(file, expected=_FILE):
            document = file.json()
            entries = document["shapes"]
            size = document.get("imageWidth"), document.get("imageHeight")
            image = labels.add_image(file, _image_name(file, document, labels), *size)
            for number, shape in enumerate(entries, 1):
                with labels.faults.at(file, f"shape {number}", _SHAPE) as place:
                    shapes.append((image, place, _label(shape), _outline(shape), shape))

    names = [label for _, _, label, _, _ in shapes if label != DONT_CARE]
    are_classes = _are_classes(names)
    has_objects = are_classes and not all(map(names_text, names))
    for image in labels.drafts:
        image.objects_labelled = has_objects
    for image, place, label, outline, shape in shapes:
        with labels.faults.at(image.origin.file, place, _SHAPE):
            flags = {**shape, **(shape.get("flags") or {})}
            flagged = any(flag(flags.get(name)) for name in _DONT_CARE_FLAGS)
            if label == DONT_CARE or not are_classes:
                image.add_text(place, outline, label, flagged or None)
            elif names_text(label):
                image.add_text(place, outline, shape.get("description"), flagged or None)
            else:
                image.add_object(outline, label)


def _image_name(file: LabelFile, document: dict[str, Any], labels: DraftSet) -> str:
    """The image of the file's own name wins, since renaming the pair leaves imagePath behind."""
    stated = document["imagePath"]
    found = labels.finder.find(stated)
    if found is not None and found.stem == file.path.stem:
        return stated
    namesake = labels.finder.find(file.path.stem)
    return namesake.name if namesake else stated


def _label(shape: dict[str, Any]) -> str:
    return "" if shape["label"] is None else str(shape["label"]).strip()


def _are_classes(labels: list[str]) -> bool:
    """People type either a class or the transcription as a shape's label.

    Transcriptions seldom read "text" and seldom repeat. So labels are classes if a tenth of them
    name text, or if any does and the average label is used ten times.
    """
    text = sum(map(names_text, labels))
    return 10 * text >= len(labels) or (text > 0 and 10 * len(set(labels)) <= len(labels))


def _outline(shape: dict[str, Any]) -> list[float]:
    kind, points = shape.get("shape_type") or "polygon", shape["points"]
    if kind in ("rectangle", "mask") and len(points) == 2:
        return corners.from_box([*points[0], *points[1]])
    if kind in ("circle", "line", "linestrip", "point", "points"):
        raise ValueError(f"a {kind} does not outline a region")
    return corners.from_points(points)


FORMAT = Format(
    name="labelme",
    suffixes=(".json",),
    orientation="displayed",
    recognises=lambda file: file.has_keys("shapes"),
    read=_read,
)
