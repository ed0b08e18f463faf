"""LabelMe: a JSON file of shapes for each image."""

import base64
import hashlib
import math
import os
from pathlib import Path
from typing import Any, NamedTuple

import shapely

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats import corners
from mmtocnn.formats.classes import TEXT_LABELS, names_object, names_text
from mmtocnn.formats.draft import DONT_CARE, Draft, DraftSet, Format, marked_dont_care
from mmtocnn.formats.label_files import LabelFile

_FILE = "A LabelMe file has shapes and an imagePath."
_SHAPE = "A shape has a label and points, and outlines a region."
_IGNORED = (DONT_CARE, "__ignore__")
_CIRCLE_CORNERS = 24


class _Shape(NamedTuple):
    image: Draft
    place: str
    label: str
    outline: list[float]
    description: Any
    dont_care: bool


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    shapes: list[_Shape] = []
    for file in files:
        with labels.faults.at(file, expected=_FILE):
            if file.has_keys("shapes") or not labels.passes_over(file, file.path.stem):
                shapes += _shapes(file, labels)
    names = [shape.label for shape in shapes if shape.label not in _IGNORED]
    are_classes = _are_classes(names, labels)
    text = labels.text_classes(set(names)) if are_classes else set(names)
    for image in labels.drafts:
        image.objects_labelled = not text.issuperset(names)
    for image, place, label, outline, description, dont_care in shapes:
        if label in _IGNORED:
            image.add_text(place, outline, dont_care=True)
        elif label in text:
            image.add_text(place, outline, description if are_classes else label, dont_care or None)
        else:
            image.add_object(outline, label)


def _shapes(file: LabelFile, labels: DraftSet) -> list[_Shape]:
    """One for each instance: shapes of one label and one ``group_id`` are its parts."""
    document = file.json()
    entries = document["shapes"]
    image = _image(file, document, labels)
    shapes: dict[object, _Shape] = {}
    for number, entry in enumerate(entries, 1):
        with labels.faults.at(file, f"shape {number}", _SHAPE) as place:
            label = "" if entry["label"] is None else str(entry["label"]).strip()
            marked = marked_dont_care({**entry, **(entry.get("flags") or {})})
            shape = _Shape(image, place, label, _outline(entry), entry.get("description"), marked)
            key = number if entry.get("group_id") is None else (label, entry["group_id"])
            shapes[key] = _joined(shapes[key], shape) if key in shapes else shape
    return list(shapes.values())


def _joined(first: _Shape, second: _Shape) -> _Shape:
    flat = first.outline + second.outline
    hull = shapely.MultiPoint(list(zip(flat[::2], flat[1::2], strict=True))).convex_hull
    return first._replace(
        outline=corners.from_points(shapely.get_coordinates(hull)[:-1].tolist()),
        description=first.description or second.description,
        dont_care=first.dont_care or second.dont_care,
    )


def _image(file: LabelFile, document: dict[str, Any], labels: DraftSet) -> Draft:
    """The image of the file's own name wins, since renaming the pair leaves imagePath behind."""
    stated, stem = document["imagePath"].replace("\\", "/"), file.path.stem
    size = document.get("imageWidth"), document.get("imageHeight")
    path = labels.image_of(file, stated)
    if path is None or path.stem != stem:
        path = labels.image_of(file, stem) or path
    if path is None and not document.get("imageData") and file.path.parent == labels.top:
        return labels.add_image(file, stated, *size)
    name = path.name if path else stated.rpartition("/")[2]
    image = labels.add_image_of(file, name, *size)
    image.path = path or image.path
    if image.path is None and document.get("imageData"):
        image.path = _unpacked(document["imageData"], name)
    return image


def _unpacked(embedded: str, name: str) -> Path:
    """A file in the user's cache for an image that exists only inside its labels."""
    content = base64.b64decode(embedded)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = cache / "mmtocnn" / "labelme" / hashlib.sha256(content).hexdigest()[:32] / name
    if not path.is_file():
        with replacing(path) as stream:
            stream.write(content)
    return path


def _are_classes(names: list[str], labels: DraftSet) -> bool:
    """People type either a class or the transcription as a shape's label.

    Transcriptions seldom repeat, and seldom read "text"; but they may well read "English".
    """
    if labels.named_classes is not None:
        return "*" not in labels.named_classes
    distinct, text = set(names), [name for name in names if names_text(name)]
    if len(distinct) > 1 and len(names) >= 10 * len(distinct):
        return True
    if 2 * len(text) > len(names) or (text and all(map(names_object, distinct - set(text)))):
        return True
    plain = [name for name in text if name.title() not in TEXT_LABELS]
    if len(plain) == 1 and 3 < len(distinct) <= len(names) <= 10:
        raise InputError(
            f"{labels.top}: {plain[0]!r} could be a class or a transcription. Give "
            f"--text-classes {plain[0]} if the labels are classes, or '*' if all shapes are text."
        )
    return 10 * len(plain) >= len(names)


def _outline(shape: dict[str, Any]) -> list[float]:
    kind, points = shape.get("shape_type") or "polygon", shape["points"]
    if kind in ("rectangle", "mask") and len(points) == 2:
        return corners.from_box([*points[0], *points[1]])
    if kind == "circle":  # its centre, and a point on it
        x, y, *rim = corners.numbers([*points[0], *points[1]])
        radius = math.dist((x, y), rim)
        angles = [math.tau * step / _CIRCLE_CORNERS for step in range(_CIRCLE_CORNERS)]
        points = [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]
    if kind in ("line", "linestrip", "point", "points"):
        raise ValueError(f"a {kind} does not outline a region")
    return corners.from_points(points)


FORMAT = Format(
    name="labelme",
    suffixes=(".json",),
    orientation="displayed",
    recognises=lambda file: file.has_keys("shapes"),
    read=_read,
)
