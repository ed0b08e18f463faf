"""ICDAR 2013: an upright box and a quoted word on each line, set apart by spaces or commas."""

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.readers.icdar import images_of
from mmtocnn.formats.rows import Row, first_rows, unquoted

_EXPECTED = 'An ICDAR 2013 line is left, top, right, bottom, "text".'


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    for file, image, rows in images_of(files, labels):
        for row in rows:
            with labels.faults.at(file, row.place, _EXPECTED) as place:
                box = corners.from_box(row.first(4, "coordinates"))
                if len(row.numbers) > 5:
                    raise ValueError("expected 4 coordinates, found more")
                text = unquoted(row.after(4))
                # A spreadsheet quotes the space and the quoted word once more.
                image.add_text(place, box, unquoted(text[1:]) if text.startswith(' "') else text)


def _is_box_and_quote(row: Row) -> bool:
    return len(row.numbers) in (4, 5) and row.after(4).startswith('"')


FORMAT = Format(
    name="icdar2013",
    suffixes=(".txt", ".csv"),
    orientation="stored",
    recognises=lambda file: any(map(_is_box_and_quote, first_rows(file))),
    read=_read,
)
