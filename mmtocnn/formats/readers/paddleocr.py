"""PaddleOCR's ``Label.txt``, as PPOCRLabel writes it: an image, a tab and its JSON on each line."""

import json
import re
from typing import Any

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile

_LINE = 'A PaddleOCR line is an image, a tab, and [{"transcription": ..., "points": ...}].'
_FOLDER_FILE = "Label.txt"
_IMAGE_AND_LIST = re.compile(r"[^\t]+\t\s*\[\s*[{\]]")


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    labels.look_in([labels.home, labels.home.parent])
    for file in files:
        _read_file(file, labels, len(files) > 1 or bool(labels.name_of(file, "")))


def _read_file(file: LabelFile, labels: DraftSet, nested: bool) -> None:
    for line_place, line in file.lines():
        with labels.faults.at(file, line_place, _LINE):
            name, words = _parse(line)
            own = name.replace("\\", "/").rpartition("/")[2]
            if nested and file.path.name == _FOLDER_FILE and name.count("/") == 1:
                image = labels.add_image_of(file, own)  # PPOCRLabel names only the last folder
            else:
                image = labels.add_image(file, name)
            for index, word in enumerate(words, 1):
                with labels.faults.at(file, f"{line_place}, box {index}", _LINE) as place:
                    # "difficult" only keeps a word out of the recogniser's training set.
                    text = word.get("transcription")
                    outline = corners.from_points(word["points"])
                    image.add_text(place, outline, text, True if text == "*" else None)


def _parse(line: str) -> tuple[str, list[Any]]:
    name, tab, words = line.partition("\t")
    if not tab:
        raise ValueError("there is no tab")
    try:
        return name.strip(), json.loads(words)
    except json.JSONDecodeError as error:
        column = len(name) + 1 + error.colno
        raise ValueError(f"not valid JSON at column {column} ({error.msg})") from error


FORMAT = Format(
    name="paddleocr",
    suffixes=(".txt",),
    orientation="displayed",
    recognises=lambda file: file.opens_with(_IMAGE_AND_LIST),
    read=_read,
    one_file=True,
    folder_file=_FOLDER_FILE,
)
