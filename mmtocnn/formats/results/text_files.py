"""Results as one text file per image, in the layouts that detectors write."""

import io
import math
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats import corners
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.results.result import Result
from mmtocnn.formats.rows import Row, rows_of
from mmtocnn.formats.writers.icdar2015 import competition_corners

_PREFIX = re.compile(r"^(res|gt)_", re.IGNORECASE)
_MARKER, _DISPLAYED = "orientation.txt", "displayed"
_EXPECTED = (
    "A line is x1,y1,...,x4,y4, or x1,y1,x2,y2, or MSRA-TD500's seven numbers, each with or "
    "without a confidence, and the same in all files."
)


class _Line(NamedTuple):
    file: LabelFile
    place: str
    numbers: list[float]
    text: str | None
    separator: str


def encode_rows(polygons: NDArray) -> str:
    """One image's file of an ICDAR 2015 submission."""
    return "".join(",".join(map(str, row.flat)) + "\r\n" for row in competition_corners(polygons))


def mark_displayed(folder: Path) -> None:
    """Say that the result files in a folder are for the images as displayed, not as stored."""
    if not (folder / _MARKER).exists():
        with replacing(folder / _MARKER) as stream:
            stream.write(f"{_DISPLAYED}\n".encode())


def encode_submission(results: Sequence[Result]) -> bytes:
    """A zip as the ICDAR 2015 server takes it: whole pixels, clockwise, and nothing else."""
    files: dict[str, str] = {}
    for result in results:
        name = f"res_{result.name.rpartition('/')[2]}.txt"
        if name in files:
            raise InputError(
                f"{result.name}: a submission has no folders, and another image has this file "
                "name. Write the results as .jsonl."
            )
        files[name] = encode_rows(result.polygons)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def read(top: Path, files: list[LabelFile], angles: bool, faults: Faults) -> list[Result]:
    """Read all files in the layout that most of their lines have, so a broken line stands out."""
    markers = (file for file in files if file.path.name == _MARKER)
    displayed = {file.path.parent for file in markers if file.text().strip() == _DISPLAYED}
    # Beside res_NAME.txt files, any other is a log, a readme or the labels.
    files = [file for file in files if file.path.name.lower().startswith("res_")] or files
    found: dict[LabelFile, list] = {file: [] for file in files}
    lines = []
    for file in files:
        with faults.at(file):
            lines += [_line(file, row) for row in rows_of(file)]
    numbers = [line.numbers[1:] for line in lines if len(line.numbers) >= 4]
    if numbers and all(abs(value) < 2 for values in numbers for value in values[:4]):
        raise fractions_error(top)
    # A transcription may be a number, so only lines that end in words show where one starts.
    worded = [line for line in lines if line.text is not None and len(line.numbers) >= 4]
    transcribed = 2 * len(worded) > len(lines)
    counts = Counter(len(line.numbers) for line in (worded if transcribed else lines))
    count = max(counts, key=lambda found: (counts[found], found), default=8)
    eights = (line for line in lines if len(line.numbers) >= 8)
    td500 = count == 7 or (count == 8 and all(map(_is_scored_td500, eights)))
    for line in lines:
        with faults.at(line.file, line.place, _EXPECTED):
            values = _values(line, count, transcribed, curved=count >= 8 and not td500)
            found[line.file].append(_rectangle(values) if td500 else _outline(values, angles))
    results = []
    for file, name in zip(files, _names(top, files), strict=True):
        result = Result.from_corners(name, str(file), found[file])
        marked = file.path.parent in displayed
        results.append(replace(result, orientation="displayed") if marked else result)
    return results


def fractions_error(path: Path) -> InputError:
    """For results that lie within a pixel of the origin, and would score 0."""
    return InputError(
        f"{path}: the coordinates are fractions of the image, and results must be in pixels. "
        "`mmtocnn data convert` turns YOLO's files into such."
    )


def _names(top: Path, files: list[LabelFile]) -> list[str]:
    """Each file's image, behind its subfolders, but for the one folder that was zipped."""
    folders = [file.path.relative_to(top).parts[:-1] for file in files]
    zipped = top.is_file() and len({folder[:1] for folder in folders}) == 1
    stems = (_PREFIX.sub("", file.path.stem) for file in files)
    return ["/".join((*f[zipped:], stem)) for f, stem in zip(folders, stems, strict=True)]


def _line(file: LabelFile, row: Row) -> _Line:
    text = row.after(len(row.numbers)).rstrip(",; \t").partition(",")[0]
    return _Line(file, row.place, row.numbers, text or None, row.separator)


def _values(line: _Line, count: int, transcribed: bool, curved: bool) -> list[float]:
    """A line's ``count`` numbers. A curved polygon without a transcription may have other pairs."""
    found, only_numbers = len(line.numbers), line.text is None
    if found == count >= 4:
        return corners.numbers(line.numbers)
    # A transcription may start with a number, but two more before it could be a corner.
    if transcribed and found > count and (only_numbers or found == count + 1):
        return corners.numbers(line.numbers[:count])
    if curved and only_numbers and found >= 8 and (found - count) % 2 == 0:
        return corners.numbers(line.numbers)
    then = "" if line.text is None else f", then {line.text[:40]!r}"
    raise ValueError(
        f"expected {count if count >= 4 else 'at least 4'} numbers, found {found}{then}"
    )


def _is_td500(values: list[float]) -> bool:
    """Whether seven or more numbers can be: index, difficult, x, y, width, height, angle."""
    return values[1] in (0, 1) and abs(values[6]) <= 2 * math.pi


def _is_scored_td500(line: _Line) -> bool:
    """Whether eight numbers are those seven and a confidence, rather than four corners."""
    return line.separator != "," and _is_td500(line.numbers) and 0 <= line.numbers[7] <= 1


def _rectangle(values: list[float]) -> tuple[list[float], float | None]:
    if not _is_td500(values):
        raise ValueError("seven numbers must be: index, 0 or 1, x, y, width, height, radians")
    return corners.rotated(corners.from_xywh(values[2:6]), values[6]), _optional(values, 7)


def _outline(values: list[float], angles: bool) -> tuple[list[float], float | None]:
    """The corners and the confidence of a polygon or of a box."""
    count = len(values)
    if count >= 8 and not angles:
        if count > 2 * corners.MAX_CORNERS + 1:
            raise ValueError(f"a polygon has more than {corners.MAX_CORNERS} corners")
        return values[: count // 2 * 2], _optional(values, count // 2 * 2)
    if angles and count not in (5, 6):
        raise ValueError(f"expected x1,y1,x2,y2,angle with --angles, found {count} numbers")
    if not angles and count not in (4, 5):
        hint = "; give --angles if the fifth is an angle" if count == 6 else ""
        raise ValueError(f"{count} numbers are neither a box nor a polygon{hint}")
    if values[2] < values[0] or values[3] < values[1]:
        raise ValueError("x2,y2 lies left of or above x1,y1; a box is not x,y,width,height")
    box = corners.from_box(values[:4])
    if angles:
        return corners.rotated(box, values[4]), _optional(values, 5)
    if count == 5 and values[4] < 0:
        raise ValueError("the confidence is negative; give --angles if it is an angle")
    return box, _optional(values, 4)


def _optional(values: list[float], index: int) -> float | None:
    return values[index] if index < len(values) else None
