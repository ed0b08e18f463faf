"""OpenALPR's benchmark: beside each image a line with its name, a plate's box and its number."""

import re

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile

_EXPECTED = "An OpenALPR line is: image x y width height number."
_IMAGE_AND_BOX = re.compile(r"\S+\.(jpe?g|png)(\s+-?[0-9]+){4}\s", re.IGNORECASE)


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    for file in files:
        with labels.faults.at(file):
            lines = file.lines()
            image = labels.add_image_of(file, file.path.stem)
            for place, line in lines:
                with labels.faults.at(file, place, _EXPECTED):
                    fields = line.split()
                    image.add_text(place, corners.from_xywh(fields[1:5]), " ".join(fields[5:]))


FORMAT = Format(
    name="openalpr",
    suffixes=(".txt",),
    orientation="displayed",
    recognises=lambda file: file.opens_with(_IMAGE_AND_BOX),
    read=_read,
)
