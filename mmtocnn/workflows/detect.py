"""Finding the text of many image files, and writing it in the forms asked for."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats.record import Record
from mmtocnn.formats.results.json_files import encode_lines
from mmtocnn.formats.results.text_files import encode_rows
from mmtocnn.images import IMAGE_SUFFIXES, draw_polygons, load_image, save_image
from mmtocnn.inference.detector import TextDetector
from mmtocnn.structures import FoundText

_DRAWING, _CROP = ".found.jpg", ".crop.png"


@dataclass(frozen=True)
class Outputs:
    """What to do with each image's text.

    Attributes:
        as_json: print a line of JSON, and not the count.
        drawings: a folder for ``NAME.found.jpg``.
        crops: a folder for ``NAME/N.crop.png``.
        icdar: a folder for ``res_NAME.txt``.
    """

    as_json: bool = False
    drawings: Path | None = None
    crops: Path | None = None
    icdar: Path | None = None


def detect_files(detector: TextDetector, sources: Sequence[Path], outputs: Outputs) -> int:
    """Do every image of the files and folders, and return how many sources or images failed."""
    paths, failures = [], 0
    for source in sources:
        found = _images_under(source) if source.is_dir() else [source]
        if not found:
            failures += _report(f"{source}: holds no {', '.join(IMAGE_SUFFIXES)} file.")
        paths += found
    paths = list(dict.fromkeys(paths))
    named = zip(paths, _names(paths), strict=True)
    for path, name in tqdm(named, total=len(paths), unit="image", disable=None, leave=False):
        try:
            _write(path, name, detector(path), detector.level, outputs)
        except InputError as error:
            failures += _report(str(error))
    return failures


def _report(fault: str) -> int:
    tqdm.write(f"error: {fault}", sys.stderr)
    return 1


def _images_under(folder: Path) -> list[Path]:
    """At any depth, but for hidden files and what an earlier run wrote."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in IMAGE_SUFFIXES
        and not path.name.endswith((_DRAWING, _CROP))
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )


def _names(paths: Sequence[Path]) -> list[str]:
    """Each one's path from the folder that holds all, with its extension only if names clash."""
    if not paths:
        return []
    whole = [Path(os.path.abspath(path)) for path in paths]
    root = os.path.commonpath([path.parent for path in whole])
    names = [path.relative_to(root).as_posix() for path in whole]
    stems = [os.path.splitext(name)[0] for name in names]
    uses = Counter(stem.casefold() for stem in stems)
    return [s if uses[s.casefold()] == 1 else n for s, n in zip(stems, names, strict=True)]


def _write(path: Path, name: str, text: FoundText, level: str, outputs: Outputs) -> None:
    if outputs.drawings:
        drawing = draw_polygons(load_image(path), text.polygons, "lime")
        save_image(outputs.drawings / (name + _DRAWING), drawing)
    if outputs.crops:
        for earlier in (outputs.crops / name).glob(f"[0-9]*{_CROP}"):
            earlier.unlink()
        for number, crop in enumerate(text.crops(path)):
            save_image(outputs.crops / name / f"{number:04d}{_CROP}", crop)
    if outputs.icdar:
        file = outputs.icdar / f"{name}.txt"
        with replacing(file.with_name(f"res_{file.name}")) as stream:
            stream.write(encode_rows(text.polygons).encode())
    count = len(text)
    if outputs.as_json:
        rounded = text.polygons.round(1), np.zeros(count, bool), [""] * count, text.scores.round(4)
        line = encode_lines([Record(name, *rounded, path, orientation="displayed")]).decode()
    else:
        line = f"{path}: {count} {level}{'s' * (count != 1)}\n"
    encoding = sys.stdout.encoding  # A file's name may hold anything.
    tqdm.write(line.encode(encoding, "backslashreplace").decode(encoding), sys.stdout, end="")
