"""The photographs that scenes are drawn on."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from mmtocnn.errors import InputError
from mmtocnn.formats import check_records, locate, read_labels
from mmtocnn.formats.parts import part_of
from mmtocnn.images import IMAGE_SUFFIXES, image_size, load_image
from mmtocnn.images.orientation import Orientation

_RIM = 4  # Pixels around a label that are wiped with it.


@dataclass(frozen=True)
class Background:
    """An image file, and the (N, K, 2) polygons of the text to wipe from it."""

    path: Path
    orientation: Orientation = "displayed"
    text: NDArray[np.float64] | None = None

    def part(self, rng: Random, width: int, height: int) -> Image.Image:
        """A random part of it, at that size."""
        whole = np.array(image_size(self.path, self.orientation))
        zoom = max(width / whole[0], height / whole[1]) / rng.uniform(0.5, 1)
        loaded = np.ceil(whole * min(zoom, 1)).astype(int)
        image = Image.fromarray(load_image(self.path, self.orientation, tuple(loaded.tolist())))
        for polygon in () if self.text is None else self.text * loaded / whole:
            _wipe(image, polygon)
        extent = np.minimum(np.array([width, height]) / max(zoom, 1), loaded)
        corner = np.floor((loaded - extent) * [rng.random(), rng.random()])
        box = (*corner.tolist(), *(corner + extent).tolist())
        return image.resize((width, height), Image.Resampling.BILINEAR, box)


def in_folder(folder: Path) -> list[Background]:
    """Every image under a folder."""
    found = sorted(p for p in folder.rglob("[!.]*") if p.suffix.lower() in IMAGE_SUFFIXES)
    if not found:
        raise InputError(f"{folder}: is not a folder with images. Check --backgrounds.")
    return [Background(path) for path in found]


def in_set(labels: Path) -> list[Background]:
    """A labelled set's images, but for those that training holds out for validation."""
    records = part_of(read_labels(locate(labels)), "train")
    if not records:
        raise InputError(f"{labels}: has no image left beside its validation part.")
    check_records(records)
    return [Background(r.path, r.orientation, r.polygons) for r in records if r.path]


def _wipe(image: Image.Image, polygon: NDArray[np.float64]) -> None:
    """Fill a polygon with the commonest colour around it, which leaves a blank sign."""
    shape = shapely.linestrings(polygon).convex_hull.buffer(_RIM, 2)
    outline = shapely.get_coordinates(shape)
    along = shapely.get_coordinates(shape.segmentize(_RIM)).clip(0, np.subtract(image.size, 1))
    samples = [image.getpixel((x, y)) for x, y in along.astype(int).tolist()]
    colour = np.median(np.array(samples), axis=0).astype(int)
    low = outline.min(axis=0).astype(int) - _RIM
    mask = Image.new("L", tuple((outline.max(axis=0) - low + _RIM).astype(int).tolist()))
    ImageDraw.Draw(mask).polygon((outline - low).ravel().tolist(), 255)
    image.paste(tuple(colour.tolist()), tuple(low.tolist()), mask.filter(ImageFilter.BoxBlur(2)))
