"""Rendering the pages of a PDF file."""

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import floor, sqrt
from pathlib import Path

import pypdfium2
from PIL import Image

from mmtocnn.errors import InputError
from mmtocnn.images.opening import ImageFile, place_of

DPI = 200
POINTS_PER_INCH = 72
_MOST_PIXELS = 16_000_000  # An A2 sheet at the full resolution.
_PAGES_PER_OPENING = 16  # PDFium keeps what it has parsed, scans included, until the file closes.

PDFIUM_LOCK = threading.RLock()
"""PDFium is not thread-safe, even across documents: hold this during every call to it."""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=PDFIUM_LOCK.acquire,
        after_in_parent=PDFIUM_LOCK.release,
        after_in_child=PDFIUM_LOCK.release,
    )


class PdfPages:
    """A PDF file's pages, which any thread may render, in any order."""

    def __init__(self, file: ImageFile) -> None:
        self._file = file
        with self._pdfium(place_of(file)):
            self._open()
            self._count = len(self._document)

    def __len__(self) -> int:
        return self._count

    def render(self, number: int) -> tuple[Image.Image, float]:
        """A page, counted from 1, as a viewer shows it, and its pixels per inch."""
        with self._pdfium(f"{place_of(self._file)}, page {number}"):
            if self._rendered == _PAGES_PER_OPENING:
                close_earlier = self._close
                self._open()
                close_earlier()
            self._rendered += 1
            with closing(self._document[number - 1]) as page:
                width, height = page.get_size()
                largest = POINTS_PER_INCH * sqrt(_MOST_PIXELS / max(width * height, 1))
                dpi = min(DPI, floor(largest) or largest)
                # The size is rounded up, so a whole number of pixels must not come out just over.
                scale = dpi / POINTS_PER_INCH * (1 - 1e-7)
                with closing(page.render(scale)) as bitmap:
                    return bitmap.to_pil().convert("RGB"), dpi

    def _open(self) -> None:
        source = self._file if isinstance(self._file, bytes) else Path(self._file).absolute()
        self._document, self._rendered = pypdfium2.PdfDocument(source), 0
        self._close = weakref.finalize(self, _close, self._document)
        self._document.init_forms()  # Or what was typed into a form is not drawn.

    @contextmanager
    def _pdfium(self, place: str) -> Iterator[None]:
        try:
            with PDFIUM_LOCK:
                yield
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise InputError(
                    f"{place}: is encrypted. Save a copy without the password."
                ) from error
            raise InputError(
                f"{place}: is a damaged or empty PDF. Export or download it again."
            ) from error


def _close(document: pypdfium2.PdfDocument) -> None:
    with PDFIUM_LOCK:
        document.close()
