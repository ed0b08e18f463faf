"""ICDAR 2013: an upright box and a quoted word on each line, set apart by spaces or commas."""

import re

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.readers.icdar import NUMBER, images_of, unquoted

_EXPECTED = 'An ICDAR 2013 line is left, top, right, bottom, "text".'
_GAP = r"(?:\s*,\s*|\s+)"
_BOX_AND_QUOTE = re.compile(rf'({NUMBER}{_GAP}){{4}}"')
_MORE_NUMBERS = re.compile(rf"{NUMBER}{_GAP}{NUMBER}")


def _parse(line: str) -> tuple[list[float], str]:
    fields = re.split(_GAP, line, maxsplit=4)
    text = fields[4] if len(fields) > 4 else ""
    if _MORE_NUMBERS.match(text):
        raise ValueError("expected 4 coordinates, found more")
    return corners.from_box(fields[:4]), unquoted(text)


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    for file, image, lines in images_of(files, labels):
        for place, line in lines:
            with labels.faults.at(file, place, _EXPECTED):
                image.add_text(place, *_parse(line))


FORMAT = Format(
    name="icdar2013",
    suffixes=(".txt",),
    orientation="stored",
    recognises=lambda file: file.opens_with(_BOX_AND_QUOTE),
    read=_read,
)
