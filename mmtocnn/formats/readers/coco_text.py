"""COCO-Text, versions 1 and 2: words on COCO's 2014 training images, all splits in one file."""

import math
from typing import Any

from mmtocnn.errors import InputError
from mmtocnn.formats import corners
from mmtocnn.formats.draft import Draft, DraftSet, Format
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.readers.coco import id_of

_FILE = "A COCO-Text file has the tables imgs and anns."
_IMAGE = "A COCO-Text image has a file_name."
_WORD = "A COCO-Text annotation has an image_id and a bbox [x, y, width, height]."
_ATTRIBUTES = ("legibility", "class", "language")
_ROUNDING = 0.25  # version 2 gives its boxes and its masks to a tenth of a pixel


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    (file,) = files
    roots = (labels.home, labels.home.parent)
    labels.look_in(root / sub / "train2014" for root in roots for sub in ("", "images"))
    with labels.faults.at(file, expected=_FILE):
        document = file.json()
        listed = document["imgs"]
        images = _read_images(file, listed, labels)
        for key, word in document["anns"].items():
            with labels.faults.at(file, f"annotation {key}", _WORD) as place:
                image_id = id_of(word["image_id"])
                if image_id in images:
                    attributes = {name: str(word.get(name, "")) for name in _ATTRIBUTES}
                    illegible = attributes["legibility"] == "illegible"
                    text = word.get("utf8_string")
                    images[image_id].add_text(place, _outline(word), text, illegible, attributes)
                elif image_id not in listed:
                    raise ValueError(f"image_id {image_id} is not listed in the file")


def _read_images(file: LabelFile, listed: dict[str, Any], labels: DraftSet) -> dict[str, Draft]:
    splits = {str(entry["set"]) for entry in listed.values() if "set" in entry}
    if labels.split is not None and labels.split not in splits:
        advice = f"Choose {' or '.join(sorted(splits))}" if splits else "Leave the split out"
        raise InputError(f"{file}: has no split {labels.split!r}. {advice}.")
    images = {}
    for key, entry in listed.items():
        if labels.split in (None, entry.get("set")):
            with labels.faults.at(file, f"image {key}", _IMAGE):
                size = entry.get("width"), entry.get("height")
                images[key] = labels.add_image(file, entry["file_name"], *size)
    return images


def _outline(word: dict[str, Any]) -> list[float]:
    """The word's polygon if it spans the word's box, on which the set is scored; else the box."""
    box = corners.from_xywh(word["bbox"])
    stated = word.get("mask") or word.get("polygon") or ()
    if len(stated) < 6:
        return box
    polygon = corners.from_polygon(stated)
    gap = math.dist(corners.extent(polygon), (box[0], box[1], box[4], box[5]))
    return polygon if gap < _ROUNDING else box


FORMAT = Format(
    name="coco-text",
    suffixes=(".json",),
    orientation="displayed",
    recognises=lambda file: file.has_keys("imgs", "anns"),
    read=_read,
    one_file=True,
    has_splits=True,
)
