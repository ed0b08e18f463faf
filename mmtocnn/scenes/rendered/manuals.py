"""Pages of the HTML and PDF manuals that are installed on the system."""

import ctypes
import re
from functools import cache, lru_cache
from itertools import groupby
from math import hypot
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import css, div
from mmtocnn.scenes.rendered.words import Group, Page, Piece, words_of

_FOLDERS = "/usr/share/doc", "/usr/share/debian-reference", "/usr/share/R/doc"
_KEPT = "p|h[1-6]|pre|ul|ol|li|dl|dt|dd|table|tr|td|th|b|i|em|strong|code|tt|a|br|hr|div"
_TAG = re.compile(rf"<(/?(?:{_KEPT}))\b[^>]*>|<(style|script|svg)\b.*?</\2>|<[^>]*>?", re.I | re.S)


@cache
def manuals(suffix: str) -> list[list[Path]]:
    """The files with that suffix, by folder. Specimens of fonts are left out."""
    found = sorted(path for folder in _FOLDERS for path in Path(folder).rglob(f"*{suffix}"))
    found = [
        p for p in found if p.is_file() and p.stat().st_size > 12_000 and "fonts-" not in str(p)
    ]
    return [list(paths) for _, paths in groupby(found, lambda path: path.parent)]


def _pick(rng: Assets, suffix: str) -> Path:
    folders = manuals(suffix)
    return rng.choice(rng.choices(folders, [len(paths) ** 0.5 for paths in folders])[0])


def html_manual(rng: Assets) -> str:
    """A passage with its structure, and without its pictures, scripts and styles."""
    source = _pick(rng, ".html").read_text("utf-8", "ignore")
    starts = [m.start() for m in re.finditer(r"<(p|h\d|table)\b", source[:-6000])] or [0]
    passage = source[(start := rng.choice(starts)) : start + 24_000]
    passage = _TAG.sub(lambda m: f"<{m[1]}>" if m[1] else "", passage)
    rng.language = "en"
    rules = (
        f"<style>a{{color:{css(rng.ink((255, 255, 255), 110))};text-decoration:underline}}"
        f"pre,code,tt{{font-family:{rng.font('mono')};background:#8882;white-space:pre-wrap}}"
        "td,th{border:1px solid #888;padding:.2em .5em}</style>"
    )
    font = f"{rng.between(11, 22):.1f}px/{rng.uniform(1.15, 1.6):.2f} {rng.font('sans', 'serif')}"
    return rules + div(passage, font=font, padding="1em 2em", direction="ltr")


@lru_cache(maxsize=32)
def _document(path: Path) -> pdfium.PdfDocument:
    return pdfium.PdfDocument(path)


def pdf_manual(rng: Assets) -> Page | None:
    """A square from a page, or None if it has a figure, whose text might go unlabelled."""
    document = _document(_pick(rng, ".pdf"))
    page = document[rng.randrange(len(document))]
    figures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM], max_depth=1)
    if page.get_rotation() or any(page.get_bbox()[:2]) or any(True for _ in figures):
        return None
    width, height = page.get_size()
    scale = rng.side / min(width, height) * rng.uniform(1, 1.5)
    pieces = _pieces(page.get_textpage(), scale, height)
    if len(pieces) < 40:
        return None
    pixels = page.render(scale, rev_byteorder=True).to_numpy()
    x, y = (round((length - rng.side) * rng.uniform(0.2, 0.6)) for length in pixels.shape[1::-1])
    words = words_of(pieces, [Group(matrix=((1, 0, -x), (0, 1, -y), (0, 0, 1)))])
    return Page(np.array(pixels[y : y + rng.side, x : x + rng.side, :3]), words)


def _pieces(text: pdfium.PdfTextPage, scale: float, height: float) -> list[Piece]:
    """Each character, in pixels from the top left. There are none if any is rotated."""
    pieces, glued = [], False
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    for index in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text.raw, index)).replace("\x02", "-")
        if character.isspace():
            glued = False
            continue
        raw.FPDFText_GetMatrix(text.raw, index, matrix)
        if matrix.b:
            return []
        raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
        em = raw.FPDFText_GetFontSize(text.raw, index) * hypot(matrix.c, matrix.d) * scale
        left, bottom, right, top = text.get_charbox(index)
        box = [edge * scale for edge in (left, height - top, right, height - bottom)]
        shown = character if character.isprintable() else "\ufffd"
        pieces.append(Piece(shown, em, 0, box, (height - y.value) * scale, glued=glued))
        glued = True
    return pieces
