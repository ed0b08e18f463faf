"""Drawing polygons on images, and saving them."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.images.opening import SUFFIXES

_CAPTION_LENGTH = 40
_LONGEST_JPEG = 65_500
_FORMATS = {
    suffix: name
    for name in ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP")
    for suffix in SUFFIXES[name].split()
}


def draw_polygons(
    image: NDArray[np.uint8],
    polygons: NDArray[np.floating],
    colour: tuple[int, int, int] | str,
    captions: Sequence[str] | None = None,
) -> NDArray[np.uint8]:
    """A copy of an RGB image with (N, K, 2) polygons outlined, each under its caption."""
    canvas = Image.fromarray(image)
    draw_on(canvas, polygons, colour, captions)
    return np.array(canvas)


def draw_on(
    canvas: Image.Image,
    polygons: NDArray[np.floating],
    colour: tuple[int, int, int] | str,
    captions: Sequence[str] | None = None,
) -> None:
    """``draw_polygons`` on a PIL image, in place."""
    draw = ImageDraw.Draw(canvas)
    extent = max(canvas.size)
    shown = min(extent, 2 * min(canvas.size))  # A long strip is scrolled, not seen whole.
    width = max(1, round(shown / 500))
    height = max(11, shown // 70)
    font = ImageFont.load_default(height) if captions else None
    if captions is None:
        captions = [""] * len(polygons)
    # Pillow walks the whole length of a line, however far outside the image it ends.
    near = np.clip(polygons, -10 * extent, 10 * extent)
    for polygon, caption in zip(near, captions, strict=True):
        corners = [(x, y) for x, y in polygon.tolist()]
        draw.line([*corners, corners[0]], fill=colour, width=width)
        if caption:
            left, top = polygon.min(axis=0).tolist()
            place = (max(left, 0), max(top - height - 2 * width, 0))
            line = " ".join(caption[:_CAPTION_LENGTH].split())
            draw.text(place, line, fill=colour, font=font, stroke_width=1, stroke_fill="black")


def encode_image(image: Image.Image, suffix: str) -> bytes:
    """An image as a file with that extension, scaled down if it is too long for a JPEG."""
    stream = BytesIO()
    if _FORMATS[suffix] == "JPEG" and max(image.size) > _LONGEST_JPEG:
        image = image.copy()
        image.thumbnail((_LONGEST_JPEG, _LONGEST_JPEG))
    image.save(stream, _FORMATS[suffix], quality=90, compress_level=1)
    return stream.getvalue()


def save_image(path: Path | str, image: NDArray[np.uint8]) -> None:
    """Write an RGB image in the format that the path's extension names."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in _FORMATS:
        raise InputError(f"{path}: not an image's name. End it in {', '.join(_FORMATS)}.")
    with replacing(path) as stream:
        stream.write(encode_image(Image.fromarray(image), suffix))
