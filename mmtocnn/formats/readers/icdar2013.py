"""ICDAR 2013: an upright box and a quoted word on each line, set apart by spaces or commas."""

import re
from functools import partial

from mmtocnn.formats import corners
from mmtocnn.formats.draft import Format
from mmtocnn.formats.readers.icdar import NUMBER, read_words, unquoted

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


FORMAT = Format(
    name="icdar2013",
    suffix=".txt",
    orientation="stored",
    recognises=lambda file: file.opens_with(_BOX_AND_QUOTE),
    read=partial(read_words, parse=_parse, expected=_EXPECTED),
)
