"""Street View Text: one XML file of upright words."""

from typing import Any

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile

_IMAGE = "An SVT image has an imageName."
_WORD = "An SVT taggedRectangle has x, y, width and height."


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    (file,) = files
    for number, entry in enumerate(file.xml().iter("image"), 1):
        with labels.faults.at(file, f"image number {number}", _IMAGE):
            parts: dict[str, Any] = {child.tag.replace("Res", "res"): child for child in entry}
            name, size = (parts["imageName"].text or "").strip(), parts.get("resolution", {})
            image = labels.add_image(file, name, size.get("x"), size.get("y"))
            for index, word in enumerate(entry.iter("taggedRectangle"), 1):
                with labels.faults.at(file, f"{name}, word {index}", _WORD) as place:
                    box = corners.from_xywh(word.attrib[k] for k in ("x", "y", "width", "height"))
                    image.add_text(place, box, word.findtext("tag", "").strip())


FORMAT = Format(
    name="svt",
    suffixes=(".xml",),
    orientation="stored",
    recognises=lambda file: file.xml().find(".//image/imageName") is not None,
    read=_read,
    one_file=True,
)
