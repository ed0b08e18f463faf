"""YOLO: upright boxes, oriented boxes or polygons, in fractions of the image's size."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mmtocnn.errors import InputError
from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.image_finder import image_names
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.readers import yolo_config
from mmtocnn.formats.rows import Row, first_rows, rows_of
from mmtocnn.images import image_size

_EXPECTED = "A YOLO line is: class x y width height, or class x1 y1 x2 y2 ..., as fractions."
_CONFIGS = (".yaml", ".yml")


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    if files[0].suffix in _CONFIGS:
        config = yolo_config.read_config(files[0])
        if not config:
            raise InputError(f"{files[0]}: lists no classes. Write them as names: [text, ...].")
        pairs = _of_split(files[0], config, labels)
    elif labels.split is not None:
        raise InputError(f"{labels.top}: a folder is one split. Leave it out, or name data.yaml.")
    else:
        config = yolo_config.nearest_config(files, labels.home)
        pairs = _of_folder(files, labels)
    classes = set(config["names"].values())
    text = labels.text_classes(classes)
    for file, name, path in pairs:
        with labels.faults.at(file or path):
            rows = rows_of(file) if file else []
            size = image_size(path, FORMAT.orientation) if file else (0, 0)
            image = labels.add_found(file or LabelFile(labels.top), name, path, *size)
            image.objects_labelled = bool(classes - text)
            for row in rows:
                with labels.faults.at(file, row.place, _EXPECTED) as place:
                    label, outline, score = _parse(row, config, size)
                    if label in text:
                        image.add_text(place, outline, score=score)
                    else:
                        image.add_object(outline, label)


_Pairs = Iterator[tuple[LabelFile | None, str, Path]]
"""Each image's label file, name and path. YOLO gives no file to an image that shows nothing."""


def _of_split(file: LabelFile, config: dict[str, Any], labels: DraftSet) -> _Pairs:
    for path in yolo_config.split_images(file, config, labels.split):
        own = yolo_config.label_path(path)
        name = Path(os.path.relpath(path, labels.home)).as_posix()
        yield LabelFile(own) if os.path.lexists(own) else None, name, path


def _of_folder(files: list[LabelFile], labels: DraftSet) -> _Pairs:
    home = labels.home
    labels.look_in([home.parent / "images", home.parent.parent / "images" / home.name])
    subfolders, labelled = {}, set()
    for file in files:
        if file.path.name in yolo_config.CLASS_LISTS:
            continue
        path = labels.image_of(file, file.path.stem)
        if path is not None:
            labelled.add(path)
            subfolders[path.parent] = labels.name_of(file, "")
            yield file, labels.name_of(file, file.path.stem), path
        elif _has_fractions(file) or not labels.passes_over(file, file.path.stem):
            labels.faults.append(
                f"{file}: image {file.path.stem} is not found, and YOLO labels need its size. "
                "Name the folder of images, or delete this file."
            )
    for folder in sorted(subfolders) if labels.whole_folder else ():
        for name in image_names(folder):
            if folder / name not in labelled:
                yield None, subfolders[folder] + name, folder / name


def _parse(
    row: Row, config: dict[str, Any], size: tuple[int, int]
) -> tuple[str, list[float], float | None]:
    """The class, the corners, and the confidence that ends a line of predictions."""
    row.first(5)
    index, *values = corners.numbers(row.only_numbers())
    if index not in config["names"]:
        raise ValueError(f"class {index:g} has no name; list the classes in data.yaml")
    keypoints = math.prod(map(int, config.get("kpt_shape") or [0]))
    if keypoints and len(values) - 4 - keypoints in (0, 1):
        del values[4 : 4 + keypoints]
    elif _has_keypoints(values):
        raise ValueError("a box is followed by keypoints; give their kpt_shape in data.yaml")
    score = values.pop() if len(values) % 2 else None
    if score is not None and not 0 <= score <= 1:
        raise ValueError(f"expected pairs of coordinates and a confidence, found {score:g} last")
    if len(values) == 6:
        raise ValueError("six numbers are a triangle, or a box with more columns; give 4 corners")
    if not all(-1 <= value <= 2 for value in values):  # a box may leave its image a little
        raise ValueError(f"expected fractions of the image, found {max(values, key=abs):g}")
    pixels = [value * size[position % 2] for position, value in enumerate(values)]
    if len(pixels) == 4:
        x, y, width, height = pixels
        pixels = corners.from_xywh([x - width / 2, y - height / 2, width, height])
    return config["names"][index], corners.from_polygon(pixels), score


def _has_keypoints(values: list[float]) -> bool:
    """Whether the numbers after a box are points with a visibility, or points that fill the box."""
    box, rest = values[:4], values[4:]
    if len(rest) < 3:
        return False
    if len(rest) % 3 == 0 and set(rest[2::3]) <= {0, 1, 2} and 2 in rest[2::3]:
        return True
    return len(rest) % 2 == 0 and all(
        max(abs(value - box[axis]) for value in rest[axis::2]) <= 0.55 * box[axis + 2]
        and max(rest[axis::2]) - min(rest[axis::2]) > 0.7 * box[axis + 2]
        for axis in (0, 1)
    )


def _has_fractions(file: LabelFile) -> bool:
    rows = (row for row in first_rows(file) if len(row.numbers) >= 5 and row.separator != ",")
    return any(all(abs(value) < 2 for value in row.numbers[1:5]) for row in rows)


FORMAT = Format(
    name="yolo",
    suffixes=(".txt", *_CONFIGS),
    orientation="displayed",
    recognises=lambda file: file.suffix in _CONFIGS or _has_fractions(file),
    read=_read,
    has_splits=True,
)
