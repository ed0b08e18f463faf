"""ICDAR 2015 and the sets laid out like it: corners and a transcription on each line."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DONT_CARE, DraftSet, Format
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.readers.icdar import images_of
from mmtocnn.formats.rows import Row, first_rows, rows_of, unquoted

_EXPECTED = "An ICDAR 2015 line is x1,y1,...,x4,y4,text."
_SURELY_CORNERS = 16  # numbers; no transcription is eight more
_SCRIPTS = "Arabic|Bangla|Chinese|Hindi|Japanese|Korean|Latin|Mixed|None|Symbols"
# The field that ICDAR MLT and RCTW put before every transcription.
FIELDS = {
    "script": re.compile(rf'"?({_SCRIPTS})"?[,;\t] ?'),
    "difficult": re.compile(r'([01])[,;\t] ?(?="|###)'),
}


def _read(files: list[LabelFile], labels: DraftSet, curved: bool = False) -> None:
    lines = [(file, image, row) for file, image, rows in images_of(files, labels) for row in rows]
    rows = [row for _, _, row in lines]
    transcribed = 2 * sum(map(_has_words, rows)) > len(rows)
    curved = curved or _are_polygons(rows)
    tails = [row.after(8) for row in rows if len(row.numbers) >= 8]
    field = next((key for key, start in FIELDS.items() if all(map(start.match, tails))), None)
    for file, image, row in lines:
        count = _coordinates(row, curved, transcribed)
        if curved and 0 < count < 6 and row.after(count) in ("#", DONT_CARE):
            continue  # Total-Text marks some specks with one point, which hides nothing
        with labels.faults.at(file, row.place, _EXPECTED) as place:
            count = count if count >= 6 else 8
            outline = corners.from_polygon(row.first(count, "coordinates"))
            text, attributes = row.after(count), {}
            if field and (stated := FIELDS[field].match(text)):
                text, attributes = text[stated.end() :], {field: stated[1]}
            text = DONT_CARE if curved and text == "#" else unquoted(text)
            if attributes.get("difficult") == "1":
                image.add_text(place, outline, text.replace(DONT_CARE, ""), True, attributes)
            else:
                image.add_text(place, outline, text, None, attributes)


def _has_words(row: Row) -> bool:
    return bool(row.after(len(row.numbers)))


def _coordinates(row: Row, curved: bool, transcribed: bool) -> int:
    """How many of a line's numbers are not its transcription."""
    found = len(row.numbers)
    if not curved and found < _SURELY_CORNERS:
        return 8
    if transcribed and found > 8 and not _has_words(row) and not row.line.endswith(row.separator):
        found -= 1
    return found // 2 * 2


def _are_polygons(rows: list[Row]) -> bool:
    """Whether the numbers after the eighth are further corners, and not text such as 1,250,000."""
    some_bare = any(len(row.numbers) == 8 and not row.after(8) for row in rows)
    long = (row for row in rows if len(row.numbers) >= 10)
    votes = [
        _is_outline(r.numbers) for r in long if some_bare or _has_words(r) or len(r.numbers) > 11
    ]
    return 2 * sum(votes) > len(votes)


def _is_outline(numbers: list[float]) -> bool:
    if len(numbers) >= _SURELY_CORNERS:
        return True
    points = np.reshape(numbers[: len(numbers) // 2 * 2], (-1, 2))
    points = points.clip(-corners.MAX_COORDINATE, corners.MAX_COORDINATE)
    near = np.ptp(points, axis=0).max() <= 4 * np.ptp(points[:4], axis=0).max()
    return bool(near and shapely.Polygon(points).is_valid)


def _has_corners(file: LabelFile) -> bool:
    """Numbers between spaces are MSRA-TD500's or YOLO's, and so are fractions."""
    rows = (row for row in first_rows(file) if len(row.numbers) >= 8 and row.separator != " ")
    return any(row.separator == "," or max(row.numbers[1:8]) > 2 for row in rows)


def _is_total_text(file: LabelFile) -> bool:
    named = re.fullmatch(r"img[0-9]+\.jpg\.txt", file.path.name, re.IGNORECASE)
    return bool(named) and _are_polygons(rows_of(file))


FORMAT = Format(
    name="icdar2015",
    suffixes=(".txt", ".csv"),
    orientation="displayed",
    recognises=_has_corners,
    read=_read,
)
TOTAL_TEXT = replace(
    FORMAT,
    name="total-text",
    orientation="stored",
    recognises=_is_total_text,
    read=partial(_read, curved=True),
    refines=FORMAT.name,
)
