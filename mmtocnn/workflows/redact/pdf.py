"""A PDF's pages as redacted pictures, and a new PDF that holds nothing but those."""

from collections.abc import Iterable
from contextlib import closing
from io import BytesIO
from typing import BinaryIO, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL.PdfParser import PdfDict, PdfName, PdfParser

from mmtocnn.images import Picture
from mmtocnn.images.opening import place_of
from mmtocnn.images.pdf import PdfPages
from mmtocnn.workflows.redact.filling import Finder, fill

_QUALITY = 90
_PADDING = 2  # In pixels, for the smoothed edges of glyphs.


class Page(NamedTuple):
    """An RGB JPEG, with its width and height in pixels and in points."""

    jpeg: bytes
    pixels: tuple[int, int]
    points: tuple[float, float]


class PdfWithText(PdfPages):
    """A PDF whose text layer says where text is, even if it is too faint or small to detect."""

    def redacted_page(self, number: int, find: Finder) -> Page:
        """A page, counted from 1, with its text layer's boxes and what ``find`` gives filled."""
        image, _ = self.render(number)
        with (
            self._pdfium(f"{place_of(self._file)}, page {number}"),
            closing(self._document[number - 1]) as page,
        ):
            points, typeset = page.get_size(), _text_boxes(page, image.size)
        fill(image, np.concatenate([typeset, find(Picture(image))]))
        jpeg = BytesIO()
        image.save(jpeg, "JPEG", quality=_QUALITY)
        return Page(jpeg.getvalue(), image.size, points)


def _text_boxes(page: pypdfium2.PdfPage, size: tuple[int, int]) -> NDArray[np.float64]:
    """(N, 4, 2) around each run of text, in the pixels of the page rendered at that size."""
    to_pixels = pypdfium2.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap
    with closing(page.get_textpage()) as text:
        rectangles = [text.get_rect(index) for index in range(text.count_rects())]
    corners = [(to_pixels(*box[:2]), to_pixels(*box[2:])) for box in rectangles]
    ends = np.sort(np.reshape(corners, (-1, 2, 2)), axis=1) + np.array([[-_PADDING], [_PADDING]])
    ends = ends.clip(-_PADDING, np.add(size, _PADDING)).astype(float)
    return np.stack([ends[:, [0, 1, 1, 0], 0], ends[:, [0, 0, 1, 1], 1]], axis=2)


def write_pdf(stream: BinaryIO, pages: Iterable[Page]) -> None:
    """Write each page as it comes, where PDFium and ``Image.save`` would hold them all."""
    pdf = PdfParser()
    pdf.f = stream
    pdf.write_header()
    tree, written = pdf.next_object_id(0), []
    for jpeg, (width, height), points in pages:
        picture = pdf.write_obj(
            None,
            stream=jpeg,
            Type=PdfName("XObject"),
            Subtype=PdfName("Image"),
            Width=width,
            Height=height,
            ColorSpace=PdfName("DeviceRGB"),
            BitsPerComponent=8,
            Filter=PdfName("DCTDecode"),
        )
        contents = pdf.write_obj(None, stream=b"%f 0 0 %f 0 0 cm /picture Do" % points)
        resources = PdfDict(XObject=PdfDict(picture=picture))
        written.append(
            pdf.write_page(
                None, Parent=tree, MediaBox=[0, 0, *points], Resources=resources, Contents=contents
            )
        )
    pdf.write_obj(tree, Type=PdfName("Pages"), Count=len(written), Kids=written)
    pdf.root_ref = pdf.write_obj(None, Type=PdfName("Catalog"), Pages=tree)
    pdf.write_xref_and_trailer()
