"""EXIF orientation: how the pixels as stored turn into the picture as displayed."""

import struct
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import TiffImageFile

Orientation = Literal["stored", "displayed"]
"""Whether coordinates are for the pixels as stored, or as shown after EXIF rotation."""


class Turn(NamedTuple):
    """One of the eight orientations: mirror the stored axes, then perhaps swap them."""

    mirror_x: bool = False
    mirror_y: bool = False
    swap: bool = False

    def size(self, size: tuple[int, int]) -> tuple[int, int]:
        """A width and height after the turn, or equally before it."""
        return (size[1], size[0]) if self.swap else (size[0], size[1])

    def inverse(self) -> "Turn":
        """The turn that undoes this one."""
        return Turn(self.mirror_y, self.mirror_x, True) if self.swap else self

    def image(self, image: Image.Image) -> Image.Image:
        """The image after the turn."""
        steps = Image.Transpose
        for wanted, step in zip(
            self, (steps.FLIP_LEFT_RIGHT, steps.FLIP_TOP_BOTTOM, steps.TRANSPOSE), strict=True
        ):
            image = image.transpose(step) if wanted else image
        return image

    def points(self, points: NDArray[np.float64], size: tuple[int, int]) -> NDArray[np.float64]:
        """(..., 2) x, y after the turn, in an image that has ``size`` before it."""
        mirrored = np.where([self.mirror_x, self.mirror_y], np.subtract(size, points), points)
        return mirrored[..., ::-1] if self.swap else mirrored


_EXIF_KEYS = ("exif", "Raw profile type exif")
_TURNS = {
    2: Turn(mirror_x=True),
    3: Turn(mirror_x=True, mirror_y=True),
    4: Turn(mirror_y=True),
    5: Turn(swap=True),
    6: Turn(mirror_y=True, swap=True),
    7: Turn(mirror_x=True, mirror_y=True, swap=True),
    8: Turn(mirror_x=True, swap=True),
}


def turn_of(image: Image.Image, orientation: Orientation) -> Turn:
    """The turn from what Pillow decodes to ``orientation``, read from the header alone."""
    if isinstance(image, TiffImageFile):  # Pillow turns these itself, even by their XMP.
        undone = orientation == "stored" or ExifTags.Base.Orientation not in image.tag_v2
        return _stated_turn(image).inverse() if undone else Turn()
    # The image's own `getexif` would decode a whole PNG, and take an orientation from XMP, which
    # labelling tools and browsers ignore.
    header = Image.Image()
    header.info = {key: image.info[key] for key in _EXIF_KEYS if key in image.info}
    return _stated_turn(header) if orientation == "displayed" else Turn()


def _stated_turn(image: Image.Image) -> Turn:
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1), Turn())
    except (SyntaxError, ValueError, struct.error):  # Viewers show such a picture as it is stored.
        return Turn()
