"""From the paths on a command line to their files, one folder at a time."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from pathlib import Path
from typing import NamedTuple

from mmtocnn.errors import InputError
from mmtocnn.images.opening import IMAGE_SUFFIXES

_SUFFIXES = frozenset((*IMAGE_SUFFIXES, ".pdf"))
_OUR_OUTPUT = re.compile(r".*\.found\.jpg|\d{4,}\.crop\.png", re.DOTALL)
_MOST_KINDS = 12


class InputFile(NamedTuple):
    """An image or a PDF to be read.

    Attributes:
        path: the file.
        relative: its path below the folder that holds all the sources.
        name: the same without the extension, unless another file would then have that name.
    """

    path: Path
    relative: str
    name: str


class PassedOver:
    """A count of what was not read, by kind, with the first example of each."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, object] = {}

    def add(self, kind: str, example: object) -> None:
        """Count one more of a kind, such as ``".mp4 files"``."""
        if kind[0] == "." and kind not in self._counts and len(self._counts) >= _MOST_KINDS:
            kind = "files with other extensions"
        self._counts[kind] += 1
        self._examples.setdefault(kind, example)

    def notes(self) -> list[str]:
        """A line for each kind."""
        return [
            f"Passed over {kind}: {count:,} ({self._examples[kind]}{', ...' * (count > 1)})"
            for kind, count in self._counts.items()
        ]


class Walk:
    """The images and PDFs among files and folders, at any depth, in order and each once.

    Iterating gives an ``InputFile`` for each, and an ``InputError`` for each source or subfolder
    that cannot be read. Links are followed. Only one folder's listing per level is held at a time.

    Args:
        sources: files, which are taken whatever their names, and folders.
        skip: folders not to enter unless they are sources, such as the command's output folder.

    Attributes:
        root: the folder that holds all the sources.
        passed_over: all else that the last walk met.
    """

    def __init__(self, sources: Sequence[Path], skip: Iterable[Path] = ()) -> None:
        self.passed_over = PassedOver()
        self._start = os.getcwd()
        self._sources = {self._absolute(source): Path(source) for source in sources}
        self._folders = {whole for whole in self._sources if os.path.isdir(whole)}
        self._skip = {os.path.realpath(folder) for folder in skip}
        parents = [w if w in self._folders else os.path.dirname(w) for w in self._sources]
        self.root = Path(os.path.commonpath(parents) if parents else "")
        self._named = self._sources.keys() - self._folders

    def again(self) -> "Walk":
        """The same walk, to go through while this one is under way."""
        return copy(self)

    def __iter__(self) -> Iterator[InputFile | InputError]:
        self.passed_over = PassedOver()
        self._entered: set[str] = set()
        clashes = _clashes(self._named)
        for whole, source in self._sources.items():
            if whole in self._named:
                yield self._file(source, clashes)
            elif os.path.realpath(whole) not in self._entered:
                empty = True
                for found in self._under(source):
                    empty = False
                    yield found
                if empty and not any(w.startswith(whole + os.sep) for w in self._sources):
                    yield InputError(f"{source}: holds no image or PDF. Check the path.")

    def _under(self, folder: Path) -> Iterator[InputFile | InputError]:
        self._entered.add(os.path.realpath(folder))
        try:
            with os.scandir(folder) as entries:
                listing = sorted((entry.name, _is_folder(entry)) for entry in entries)
        except OSError as error:
            yield InputError(f"{folder}: this folder cannot be read: {error.strerror}.")
            return
        prefix = os.path.join(self._absolute(folder), "")
        files = (prefix + name for name, inner in listing if not inner and not _no_input(name))
        clashes = _clashes(files)
        for name, is_folder in listing:
            path = folder / name
            if name.startswith("."):
                if is_folder or not _no_input(name):
                    self.passed_over.add("hidden files and folders", path)
            elif is_folder:
                real = os.path.realpath(path)
                if real in self._skip:
                    self.passed_over.add("output folders", path)
                elif real not in self._entered:
                    yield from self._under(path)
                elif path.is_symlink():
                    self.passed_over.add("links to folders that were read already", path)
            elif prefix + name in self._named:
                continue
            elif kind := _no_input(name):
                self.passed_over.add(kind, path)
            else:
                yield self._file(path, clashes)

    def _absolute(self, path: Path) -> str:
        return os.path.normpath(os.path.join(self._start, path))

    def _file(self, path: Path, clashes: set[str]) -> InputFile | InputError:
        if not os.path.isfile(path) and os.path.exists(path):
            return InputError(f"{path}: is a pipe or a device. Save it as a file first.")
        whole = self._absolute(path)
        relative = whole[len(str(self.root)) :].replace(os.sep, "/").lstrip("/")
        clash = _stem(whole) in clashes
        return InputFile(path, relative, relative if clash else os.path.splitext(relative)[0])


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _no_input(name: str) -> str | None:
    """The kind of a file that a folder's search does not read."""
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in _SUFFIXES:
        return f"{suffix} files" if suffix else "files without an extension"
    return "drawings and crops" if _OUR_OUTPUT.fullmatch(name) else None


def _stem(whole: str) -> str:
    return os.path.splitext(whole)[0].casefold()


def _clashes(files: Iterable[str]) -> set[str]:
    """The names that several of the files would have without their extensions."""
    return {stem for stem, count in Counter(map(_stem, files)).items() if count > 1}
