"""YOLO: upright boxes, oriented boxes or polygons, in fractions of the image's size."""

import re
from pathlib import Path

import yaml

from mmtocnn.errors import InputError
from mmtocnn.formats import corners
from mmtocnn.formats.classes import text_classes
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.image_finder import image_names
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.images import image_size

_EXPECTED = "A YOLO line is: class x y width height, or class x1 y1 x2 y2 ..., as fractions."
_CLASS_AND_FRACTIONS = re.compile(r"[0-9]+(\.0*)?(\s+-?([01]?\.[0-9]+|[01]|[0-9.]+e-[0-9]+)){4,}$")
_CLASS_LISTS = ("classes.txt", "obj.names")


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    home = labels.home
    labels.look_in([home.parent / "images", home.parent.parent / "images" / home.name])
    names = _class_names(files, home)
    text = text_classes(set(names.values()))
    for file in files:
        if file.path.name in _CLASS_LISTS:
            continue
        path = labels.image_of(file, file.path.stem)
        if path is None and file.path.name.lower().startswith("readme"):
            continue
        with labels.faults.at(file):
            if path is None:
                raise ValueError(
                    f"image {file.path.stem} is not found, and YOLO labels need its size. "
                    "Name the folder of images, or delete this file"
                )
            lines, size = file.lines(), image_size(path, FORMAT.orientation)
            image = labels.add_image_of(file, file.path.stem, *size)
            for place, line in lines:
                with labels.faults.at(file, place, _EXPECTED):
                    name, outline = _parse(line, names, size)
                    if name in text:
                        image.add_text(place, outline)
                    else:
                        image.add_object(outline, name)
    if labels.whole_folder:
        _add_backgrounds(labels)
    for image in labels.drafts:
        image.objects_labelled = len(text) < len(set(names.values()))


def _parse(line: str, names: dict[int, str], size: tuple[int, int]) -> tuple[str, list[float]]:
    number, *values = corners.numbers(line.split())
    if number not in names:
        raise ValueError(f"class {number:g} has no name; list the classes in data.yaml")
    if len(values) < 4 or len(values) % 2:
        raise ValueError(f"expected 4 or 8 numbers after the class, found {len(values)}")
    if not all(-1 <= value <= 2 for value in values):  # a box may leave its image a little
        raise ValueError(f"expected fractions of the image, found {max(values, key=abs):g}")
    pixels = [value * size[index % 2] for index, value in enumerate(values)]
    if len(pixels) > 4:
        return names[int(number)], corners.from_polygon(pixels)
    x, y, width, height = pixels
    return names[int(number)], corners.from_xywh([x - width / 2, y - height / 2, width, height])


def _add_backgrounds(labels: DraftSet) -> None:
    """YOLO leaves out the label file of an image that shows nothing."""
    labelled = {image.path for image in labels.drafts if image.path}
    for folder in sorted({path.parent for path in labelled}):
        for name in image_names(folder):
            if folder / name not in labelled:
                labels.add_image(LabelFile(labels.home), name)


def _class_names(files: list[LabelFile], home: Path) -> dict[int, str]:
    """From the nearest list of classes. Without one, class 0 is text."""
    lists = [file for file in files if file.path.name in _CLASS_LISTS]
    # The set's root lies two folders above labels/train, and above train/labels.
    depth = 2 if "labels" in home.parts[-2:] else 1
    for folder in (home, *home.parents[:depth]):
        for path in sorted(folder.glob("*.y*ml")):
            if names := _names_in_yaml(LabelFile(path)):
                return names
        lists += [LabelFile(folder / name) for name in _CLASS_LISTS if (folder / name).is_file()]
        if lists:
            return dict(enumerate(line for _, line in lists[0].lines()))
    return {0: "text"}


def _names_in_yaml(file: LabelFile) -> dict[int, str]:
    content = file.text()
    if not re.search(r"^names\s*:", content, re.MULTILINE):
        return {}  # some other program's file
    try:
        # BaseLoader makes only strings, so a class called "no" does not become False.
        names = yaml.load(content, yaml.BaseLoader)["names"]
        pairs = enumerate(names) if isinstance(names, list) else names.items()
        return {int(number): name.strip() for number, name in pairs}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{file}: {cause}. Write the classes as names: [text, ...].") from error


FORMAT = Format(
    name="yolo",
    suffixes=(".txt",),
    orientation="displayed",
    recognises=lambda file: file.opens_with(_CLASS_AND_FRACTIONS),
    read=_read,
)
