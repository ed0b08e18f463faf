"""ICDAR 2015 and the sets laid out like it: corners and a transcription on each line."""

import re
from dataclasses import replace

import numpy as np
import shapely

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DONT_CARE, Draft, DraftSet, Format
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.readers.icdar import NUMBER, images_of, unquoted

_EXPECTED = "An ICDAR 2015 line is x1,y1,...,x4,y4,text."
_COORDINATE = re.compile(rf"\s*{NUMBER}\s*")

EIGHT_NUMBERS = re.compile(rf"({NUMBER}\s*,\s*){{7}}{NUMBER}")


def _read(files: list[LabelFile], labels: DraftSet, curved: bool = False) -> None:
    rows = [
        (file, image, place, line.split(","))
        for file, image, lines in images_of(files, labels)
        for place, line in lines
    ]
    curved = curved or _are_polygons([fields for *_, fields in rows])
    for file, image, place, fields in rows:
        with labels.faults.at(file, place, _EXPECTED):
            _add(image, place, fields, curved)


def _leading_numbers(fields: list[str]) -> int:
    return next((i for i, f in enumerate(fields) if not _COORDINATE.fullmatch(f)), len(fields))


def _are_polygons(rows: list[list[str]]) -> bool:
    """Whether the numbers after the eighth are further corners, and not text such as 1,250,000."""
    transcribed = all(len(row) != 8 for row in rows)
    votes = []
    for row in rows:
        if len(row) >= 10 and (count := _leading_numbers(row)) >= 10:
            amount = transcribed and count == len(row) <= 11
            votes.append(not amount and _is_outline(row[:count]))
    return 2 * sum(votes) > len(votes)


def _is_outline(fields: list[str]) -> bool:
    if len(fields) >= 16:
        return True
    points = np.array(fields[: len(fields) // 2 * 2], dtype=np.float64).reshape(-1, 2)
    near = np.ptp(points, axis=0).max() <= 4 * np.ptp(points[:4], axis=0).max()
    return bool(near and shapely.Polygon(points).is_valid)


def _add(image: Draft, place: str, fields: list[str], curved: bool) -> None:
    found = _leading_numbers(fields)
    count = found // 2 * 2 if curved else 8
    text = ",".join(fields[count:]).strip()
    if curved and text == "#":
        text = DONT_CARE
    if curved and 0 < count < 6 and text == DONT_CARE:
        return  # Total-Text marks some specks with one point, which hides nothing
    if found < (6 if curved else 8) and (curved or len(fields) < 8):
        raise ValueError(f"expected 8 coordinates, found {found}")
    image.add_text(place, corners.from_polygon(fields[:count]), unquoted(text))


def _is_total_text(file: LabelFile) -> bool:
    named = re.fullmatch(r"img[0-9]+\.jpg\.txt", file.path.name, re.IGNORECASE)
    return bool(named) and _are_polygons([line.split(",") for _, line in file.lines()])


FORMAT = Format(
    name="icdar2015",
    suffixes=(".txt", ".csv"),
    orientation="displayed",
    recognises=lambda file: file.opens_with(EIGHT_NUMBERS),
    read=_read,
)
TOTAL_TEXT = replace(
    FORMAT,
    name="total-text",
    orientation="stored",
    recognises=_is_total_text,
    read=lambda files, labels: _read(files, labels, curved=True),
    refines=FORMAT.name,
)
