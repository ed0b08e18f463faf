"""Filling the text of one image."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from mmtocnn.images import Picture

Finder = Callable[[Picture], NDArray[np.float64]]
"""Gives (N, 4, 2) regions that cover a picture's text."""

_PLAIN_MODES = ("1", "L", "RGB", "CMYK")


def hide_text(image: Image.Image, find: Finder) -> Image.Image:
    """A new image, without metadata, whose text is black and whose unseen pixels are blank."""
    image = _pixels_alone(image)
    fill(image, np.concatenate([find(Picture(view)) for view in _views(image)]))
    return image


def fill(image: Image.Image, regions: NDArray[np.float64]) -> None:
    """Paint (N, K, 2) polygons opaque black."""
    draw = ImageDraw.Draw(image)
    black = (0, 0, 0, 255) if image.mode == "CMYK" else "black"
    for region in regions.round():
        draw.polygon(region.ravel().tolist(), fill=black)


def _pixels_alone(image: Image.Image) -> Image.Image:
    """The same colours and depth, with no palette and nothing under full transparency."""
    if image.mode.startswith("I;16"):  # Pillow draws properly in only one byte order.
        return Image.fromarray(np.asarray(image).astype("<u2")).copy()
    mask = None
    if image.mode not in ("I", "F"):
        if image.has_transparency_data:
            image = image.convert("LA" if image.mode in ("1", "L", "LA") else "RGBA")
            mask = image.getchannel("A").point(lambda alpha: 255 * (alpha > 0))
        elif image.mode not in _PLAIN_MODES:
            image = image.convert("RGB")
    blank = Image.new(image.mode, image.size)
    blank.paste(image, mask=mask)
    return blank


def _views(image: Image.Image) -> Iterator[Image.Image]:
    """Each way to see the image: if it is partly clear, on white, on black and without alpha."""
    if not image.has_transparency_data or image.getchannel("A").getextrema() == (255, 255):
        yield image
        return
    for backdrop in ("white", "black"):
        yield Image.alpha_composite(Image.new("RGBA", image.size, backdrop), image.convert("RGBA"))
    yield image.convert("RGB")
