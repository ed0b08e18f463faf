"""A folder of images and labels, laid out as a labelling tool opens it."""

import filecmp
import shutil
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats.joining import reoriented_boxes
from mmtocnn.formats.record import Record
from mmtocnn.images import image_size, load_image, reorient, save_image

_JPEG = (".jpg", ".jpeg")
_ALSO_OPENED = (".png", ".bmp", ".webp")


class ToolFolder(ABC):
    """Takes images one by one. Use it in a ``with`` block, at whose end all is written.

    All four tools show a JPEG turned by its EXIF orientation, so coordinates are for the image as
    displayed. They want the images near the labels, so one from elsewhere is copied in.

    Args:
        folder: made if need be.
        keep: add to the labels that are there, instead of starting shared files afresh.
    """

    images = ""
    """The subfolder for copies."""

    def __init__(self, folder: Path, keep: bool = True) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: is a file. Name a folder for the labels.")
        self.folder, self.keep = folder.resolve(), keep

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def place(self, name: str, source: Path, page: int | None = None) -> Path:
        """Where the tool is to find an image, or one page of a file.

        Raises:
            InputError: if another image is there.
        """
        as_it_is = page is None and _opens_everywhere(source)
        suffix = "" if page or name.endswith(source.suffix) else source.suffix
        here = source.parent.resolve() / source.name
        # A name keeps its extension only where two images would share one label file.
        if as_it_is and suffix and self.can_stay(here):
            return here
        steps = [step for step in name.split("/") if step not in ("", ".", "..")]
        ending = source.suffix if as_it_is else f"{suffix}.png"
        image = self.folder / self.images / ("/".join(steps) + ending)
        if as_it_is and image.exists() and not filecmp.cmp(source, image, shallow=False):
            raise InputError(f"{image}: is another image than {source}. Name another folder.")
        return image

    def add(self, record: Record, image: Path, pixels: NDArray[np.uint8] | None = None) -> None:
        """Put a record's image, or these pixels, at its ``place``, and write its labels."""
        source, orientation = record.path, record.orientation
        assert source is not None
        if not image.exists() and pixels is None and _opens_everywhere(source):
            with source.open("rb") as original, replacing(image, sync=False) as copy:
                shutil.copyfileobj(original, copy)
        elif not image.exists():
            save_image(image, load_image(source) if pixels is None else pixels)
        objects = record.objects
        if objects is not None:
            boxes = reoriented_boxes(objects.boxes, source, orientation, "displayed")
            objects = replace(objects, boxes=boxes)
        polygons = reorient(record.polygons, source, orientation, "displayed")
        shown = replace(record, polygons=polygons, objects=objects, orientation="displayed")
        self.write(replace(shown, size=image_size(image)), image)

    def can_stay(self, image: Path) -> bool:
        """Whether the tool finds an image where it is."""
        return image.is_relative_to(self.folder)

    def holds(self, image: Path) -> bool:
        """Whether an image has labels here already."""
        return self.label_files(image)[0].exists()

    @abstractmethod
    def label_files(self, image: Path) -> list[Path]:
        """The files that an image's labels go into."""

    @abstractmethod
    def write(self, record: Record, image: Path) -> None:
        """Write the labels of an image that is in its place. The record has its size."""

    def finish(self) -> None:  # noqa: B027
        """Write what was held back."""


def _opens_everywhere(image: Path) -> bool:
    """Whether every tool shows this file as we do. They agree on EXIF only in a JPEG."""
    if image.suffix.lower() not in _ALSO_OPENED:
        return image.suffix.lower() in _JPEG
    point = np.array([0.1, 0.2])
    return bool((reorient(point, image, "stored", "displayed") == point).all())
