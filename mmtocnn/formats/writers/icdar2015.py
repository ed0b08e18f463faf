"""Writing records as ICDAR 2015 label files."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats.draft import DONT_CARE
from mmtocnn.formats.readers.icdar2015 import FIELDS, FORMAT
from mmtocnn.formats.record import Record
from mmtocnn.formats.rows import NUMBER
from mmtocnn.geometry.rectangles import as_quads
from mmtocnn.geometry.shapes import signed_areas, untangle
from mmtocnn.images import reorient

_LIKE_A_FIELD = re.compile(
    rf"{NUMBER}\s*,|{FIELDS['script'].pattern}|{FIELDS['difficult'].pattern}"
)


def write_icdar2015(records: Sequence[Record], path: Path | str) -> None:
    """Write ``gt_NAME.txt`` for each record, into a folder or, if ``path`` ends so, a ``.zip``.

    As the competition's script demands, a region is four clockwise corners in whole pixels. One
    with more corners becomes the smallest rectangle around it.
    """
    path = Path(path)
    files = {_file_name(record): _content(record) for record in records}
    if path.suffix.lower() == ".zip":
        with (
            replacing(path) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as zipped,
        ):
            for name, content in files.items():
                zipped.writestr(name, content)
        return
    others = sorted(file.name for file in path.glob("gt_*.txt") if file.name not in files)
    if others:
        raise InputError(
            f"{path}: holds another set's labels, such as {others[0]}. Name a new folder."
        )
    for name, content in files.items():
        with replacing(path / name) as stream:
            stream.write(content)


def icdar2015_files(records: Sequence[Record], path: Path) -> list[Path]:
    """The files that ``write_icdar2015`` would write."""
    return [path] if path.suffix.lower() == ".zip" else [path / _file_name(r) for r in records]


def competition_corners(polygons: NDArray[np.float64]) -> NDArray[np.int64]:
    """(N, K, 2) polygons in whole pixels, running clockwise from the same first corner."""
    polygons = polygons.round()
    if polygons.shape[1] == 4:
        polygons, _ = untangle(polygons)
    backwards = signed_areas(polygons) < 0
    polygons[backwards] = np.roll(polygons[backwards, ::-1], 1, axis=1)
    return polygons.astype(np.int64)


def _file_name(record: Record) -> str:
    if re.search(r"[/\\\0]", record.name):
        raise InputError(
            f"{record.name}: needs its folder to tell it from another image, and ICDAR 2015 has no "
            "folders. Rename the image, or write COCO JSON."
        )
    if re.search("[\ud800-\udfff]", record.name):
        raise InputError(f"{record.name!r}: this file name is not valid Unicode. Rename the image.")
    return f"gt_{record.name}.txt"


def _content(record: Record) -> bytes:
    lines = []
    for quad, text, dont_care in zip(_quads(record), record.texts, record.dont_care, strict=True):
        fields = [*map(str, quad.ravel().tolist()), DONT_CARE if dont_care else _quoted(text)]
        lines.append(",".join(fields) + "\n")
    return "".join(lines).encode(errors="replace")


def _quads(record: Record) -> NDArray[np.int64]:
    quads = as_quads(record.polygons)
    if record.path is not None:
        quads = reorient(quads, record.path, record.orientation, FORMAT.orientation)
    return competition_corners(quads)


def _quoted(text: str) -> str:
    """The transcription on one line, in quotes where the reader would otherwise change it."""
    text = re.sub(r"[\r\n]+", " ", text)
    if (
        text == text.strip()
        and not text.startswith('"')
        and not text.endswith(",")
        and not _LIKE_A_FIELD.match(text)
    ):
        return text
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
