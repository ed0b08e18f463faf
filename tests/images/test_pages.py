"""PDFs and TIFFs, page by page."""

import os
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mmtocnn import InputError
from mmtocnn.images import Picture, pages_of


def pdf(page="", catalog="", trailer="", more=""):
    """One page of 2 by 1 inches, with a black square at its bottom left."""
    return f"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R {catalog}>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 144 72]>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /Contents 4 0 R {page}>> endobj
4 0 obj <</Length 14>> stream
0 0 36 36 re f
endstream endobj
{more}
trailer <</Root 1 0 R {trailer}>>
%%EOF""".encode()


def greys(count, kind):
    pages, stream = [Image.new("L", (40 + n, 30), 5 * n) for n in range(count)], BytesIO()
    pages[0].save(stream, kind, save_all=True, append_images=pages[1:], resolution=200)
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_each_page_has_its_number_and_pixels_in_any_order_and_thread(kind):
    pages = list(pages_of(greys(40, kind)))[::-1]
    with ThreadPoolExecutor(3) as pool:
        seen = list(pool.map(lambda page: page.resized((4, 3))[1, 1, 0], pages))
    assert [page.page for page in pages] == list(range(40, 0, -1))
    assert [page.size for page in pages] == [(40 + n, 30) for n in range(39, -1, -1)]
    assert seen == pytest.approx([5 * n for n in range(39, -1, -1)], abs=2)


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_several_pages_are_not_taken_for_one_picture(kind):
    with pytest.raises(InputError, match=r"has 3 pages\. Use detector\.batch"):
        Picture(greys(3, kind))
    with pytest.raises(InputError, match="has no page 4"):
        Picture(greys(3, kind), 4)


def test_a_tiffs_preview_and_an_animations_frames_are_no_pages():
    preview, stream = Image.new("L", (4, 3)), BytesIO()
    preview.encoderinfo = {"tiffinfo": {254: 1}}
    Image.new("L", (40, 30)).save(stream, "TIFF", save_all=True, append_images=[preview])
    assert [(page.page, page.size) for page in pages_of(stream.getvalue())] == [(None, (40, 30))]
    (first,) = pages_of(greys(3, "GIF"))
    assert (first.page, first.document.animated) == (None, True)


def test_a_pdf_page_is_rendered_as_a_viewer_shows_it():
    page = Picture(pdf("/Rotate 90"))
    assert (page.page, page.size, page.dpi) == (1, (200, 400), 200)
    assert page.whole.point(lambda value: 255 * (value < 128)).getbbox() == (0, 0, 100, 100)


def test_what_was_typed_into_a_form_is_rendered():
    field = (
        "5 0 obj <</Type /Annot /Subtype /Widget /FT /Tx /T (a) /V (SECRET) /F 4 /P 3 0 R"
        " /Rect [40 40 140 70] /DA (/Helv 18 Tf 0 g)>> endobj"
    )
    page = Picture(pdf("/Annots [5 0 R]", "/AcroForm <</Fields [5 0 R]>>", more=field))
    assert (np.asarray(page.whole)[:90, 110:] < 100).mean() > 0.03


def test_a_poster_is_rendered_within_the_limit():
    page = Picture(pdf("/MediaBox [0 0 14400 14400]"))
    assert (page.size, page.dpi) == ((4000, 4000), 20)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf()[:60], "is a damaged or empty PDF"),
        (
            pdf(
                trailer=f"/ID [(a) (a)] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 "
                f"/O ({'o' * 32}) /U ({'u' * 32})>>"
            ),
            "is encrypted",
        ),
    ],
    ids=["cut short", "encrypted"],
)
def test_a_pdf_that_cannot_be_opened_is_named(tmp_path, content, message):
    (tmp_path / "a.pdf").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.pdf: {message}"):
        pages_of(tmp_path / "a.pdf")


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs Linux's list of open files")
def test_errors_that_the_caller_keeps_hold_no_file_open(tmp_path):
    (tmp_path / "a.jpg").write_text("broken")
    before = len(os.listdir("/proc/self/fd"))
    with pytest.raises(InputError) as _kept:
        Picture(tmp_path / "a.jpg")
    assert len(os.listdir("/proc/self/fd")) <= before
