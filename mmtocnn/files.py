"""Writing files without destroying any: a check before the work, and an atomic write after it."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from mmtocnn.errors import InputError

_PARTIAL = ".mmtocnn-{}.partial"


class Inputs:
    """The files that a command reads. Make one to check many outputs against, one by one."""

    def __init__(self, paths: Iterable[Path | str | None]) -> None:
        self._paths = paths

    def name_of(self, file: Path) -> str | None:
        """The input that an existing file is, under any name or link; None if it is none."""
        return self._by_identity.get(_identity(file))

    @cached_property
    def _by_identity(self) -> dict[tuple[int, int] | None, str]:
        paths = {str(path) for path in self._paths if path is not None}
        return {_identity(Path(path)): path for path in sorted(paths)}


def check_outputs(
    outputs: Iterable[Path | str | None],
    inputs: Iterable[Path | str | None] | Inputs = (),
    overwrite: bool = False,
    replaceable: Callable[[Path], bool] | None = None,
) -> None:
    """Refuse outputs that would destroy a file. Call it before the work starts.

    Args:
        outputs: the files that will be written. None stands for an option that was not given.
        inputs: the files that are read, which no output may be under any name or link. A member
            of an archive, such as ``set.zip/gt_1.txt``, stands for the archive. They are looked
            at only if an output exists, so a generator costs nothing in the usual case.
        overwrite: let any file but an input be replaced, as ``--overwrite`` does.
        replaceable: tells whether an existing file may be replaced even without ``overwrite``,
            being an earlier result for the same input. By default none may.
    """
    inputs = inputs if isinstance(inputs, Inputs) else Inputs(inputs)
    existing = []
    for path in (Path(output) for output in outputs if output is not None):
        if path.is_dir():
            raise InputError(f"{path}: is a folder. Give the name of a file to write.")
        if path.is_file():
            existing.append(path)
            if source := inputs.name_of(path):
                what = "is" if Path(source) == path else f"is {source}, which is"
                raise InputError(f"{path}: {what} an input of this command. Name another output.")
    for path in existing:
        if not (overwrite or (replaceable and replaceable(path))):
            raise InputError(
                f"{path}: exists, and would be lost. Name another output, or pass --overwrite."
            )


def _identity(path: Path) -> tuple[int, int] | None:
    """What all the names and links of a file have in common; None if there is no such file."""
    try:
        status = path.stat()
    except NotADirectoryError:
        return _identity(path.parent)
    except OSError:
        return None
    return status.st_dev, status.st_ino


@contextmanager
def replacing(path: Path, sync: bool = True) -> Iterator[BinaryIO]:
    """Open a stream whose bytes take the place of ``path`` only once all are written.

    A kill or a full disk leaves the old file whole. As with a plain write, a link stays a link,
    the file keeps its mode, and a device or a pipe is written to as it is.

    Args:
        path: the file. Missing folders are made.
        sync: wait for the disk, so that a power cut is survived too. That can take longer than
            making a small file anew.
    """
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(_PARTIAL.format(secrets.token_hex(8)))
        try:
            with partial.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                yield stream
                if sync:
                    stream.flush()
                    os.fsync(stream.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written: {error.strerror or error}. Earlier files are untouched."
        ) from error


def partial_files(folder: Path) -> list[Path]:
    """The unfinished files of ``replacing`` in a folder, which a killed process leaves behind."""
    return sorted(folder.glob(_PARTIAL.format("*")))
