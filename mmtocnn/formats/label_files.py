"""The label files at a path, whether it is a folder, one file or a zip archive."""

import json
import math
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from charset_normalizer import from_bytes
from defusedxml import DefusedXmlException, ElementTree

from mmtocnn.errors import InputError

MAX_ARCHIVE_BYTES = 1 << 30
"""The most that the label files read from one archive may unpack to."""

MAX_COMPRESSION = 100
"""Labels shrink up to some 30 times. More is a few lines repeated, and minutes of work."""
_SMALL_BYTES = 4 << 20

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]

LABEL_SUFFIXES = (".txt", ".gt", ".csv", ".json", ".xml")


class LabelFile:
    """One file of labels. In an archive, its path runs through the archive's own."""

    def __init__(self, path: Path, read: Callable[[], bytes] | None = None) -> None:
        self.path = path
        self.suffix = path.suffix.lower()
        self._read = read or path.read_bytes
        self._peeked: Any = None

    def __str__(self) -> str:
        return str(self.path)

    def bytes(self) -> bytes:
        """The file's content."""
        try:
            return self._read()
        except FileNotFoundError as error:
            raise InputError(f"{self}: leads to no file. Mend or delete the link.") from error
        except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{self}: cannot be read: {error}. Replace the file.") from error

    def text(self) -> str:
        """The content as text, without a byte-order mark."""
        readings = from_bytes(self.bytes(), cp_isolation=_ENCODINGS, threshold=math.inf)
        # Labels hold too few letters to rank by, so what is valid UTF-8 goes first.
        best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
        if best is None:
            raise InputError(f"{self}: not text in a known encoding. Save it as UTF-8.")
        return str(best)

    def lines(self) -> list[tuple[str, str]]:
        """Each line that is not blank, stripped, behind its place: ``("line 3", "...")``."""
        lines = (line.strip() for line in re.split(r"\r\n?|\n", self.text()))
        return [(f"line {number}", line) for number, line in enumerate(lines, 1) if line]

    def opens_with(self, pattern: re.Pattern[str]) -> bool:
        """Whether one of the first few lines starts with this pattern."""
        return any(pattern.match(line) for _, line in self.lines()[:5])

    def json(self) -> Any:
        """The content as JSON."""
        if self._peeked is not None:
            document, self._peeked = self._peeked, None
            return document
        try:
            return json.loads(self.text())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{self}, line {error.lineno}: not valid JSON at column {error.colno} "
                f"({error.msg}). Mend the file or export it again."
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"{self}: not usable JSON ({error}). Export it again.") from error

    def xml(self) -> Element:
        """The content as XML."""
        try:
            root: Element = ElementTree.fromstring(self.text().lstrip())
        except ParseError as error:
            cause = str(error).partition(":")[0]
            raise InputError(
                f"{self}, line {error.position[0]}: not valid XML ({cause}). Mend the file."
            ) from error
        except DefusedXmlException as error:
            raise InputError(
                f"{self}: declares XML entities, which are never expanded. Delete its DOCTYPE."
            ) from error
        return root

    def has_keys(self, *keys: str) -> bool:
        """Whether this is a JSON object with these keys. The next ``json()`` reuses the parse."""
        self._peeked = self.json()
        return isinstance(self._peeked, dict) and all(key in self._peeked for key in keys)


@contextmanager
def label_files(path: Path) -> Iterator[list[LabelFile]]:
    """The label files in and below a folder, in natural order, or the one that ``path`` names.

    A path may lead into a zip archive (``set.zip/test``), which is read in place.
    """
    archive = archive_of(path)
    if archive:
        try:
            opened = zipfile.ZipFile(archive)
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(f"{archive}: not a zip archive that can be read: {error}.") from error
        with opened:
            yield _members(opened, archive, path)
    elif path.is_dir():
        yield [LabelFile(file) for file in sorted(_walk(path), key=_order)]
    elif path.exists():
        yield [LabelFile(path)]
    else:
        raise InputError(f"{path}: no such file or folder. Check the path.")


def flag(value: Any) -> bool:
    """A JSON value as yes or no. Some tools write these as numbers or in quotes."""
    word = str(value or False).strip().lower()
    if word not in ("true", "yes", "1", "1.0", "false", "no", "0"):
        raise ValueError(f"expected true or false, found {word[:40]!r}")
    return word not in ("false", "no", "0")


def archive_of(path: Path) -> Path | None:
    """The zip archive that ``path`` is, or leads into."""
    steps = (path, *path.parents)
    return next((step for step in steps if step.suffix.lower() == ".zip" and step.is_file()), None)


def natural_order(name: str) -> list[Any]:
    """A sort key that puts ``img_2`` before ``img_10``."""
    parts = re.split(r"([0-9]+)", name)
    return [(int(part), part) if index % 2 else part for index, part in enumerate(parts)]


def _is_label(path: Path) -> bool:
    return path.suffix.lower() in LABEL_SUFFIXES and not path.name.startswith(".")


def _order(path: Path) -> tuple[list[Any], list[Any]]:
    return natural_order(str(path.parent)), natural_order(path.name)


def _walk(top: Path) -> Iterator[Path]:
    """Dangling links are listed too, so that reading them names the fault."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be listed: {error.strerror}. Check its rights.")

    seen = set()
    for folder, subfolders, names in os.walk(top, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        names = [name for name in names if name.lower().endswith(LABEL_SUFFIXES)]  # quick
        yield from filter(_is_label, (Path(folder, name) for name in names))


def _members(opened: zipfile.ZipFile, archive: Path, path: Path) -> list[LabelFile]:
    members = [(archive / member.filename.lstrip("/"), member) for member in opened.infolist()]
    members = [(at, member) for at, member in members if _is_label(at) and at.is_relative_to(path)]
    size = sum(member.file_size for _, member in members)
    if size > max(_SMALL_BYTES, MAX_COMPRESSION * archive.stat().st_size):
        raise InputError(
            f"{path}: its labels unpack to {size >> 20} MiB, over {MAX_COMPRESSION} times its "
            "size, as no real labels do. Unpack it and look at them."
        )
    if size > MAX_ARCHIVE_BYTES:
        raise InputError(
            f"{path}: its labels unpack to more than {MAX_ARCHIVE_BYTES >> 20} MiB. "
            "Unpack it, or name one file inside it."
        )
    members.sort(key=lambda pair: _order(pair[0]))
    return [LabelFile(at, partial(_unpack, opened, member)) for at, member in members]


def _unpack(opened: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with opened.open(member) as stream:
        return stream.read(member.file_size)  # no more than it declared
