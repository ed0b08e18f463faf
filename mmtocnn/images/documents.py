"""A file that holds one picture, or several pages."""

import threading
import weakref
from contextlib import ExitStack
from typing import TYPE_CHECKING

from PIL import ExifTags, Image, ImageSequence

from mmtocnn.errors import InputError
from mmtocnn.images.decoding import Decoded, decode
from mmtocnn.images.opening import (
    ImageFile,
    check_size,
    naming_faults,
    open_image,
    open_stream,
    opened,
    place_of,
)
from mmtocnn.images.orientation import turn_of

if TYPE_CHECKING:
    from mmtocnn.images.pdf import PdfPages

_ANIMATIONS = ("GIF", "PNG", "WEBP", "AVIF")
_PREVIEW_OR_MASK = 0b101  # The bits of a TIFF frame's NewSubfileType that say it is no page.


class Document:
    """A PDF or an image file, of which only the headers have been read. Threads may share one.

    Attributes:
        file: its path or its bytes.
        format: ``"PDF"``, or Pillow's name for its format, such as ``"JPEG"`` or ``"HEIF"``.
        pages: how many it has.
        frames: in an image file, the index of each page among Pillow's frames.
        size: the width and height as displayed of a single picture; None if it has pages.
        rotated: whether a single picture is displayed otherwise than it is stored.
        animated: whether it is an animation, of which only the first frame is read.
    """

    def __init__(self, file: ImageFile) -> None:
        self.file, self._place = file, place_of(file)
        self.size: tuple[int, int] | None = None
        self.animated = self.rotated = False
        self._pdf: PdfPages | None = None
        with naming_faults(self._place), ExitStack() as stack:
            stream = stack.enter_context(open_stream(file))
            try:
                image = open_image(stream)
            except Image.UnidentifiedImageError:
                stream.seek(0)
                if b"%PDF-" not in stream.read(1024):  # As far as PDFium looks for it.
                    raise
                self._open_pdf()
                return
            self.format, self.frames = str(image.format), _frames_of(image)
            self.pages = len(self.frames)
            if self.pages > 1:  # It stays open: a frame is found by passing all those before it.
                self._image, self._lock = image, threading.Lock()
                weakref.finalize(self, stack.pop_all().close)
                return
            image.seek(self.frames[0])
            check_size(image.size, self._place)
            turn = turn_of(image, "displayed")
            self.size, self.rotated = turn.size(image.size), turn != turn_of(image, "stored")
            self.animated = self.format in _ANIMATIONS and getattr(image, "is_animated", False)

    def page_number(self, page: int | None) -> int | None:
        """A page's number once it is checked; None for a single picture."""
        if page is None and self.pages > 1:
            raise InputError(
                f"{self._place}: has {self.pages:,} pages. Use detector.batch([...]), which gives "
                "a result for each."
            )
        if page is not None and not 1 <= page <= self.pages:
            raise InputError(f"{self._place}: has no page {page}. The last is {self.pages:,}.")
        return None if self.size else page or 1

    def decode(
        self, page: int | None, size: tuple[int, int] | None
    ) -> tuple[Decoded, float | None]:
        """A page's pixels, with at least the detail of ``size``, and a PDF's pixels per inch."""
        if page is None:
            with opened(self.file) as image:  # Anew, since a JPEG is decoded at one scale only.
                image.seek(self.frames[0])
                return decode(image, "displayed", size), None
        place = f"{self._place}, page {page}"
        with naming_faults(place):
            if self._pdf is not None:
                rendered, dpi = self._pdf.render(page)
                return decode(rendered, "displayed"), dpi
            with self._lock:
                self._image.seek(self.frames[page - 1])
                check_size(self._image.size, place)
                decoded = decode(self._image, "displayed")
                return decoded._replace(image=decoded.image.copy()), None

    def _open_pdf(self) -> None:
        from mmtocnn.images.pdf import PdfPages  # PDFium is slow to import.

        self._pdf = PdfPages(self.file)
        self.format, self.pages = "PDF", len(self._pdf)


def _frames_of(image: Image.Image) -> list[int]:
    """The frames that are pages. Those of other formats are moments, layers or depth maps."""
    if image.format == "HEIF":
        return list(range(getattr(image, "n_frames", 1)))
    if image.format != "TIFF":
        return [image.tell()]
    kinds = (
        frame.tag_v2.get(ExifTags.Base.NewSubfileType, 0)  # type: ignore[attr-defined]
        for frame in ImageSequence.Iterator(image)
    )
    return [frame for frame, kind in enumerate(kinds) if not kind & _PREVIEW_OR_MASK] or [0]
