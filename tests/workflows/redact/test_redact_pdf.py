"""A PDF's copy holds its pages as redacted pictures, and nothing else."""

import ctypes
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL.PdfParser import PdfParser
from pypdfium2 import raw

from mmtocnn import InputError


def write_typeset(path, grey, rotation=0, crop=None):
    """One page of 90 by 60 points with a word in real text, and an attachment."""
    document = pypdfium2.PdfDocument.new()
    page = document.new_page(90, 60)
    text = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 10)
    letters = ctypes.create_string_buffer("Secret\0".encode("utf-16-le"))
    raw.FPDFText_SetText(text, ctypes.cast(letters, raw.FPDF_WIDESTRING))
    raw.FPDFPageObj_SetFillColor(text, grey, grey, grey, 255)
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 15, 40)
    raw.FPDFPage_InsertObject(page, text)
    page.gen_content()
    page.set_rotation(rotation)
    if crop:
        page.set_cropbox(*crop)
    document.new_attachment("notes.txt").set_data(b"PRIVATE")
    document.save(path)


def rendered(path):
    return [np.array(p.render(2).to_pil().convert("L")) for p in pypdfium2.PdfDocument(path)]


def test_the_text_layer_and_attachments_are_gone(redactor):
    write_typeset("a.pdf", grey=60)
    assert pypdfium2.PdfDocument("a.pdf")[0].get_textpage().get_text_range() == "Secret"
    copy = pypdfium2.PdfDocument(redactor.redact_file("a.pdf", "b.pdf"))
    assert copy[0].get_textpage().count_chars() == 0
    assert copy.count_attachments() == 0
    assert [part.type for part in copy[0].get_objects()] == [raw.FPDF_PAGEOBJ_IMAGE]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_text_too_faint_to_detect_is_hidden_on_a_turned_and_cropped_page(redactor, rotation):
    write_typeset("a.pdf", grey=254, rotation=rotation, crop=(10, 5, 90, 55))
    [before], [after] = rendered("a.pdf"), rendered(redactor.redact_file("a.pdf", "b.pdf"))
    assert before.shape == after.shape
    assert after[before < 255].max() < 60
    assert np.median(after) > 250


def test_each_scanned_page_is_redacted_at_its_own_size(redactor, card):
    (first, first_ink), (second, second_ink) = card(), card((20, 80))
    pages = [second.crop((0, 0, 140, 128))]
    first.save("a.pdf", append_images=pages, resolution=144, title="PRIVATE")
    one, two = rendered(redactor.redact_file("a.pdf", "b.pdf"))
    assert one[first_ink].max() < 12
    assert two[second_ink[:, :140]].max() < 12
    assert two[first_ink[:, :140]].min() > 150
    with PdfParser("b.pdf") as strict:  # PDFium would mend a wrong index in silence.
        assert (len(strict.pages), strict.info) == (2, {})


def test_a_damaged_pdf_leaves_no_copy(redactor):
    Path("a.pdf").write_bytes(b"%PDF-1.7\nSecret")
    with pytest.raises(InputError, match=r"a\.pdf: is a damaged"):
        redactor.redact_file("a.pdf", "b.pdf")
    assert [path.name for path in Path().iterdir()] == ["a.pdf"]
