"""MSRA-TD500: beside each image a ``.gt`` file of rotated rectangles."""

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.rows import rows_of

_EXPECTED = "An MSRA-TD500 line is: index difficult x y width height angle."


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    for file in files:
        with labels.faults.at(file):
            rows = rows_of(file)
            image = labels.add_image_of(file, file.path.stem)
            for row in rows:
                with labels.faults.at(file, row.place, _EXPECTED) as place:
                    values = corners.numbers(row.only_numbers())
                    if len(values) != 7:
                        raise ValueError(f"expected 7 numbers, found {len(values)}")
                    if values[1] not in (0, 1):
                        raise ValueError(f"expected 0 or 1 for difficult, found {values[1]:g}")
                    rectangle = corners.rotated(corners.from_xywh(values[2:6]), values[6])
                    image.add_text(place, rectangle, dont_care=values[1] == 1)


FORMAT = Format(
    name="td500", suffixes=(".gt",), orientation="stored", recognises=lambda file: True, read=_read
)
