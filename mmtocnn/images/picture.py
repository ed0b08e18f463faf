"""One picture, which the detector needs at several sizes."""

from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mmtocnn.errors import InputError
from mmtocnn.images.decoding import Decoded, decode
from mmtocnn.images.documents import Document
from mmtocnn.images.modes import from_sixteen_bits
from mmtocnn.images.opening import check_size, naming_faults

ImageSource = str | PathLike[str] | bytes | Image.Image | NDArray[np.uint8] | NDArray[np.uint16]
"""A path, a file's bytes, a PIL image, or an array: (H, W), or (H, W, C) in RGB order."""

# A JPEG that is decoded at half size takes two thirds of the time, and may have to be decoded
# again. That pays only for a large one.
_DECODED_WHOLE_UP_TO = 1_500_000


class Picture:
    """An image, or one page of a document, as displayed: after any EXIF rotation.

    A file is decoded when its pixels are first needed. An image in memory is copied at once, so
    the caller may reuse its buffer.

    Args:
        source: the image, or the file that holds it.
        page: which page, counted from 1. A file of several pages needs it.

    Attributes:
        page: its number in a PDF or in a file of several pages, and otherwise None.
        document: the file that it is in, or None for an image in memory.
    """

    def __init__(self, source: ImageSource | Document, page: int | None = None) -> None:
        self.document: Document | None = None
        self.page: int | None = None
        self._decoded: Decoded | None = None
        self._dpi: float | None = None
        if isinstance(source, np.ndarray | Image.Image):
            self._decoded = _from_memory(source)
        elif isinstance(source, str | PathLike | bytes | Document):
            self.document = source if isinstance(source, Document) else Document(source)
            self.page = self.document.page_number(page)
        else:
            raise InputError(
                f"image: is a {type(source).__name__}. Give a path, bytes, a PIL image or an "
                "RGB array."
            )

    @property
    def path(self) -> Path | None:
        """Its file, if it was given by its path."""
        file = self.document.file if self.document else b""
        return None if isinstance(file, bytes) else Path(file)

    @cached_property
    def size(self) -> tuple[int, int]:
        """Its width and height."""
        if self.document and self.document.size:
            return self.document.size
        decoded = self._pixels(None)
        return decoded.turn.size(decoded.image.size)

    @property
    def dpi(self) -> float | None:
        """The pixels per inch at which a PDF's page is rendered; None for other pictures."""
        if self.page is not None:
            self._pixels(None)
        return self._dpi

    def resized(self, size: tuple[int, int], box: tuple[float, ...] = ()) -> NDArray[np.uint8]:
        """(H, W, 3) RGB at that width and height, antialiased. The array is read-only.

        Args:
            box: x1, y1, x2, y2 of the part to take. By default all of the picture.
        """
        corners = np.reshape(box or (0, 0, *self.size), (2, 2)) / self.size
        width, height = np.round(size / (corners[1] - corners[0])).astype(int).tolist()
        return self._pixels((width, height)).resized(size, corners)

    @cached_property
    def whole(self) -> Image.Image:
        """All its pixels, in RGB. Copy it before drawing on it."""
        return self._pixels(self.size).whole()

    def release(self) -> None:
        """Free a file's pixels. They are decoded again if they are needed."""
        if self.document:
            self._decoded = None
            vars(self).pop("whole", None)

    def _pixels(self, size: tuple[int, int] | None) -> Decoded:
        """Pixels with at least the detail of that size, or all that there is."""
        if size is not None:
            width, height = self.size
            small = width * height <= _DECODED_WHOLE_UP_TO
            size = self.size if small else (min(size[0], width), min(size[1], height))
        if self._decoded is None or (size and not self._decoded.covers(size)):
            assert self.document is not None
            self._decoded, self._dpi = self.document.decode(self.page, size)
        return self._decoded


def pages_of(source: ImageSource) -> Iterator[Picture]:
    """Each page of a PDF or a TIFF, or else the one picture. None is decoded until it is used."""
    if not isinstance(source, str | PathLike | bytes):
        return iter([Picture(source)])
    document = Document(source)
    return (Picture(document, number) for number in range(1, document.pages + 1))


def _from_memory(source: NDArray | Image.Image) -> Decoded:
    image = _from_array(source) if isinstance(source, np.ndarray) else source
    check_size(image.size, "image")
    with naming_faults("image"):
        decoded = decode(image, "displayed")
    # Pillow copies an RGB array, and shares a grey one's memory.
    borrowed = decoded.image is image and (image is source or image.mode == "L")
    return decoded._replace(image=decoded.image.copy()) if borrowed else decoded


def _from_array(array: NDArray) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3, 4))
    if not shaped or array.dtype not in (np.uint8, np.uint16):
        raise InputError(
            f"image: is a {array.dtype} array of shape {array.shape}. Give uint8 or uint16 values "
            "as (height, width), or as (height, width, channels): grey or RGB, and then any alpha."
        )
    check_size((array.shape[1], array.shape[0]), "image")
    return Image.fromarray(from_sixteen_bits(array) if array.dtype == np.uint16 else array)
