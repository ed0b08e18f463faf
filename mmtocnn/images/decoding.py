"""Image files to sizes and RGB arrays."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from mmtocnn.images.modes import in_rgb, opaque
from mmtocnn.images.opening import ImageFile, opened
from mmtocnn.images.orientation import Orientation, Turn, turn_of
from mmtocnn.images.resizing import resize

MEAN_RGB = (124, 116, 104)
"""ImageNet's mean colour, which a network sees as zero: the colour to pad with."""

_ALL = ((0, 0), (1, 1))


class Decoded(NamedTuple):
    """Pixels as a decoder gives them.

    Attributes:
        image: in 8-bit grey or RGB.
        turn: from these pixels to the wanted orientation.
        extent: the picture's width and height in these pixels. A JPEG that is decoded at a
            reduced scale is rounded up to whole pixels, so it can be a fraction less.
    """

    image: Image.Image
    turn: Turn
    extent: tuple[float, float]

    def covers(self, size: tuple[int, int]) -> bool:
        """Whether it has at least the detail of that width and height."""
        width, height = self.turn.size(size)
        return self.extent[0] >= width and self.extent[1] >= height

    def whole(self) -> Image.Image:
        """In RGB, and turned."""
        return in_rgb(self.turn.image(self.image))

    def resized(self, size: tuple[int, int], part: ArrayLike = _ALL) -> NDArray[np.uint8]:
        """(H, W, 3) RGB at that width and height, antialiased and turned. It may be read-only.

        Args:
            part: (2, 2) the corners of what to take, as shares of the turned picture's sides.
        """
        target = self.turn.size(size)
        if target == self.extent and np.array_equal(part, _ALL):
            return np.asarray(self.whole())
        corners = np.sort(self.turn.inverse().points(np.asarray(part), (1, 1)) * self.extent, 0)
        pixels = resize(self.image, target, corners)
        if self.image.mode == "RGB" and not any(self.turn):
            return pixels
        image = Image.fromarray(pixels[..., 0] if self.image.mode == "L" else pixels)
        return np.asarray(self._replace(image=image).whole())


def decode(
    image: Image.Image, orientation: Orientation, size: tuple[int, int] | None = None
) -> Decoded:
    """Decode an opened image: with ``size``, a JPEG at the smallest scale that still covers it."""
    turn = turn_of(image, orientation)
    draft = image.draft(None, turn.size(size)) if size else None
    image.load()
    return Decoded(opaque(image), turn, (draft[1][2], draft[1][3]) if draft else image.size)


def image_size(path: ImageFile, orientation: Orientation = "displayed") -> tuple[int, int]:
    """The width and height of an image, from its header alone."""
    with opened(path) as image:
        return turn_of(image, orientation).size(image.size)


def load_image(
    path: ImageFile, orientation: Orientation = "displayed", size: tuple[int, int] | None = None
) -> NDArray[np.uint8]:
    """Decode an image file, or its bytes, to (H, W, 3) RGB.

    With ``size``, a width and height, the whole picture is resized to exactly that, antialiased.
    """
    with opened(path) as image:
        decoded = decode(image, orientation, size)
    return np.array(decoded.resized(size or decoded.turn.size(decoded.image.size)))


def reorient(
    points: NDArray[np.float64], path: Path | str, source: Orientation, target: Orientation
) -> NDArray[np.float64]:
    """Move (..., 2) x, y from one orientation of an image to another."""
    if source == target:
        return points
    with opened(path) as image:
        back = turn_of(image, source).inverse()
        decoded = back.points(points, back.size(image.size))
        return turn_of(image, target).points(decoded, image.size)
