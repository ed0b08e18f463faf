"""MMOCR 1.x's JSON for text detection and spotting."""

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile, flag

_FILE = "An MMOCR file has a data_list."
_IMAGE = "An MMOCR image has an img_path and instances."
_INSTANCE = "An MMOCR instance has a polygon, or a bbox [x1, y1, x2, y2]."


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    (file,) = files
    with labels.faults.at(file, expected=_FILE):
        for number, entry in enumerate(file.json()["data_list"], 1):
            with labels.faults.at(file, f"image number {number}", _IMAGE):
                name = entry["img_path"]
                image = labels.add_image(file, name, entry.get("width"), entry.get("height"))
                for index, word in enumerate(entry["instances"], 1):
                    with labels.faults.at(file, f"{name}, instance {index}", _INSTANCE) as place:
                        if word.get("polygon"):
                            outline = corners.from_polygon(word["polygon"])
                        else:
                            outline = corners.from_box(word["bbox"])
                        ignored = flag(word.get("ignore"))
                        image.add_text(place, outline, word.get("text"), ignored or None)


FORMAT = Format(
    name="mmocr",
    suffixes=(".json",),
    orientation="stored",  # its pipelines load images with color_ignore_orientation
    recognises=lambda file: file.has_keys("data_list"),
    read=_read,
    one_file=True,
)
