"""Pixels of any mode and depth to 8-bit grey or RGB."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def opaque(image: Image.Image) -> Image.Image:
    """An image in 8-bit grey or RGB, with anything transparent laid on a plain backdrop."""
    if image.mode.startswith("I") or image.mode == "F":
        return _eight_bit(image)
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):  # Most screenshots are opaque.
            image = Image.alpha_composite(Image.new("RGBA", image.size, _backdrop(image)), image)
    if image.mode in ("L", "RGB"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def in_rgb(image: Image.Image) -> Image.Image:
    """What ``opaque`` returned, in RGB. Grey is quicker to resize, so do that first."""
    return image if image.mode == "RGB" else image.convert("RGB")


def _backdrop(image: Image.Image) -> str:
    """White, unless much of an RGBA image would vanish on it: then black or grey."""
    counts = np.array(image.convert("L").histogram(mask=image.getchannel("A")))
    dark, middle, light = (part.sum() / (counts.sum() or 1) for part in np.array_split(counts, 3))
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
