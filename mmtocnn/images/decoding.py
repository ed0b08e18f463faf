"""Image files to sizes and RGB arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from mmtocnn.errors import InputError
from mmtocnn.images.orientation import Orientation, turn_of

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp")
MAX_PIXELS = 80_000_000
MEAN_RGB = (124, 116, 104)
"""ImageNet's mean colour, which a network sees as zero: the colour to pad with."""

ImageFile = PathLike[str] | str | bytes

_DECODERS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP")


def image_header(
    path: ImageFile, orientation: Orientation = "displayed"
) -> tuple[tuple[int, int], str | None]:
    """The width and height of an image, and Pillow's name for its format, without decoding it."""
    with _opened(path) as image:
        return turn_of(image, orientation).size(image.size), image.format


def image_size(path: ImageFile, orientation: Orientation = "displayed") -> tuple[int, int]:
    """The width and height of an image, from its header alone."""
    return image_header(path, orientation)[0]


def load_image(
    path: ImageFile, orientation: Orientation = "displayed", size: tuple[int, int] | None = None
) -> NDArray[np.uint8]:
    """Decode an image file, or its bytes, to (H, W, 3) RGB.

    With ``size``, a width and height, the whole picture is resized to exactly that, antialiased.
    A JPEG is then decoded at the smallest scale that is still large enough.
    """
    with _opened(path) as image:
        turn = turn_of(image, orientation)
        target = turn.size(size) if size else image.size
        draft = image.draft(None, target)
        # A reduced JPEG is rounded up to whole pixels; the draft's box is the picture within it.
        box = draft[1] if draft else None
        resized = opaque_rgb(image).resize(target, Image.Resampling.BILINEAR, box)
        return np.array(turn.image(resized))


def reorient(
    points: NDArray[np.float64], path: Path | str, source: Orientation, target: Orientation
) -> NDArray[np.float64]:
    """Move (..., 2) x, y from one orientation of an image to another."""
    if source == target:
        return points
    with _opened(path) as image:
        back = turn_of(image, source).inverse()
        decoded = back.points(points, back.size(image.size))
        return turn_of(image, target).points(decoded, image.size)


def check_size(size: tuple[int, int], place: object) -> None:
    """Refuse a width and height that are nothing, or past the limit."""
    if size[0] * size[1] > MAX_PIXELS:
        raise _too_large(place)
    if not size[0] * size[1]:
        raise InputError(f"{place}: is {size[0]} by {size[1]} pixels, so there is no picture.")


def _too_large(place: object) -> InputError:
    return InputError(
        f"{place}: has more than {MAX_PIXELS:,} pixels. Scale it down or cut it into parts."
    )


@contextmanager
def _opened(file: ImageFile) -> Iterator[Image.Image]:
    path = "image bytes" if isinstance(file, bytes) else file
    try:
        with Image.open(
            BytesIO(file) if isinstance(file, bytes) else file, "r", _DECODERS
        ) as image:
            check_size(image.size, path)
            yield image
    except Image.DecompressionBombError as error:
        raise _too_large(path) from error
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such image. Check the path.") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{path}: not an image that can be read. Save it as one of {', '.join(_DECODERS)}."
        ) from error
    except (OSError, SyntaxError, ValueError) as error:  # Pillow's decoders raise all three
        raise InputError(f"{path}: cannot be decoded: {error}. Replace the file.") from error


def opaque_rgb(image: Image.Image) -> Image.Image:
    """An image of any mode in 8-bit RGB, with anything transparent laid on a plain backdrop."""
    if image.mode.startswith("I") or image.mode == "F":
        return _eight_bit(image).convert("RGB")
    if image.has_transparency_data:
        image = image.convert("RGBA")
        backdrop = Image.new("RGBA", image.size, _backdrop(image))
        return Image.alpha_composite(backdrop, image).convert("RGB")
    return image if image.mode == "RGB" else image.convert("RGB")


def _backdrop(image: Image.Image) -> str:
    """White, unless much of an RGBA image would vanish on it: then black or grey."""
    counts = np.array(image.convert("L").histogram(mask=image.getchannel("A")))
    dark, middle, light = (part.sum() / max(1, counts.sum()) for part in np.array_split(counts, 3))
    hidden = {"white": light - 0.05, "black": dark, "grey": middle}
    return min(hidden, key=hidden.__getitem__)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale deep grey to 8 bits, where Pillow's conversion would clip it to white."""
    values = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0).clip(min=0)
    if image.mode.startswith("I;16"):
        return Image.fromarray(from_sixteen_bits(values))
    # A 32-bit file states no range, and is scaled to its brightest pixel.
    return Image.fromarray((values * (255 / (values.max() or 1))).round().astype(np.uint8))


def from_sixteen_bits(values: NDArray) -> NDArray[np.uint8]:
    """The 8-bit form of 16-bit values, of which a camera may have filled only 8, 10 or 12 bits."""
    brightest = values.max()
    white = next(2**bits - 1 for bits in (8, 10, 12, 16) if brightest < 2**bits)
    return (values * np.float32(255 / white)).round().astype(np.uint8)
