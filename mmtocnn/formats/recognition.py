"""The formats, and telling which one some files are in."""

from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.formats.draft import Format
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.label_files import LABEL_SUFFIXES, LabelFile
from mmtocnn.formats.readers import (
    coco,
    coco_text,
    icdar2013,
    icdar2015,
    labelme,
    mmocr,
    paddleocr,
    svt,
    td500,
    yolo,
)

_MODULES = (td500, icdar2015, icdar2013, svt, coco_text, coco, mmocr, paddleocr, labelme, yolo)
FORMATS: dict[str, Format] = {module.FORMAT.name: module.FORMAT for module in _MODULES}

_SAMPLED_FILES = 50
_NAMES = ", ".join(FORMATS)


def choose(path: Path, files: list[LabelFile], name: str | None) -> tuple[Format, list[LabelFile]]:
    """The format of the files at ``path``, recognised unless named, and those that hold the set."""
    if name is not None and name not in FORMATS:
        raise InputError(f"{path}: there is no format {name!r}. Choose one of {_NAMES}.")
    if not files:
        advice = _subfolders(path) or f" Name a folder or zip of {', '.join(LABEL_SUFFIXES)} files."
        raise InputError(f"{path}: holds no label files.{advice}")
    format = FORMATS[name] if name else _recognised(path, files)
    if len(files) == 1 and files[0].path == path:
        return format, files
    files = [file for file in files if file.suffix == format.suffix]
    if format.one_file and len(files) > 1:
        files = [file for file in files if _any_is(format, [file], Faults())]
    if not files:
        raise InputError(f"{path}: holds no {format.name} labels, which are {format.suffix} files.")
    if format.one_file and len(files) > 1:
        listed = ", ".join(map(str, files[:10]))
        raise InputError(f"{path}: holds several {format.name} sets. Name one: {listed}.")
    return format, files


def _recognised(path: Path, files: list[LabelFile]) -> Format:
    unreadable = Faults()
    found = [format for format in FORMATS.values() if _any_is(format, files, unreadable)]
    if len(found) > 1:
        names = " and ".join(format.name for format in found)
        raise InputError(f"{path}: holds labels that look like {names}. Name the format.")
    if not found:
        Faults(dict.fromkeys(unreadable)).raise_any()
        raise InputError(
            f"{path}: the label format is not recognised. Name it, as one of {_NAMES}, "
            f"to see which lines do not fit.{_subfolders(path)}"
        )
    return found[0]


def _any_is(format: Format, files: list[LabelFile], unreadable: Faults) -> bool:
    files = [file for file in files if file.suffix == format.suffix]
    for file in files[:: len(files) // _SAMPLED_FILES + 1]:
        with unreadable.at(file):
            if format.recognises(file):
                return True
    return False


def _subfolders(path: Path) -> str:
    below = (file for pattern in ("*/*", "*/*/*") for file in path.glob(pattern))
    folders = sorted({str(file.parent) for file in below if file.suffix.lower() in LABEL_SUFFIXES})
    return f" There may be labels in {', '.join(folders[:10])}." if folders else ""
