"""ICDAR 2015: four corners and a transcription on each line."""

import re
from functools import partial

from mmtocnn.formats import corners
from mmtocnn.formats.draft import Format
from mmtocnn.formats.readers.icdar import NUMBER, read_words, unquoted

_EXPECTED = "An ICDAR 2015 line is x1,y1,...,x4,y4,text."

EIGHT_NUMBERS = re.compile(rf"({NUMBER}\s*,\s*){{7}}{NUMBER}")


def _parse(line: str) -> tuple[list[float], str]:
    fields = line.split(",", 8)
    if len(fields) < 8:
        found = sum(bool(re.fullmatch(NUMBER, field.strip())) for field in fields)
        raise ValueError(f"expected 8 coordinates, found {found}")
    text = fields[8].strip() if len(fields) > 8 else ""
    if EIGHT_NUMBERS.match(text):  # sets of curved text are laid out the same way
        raise ValueError("expected 8 coordinates, found 16 or more; if some are text, quote it")
    return corners.from_polygon(fields[:8]), unquoted(text)


FORMAT = Format(
    name="icdar2015",
    suffix=".txt",
    orientation="displayed",
    recognises=lambda file: file.opens_with(EIGHT_NUMBERS),
    read=partial(read_words, parse=_parse, expected=_EXPECTED),
)
