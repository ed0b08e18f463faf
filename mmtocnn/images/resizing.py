"""Antialiased bilinear resizing, with SIMD where the library for it is installed."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

try:
    import cykooz_resizer as simd
except ImportError:  # It has no build for Linux on ARM.
    simd = None


def resize(image: Image.Image, size: tuple[int, int], corners: NDArray) -> NDArray[np.uint8]:
    """A grey or RGB image between (2, 2) corners, at that width and height: (H, W, 1 or 3).

    The two ways agree to within one level of 255, and Pillow's takes about three times as long.
    """
    outer = np.floor(corners[0]), np.ceil(corners[1])
    if tuple(outer[1] - outer[0]) != image.size:
        image = image.crop(tuple(np.concatenate(outer).tolist()))
    (left, top), (right, bottom) = (corners - outer[0]).tolist()
    if simd is None:
        return np.atleast_3d(
            np.asarray(image.resize(size, Image.Resampling.BILINEAR, (left, top, right, bottom)))
        )
    kind = simd.PixelType.U8 if image.mode == "L" else simd.PixelType.U8x3
    bilinear = simd.ResizeAlg.convolution(simd.FilterType.bilinear)
    options = simd.ResizeOptions(
        bilinear, crop_box=simd.CropBox(left, top, right - left, bottom - top)
    )
    # By way of bytes, since its `resize_pil` reads Pillow's private structures.
    source, target = simd.ImageData(*image.size, kind, image.tobytes()), simd.ImageData(*size, kind)
    simd.Resizer().resize(source, target, options)
    return np.frombuffer(target.get_buffer(), np.uint8).reshape(size[1], size[0], -1)
