"""An image in any of the forms that callers hold one, to be looked at in several sizes."""

from functools import cached_property
from os import PathLike

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mmtocnn.errors import InputError
from mmtocnn.images.decoding import (
    check_size,
    from_sixteen_bits,
    image_header,
    load_image,
    opaque_rgb,
)
from mmtocnn.images.orientation import turn_of

ImageSource = str | PathLike[str] | bytes | Image.Image | NDArray[np.uint8] | NDArray[np.uint16]
"""A path, an image file's bytes, a PIL image, or an array: (H, W), or (H, W, C) in RGB order."""


class Picture:
    """An image as displayed, after any EXIF rotation.

    Attributes:
        size: its width and height.
    """

    def __init__(self, source: ImageSource) -> None:
        self._source = _from_array(source) if isinstance(source, np.ndarray) else source
        self._is_jpeg_file = False
        if isinstance(self._source, Image.Image):
            check_size(self._source.size, "image")
            self.size = turn_of(self._source, "displayed").size(self._source.size)
        elif isinstance(self._source, str | PathLike | bytes):
            self.size, kind = image_header(self._source)
            self._is_jpeg_file = kind in ("JPEG", "MPO")
        else:
            raise InputError(
                f"image: is a {type(source).__name__}. Give a path, bytes, a PIL image or an "
                "RGB array."
            )

    def resized(self, size: tuple[int, int]) -> NDArray[np.uint8]:
        """(H, W, 3) RGB at that width and height, antialiased."""
        if self._is_jpeg_file and not isinstance(self._source, Image.Image):
            return load_image(self._source, size=size)  # It decodes faster at a smaller size.
        return np.asarray(self.whole.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.0))

    @cached_property
    def whole(self) -> Image.Image:
        """All its pixels, in RGB."""
        if isinstance(self._source, Image.Image):
            try:
                self._source.load()
            except (OSError, ValueError) as error:
                raise InputError(f"image: cannot be decoded: {error}. Open it anew.") from error
            return turn_of(self._source, "displayed").image(opaque_rgb(self._source))
        return Image.fromarray(load_image(self._source))


def _from_array(array: NDArray) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if not shaped or array.dtype not in (np.uint8, np.uint16):
        raise InputError(
            f"image: is a {array.dtype} array of shape {array.shape}. Give uint8 or uint16 values "
            "as (height, width), or as (height, width, channels) in RGB or RGBA order."
        )
    check_size((array.shape[1], array.shape[0]), "image")
    return Image.fromarray(from_sixteen_bits(array) if array.dtype == np.uint16 else array)
