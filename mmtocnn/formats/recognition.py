"""The formats, and telling which one some files are in."""

import logging
import re
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.formats.draft import Format
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.label_files import LABEL_SUFFIXES, LabelFile
from mmtocnn.formats.readers import (
    coco,
    coco_text,
    funsd,
    icdar2013,
    icdar2015,
    labelme,
    mmocr,
    openalpr,
    paddleocr,
    svt,
    td500,
    voc,
    yolo,
)

_SETS = (td500, icdar2015, icdar2013, svt, coco_text, funsd, openalpr)
_TOOLS = (coco, mmocr, paddleocr, labelme, yolo, voc)
FORMATS: dict[str, Format] = {
    format.name: format for format in (*(m.FORMAT for m in (*_SETS, *_TOOLS)), icdar2015.TOTAL_TEXT)
}

_SAMPLED_FILES = 50
_SPLIT = re.compile(r"(?<![a-z])(train|val|test)(?:ing|id|idation)?(?:set)?(?![a-z])")
_NAMES = ", ".join(FORMATS)


def choose(path: Path, files: list[LabelFile], name: str | None) -> tuple[Format, list[LabelFile]]:
    """The format of the files at ``path``, recognised unless named, and those that hold the set."""
    if name is not None and name not in FORMATS:
        raise InputError(f"{path}: there is no format {name!r}. Choose one of {_NAMES}.")
    if not files:
        advice = f" Name a folder or zip of {', '.join(LABEL_SUFFIXES)} files."
        raise InputError(f"{path}: holds no label files.{advice}")
    format = FORMATS[name] if name else _recognised(path, files)
    if len(files) == 1 and files[0].path == path:
        return format, files
    files = [file for file in files if file.suffix in format.suffixes]
    if format.one_file and len(files) > 1:
        files = [file for file in files if _any_is(format, [file], Faults())]
    one_file = format.one_file and any(file.path.name != format.folder_file for file in files)
    if not one_file:
        files = _of_label_folders(path, format, files)
    if not files:
        kinds = " or ".join(format.suffixes)
        raise InputError(f"{path}: holds no {format.name} labels, which are {kinds} files.")
    if one_file and len(files) > 1:
        listed = ", ".join(map(str, files[:10]))
        raise InputError(f"{path}: holds several {format.name} sets. Name one: {listed}.")
    return format, files


def _recognised(path: Path, files: list[LabelFile]) -> Format:
    unreadable = Faults()
    found = [format for format in FORMATS.values() if _any_is(format, files, unreadable)]
    found = [format for format in found if format.name not in {other.refines for other in found}]
    if len(found) > 1:
        names = " and ".join(format.name for format in found)
        raise InputError(f"{path}: holds labels that look like {names}. Name the format.")
    if not found:
        Faults(dict.fromkeys(unreadable)).raise_any()
        raise InputError(
            f"{path}: the label format is not recognised. Name it, as one of {_NAMES}, "
            f"to see which lines do not fit."
        )
    return found[0]


def _any_is(format: Format, files: list[LabelFile], unreadable: Faults) -> bool:
    files = [file for file in files if file.suffix in format.suffixes]
    for file in files[:: len(files) // _SAMPLED_FILES + 1]:
        with unreadable.at(file):
            if format.recognises(file):
                return True
    return False


def _of_label_folders(path: Path, format: Format, files: list[LabelFile]) -> list[LabelFile]:
    """The files without folders of other things, such as notes, unless that leaves none."""
    groups: dict[tuple[Path, str], list[LabelFile]] = {}
    for file in files:
        groups.setdefault((file.path.parent, file.suffix), []).append(file)
    if len(groups) > 1:
        kept = {key: group for key, group in groups.items() if _may_be(format, group)} or groups
        for folder, suffix in sorted(groups.keys() - kept.keys()):
            count = len(groups.pop((folder, suffix)))
            logging.getLogger(__name__).warning(
                "%s: passed over %d %s file(s), as not %s.", folder, count, suffix, format.name
            )
    folders = sorted({folder for folder, _ in groups})
    names = [folder.relative_to(path).as_posix().lower() for folder in folders]
    splits = {tuple(dict.fromkeys(_SPLIT.findall(name))) for name in names}
    # "train station" beside "airport" is no split, but "test" beside it is.
    plain = any(_SPLIT.fullmatch(step) for name in names for step in name.split("/"))
    if len(splits if plain else splits - {()}) > 1:
        listed = ", ".join(map(str, folders[:10]))
        raise InputError(
            f"{path}: holds several splits, which must stay apart. Name one: {listed}."
        )
    return [file for group in groups.values() for file in group]


def _may_be(format: Format, files: list[LabelFile]) -> bool:
    unreadable = Faults()
    if _any_is(FORMATS[format.refines or format.name], files, unreadable) or unreadable:
        return True
    return not any(file.bytes().strip() for file in files)  # images without text
