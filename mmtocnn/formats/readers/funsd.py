"""FUNSD: for each scanned form a JSON file of fields, each with its words."""

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile

_FILE = "A FUNSD file has a form, which lists fields with words."
_WORD = "A FUNSD word has a box [x1, y1, x2, y2]."


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    for file in files:
        with labels.faults.at(file, expected=_FILE):
            if not file.has_keys("form") and labels.passes_over(file, file.path.stem):
                continue
            words = [word for field in file.json()["form"] for word in field["words"]]
            image = labels.add_image_of(file, file.path.stem)
            for number, word in enumerate(words, 1):
                with labels.faults.at(file, f"word {number}", _WORD) as place:
                    image.add_text(place, corners.from_box(word["box"]), word.get("text"), False)


FORMAT = Format(
    name="funsd",
    suffixes=(".json",),
    orientation="displayed",
    recognises=lambda file: file.has_keys("form"),
    read=_read,
)
