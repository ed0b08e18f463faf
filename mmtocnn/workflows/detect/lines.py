"""The outputs that are lines of text: on standard output, or in a file that a later run extends."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.files import Inputs, check_outputs
from mmtocnn.formats.results import Result
from mmtocnn.formats.results.json_files import encode_lines
from mmtocnn.structures import FoundText
from mmtocnn.workflows.console import say
from mmtocnn.workflows.detect.page import Page, digest

_JOB = re.compile(rb'\{"job": "(\w{16})-(\w{16})-(\w{16})"')


def as_json(page: Page, found: FoundText) -> str:
    """One line, as ``mmtocnn score`` reads it."""
    result = Result.of(found, page.name, page.file.path, "displayed").rounded()
    return encode_lines([result], dpi=page.picture.dpi).decode().rstrip()


def as_count(page: Page, found: FoundText, level: str) -> str:
    """How many words or lines there are."""
    return f"{page}: {len(found)} {level}{'s' * (len(found) != 1)}"


def as_text(page: Page, found: FoundText, titled: bool) -> str:
    """What was read, line by line, under the page's name if it is one of several."""
    rows = groupby(zip(found.lines, found.texts or [], strict=True), key=lambda word: word[0])
    lines = [" ".join(text for _, text in words if text) for _, words in rows]
    titled = titled or bool(page.picture.document and page.picture.document.pages > 1)
    return "\n".join([f"==> {page} <=="] * titled + [line for line in lines if line])


class Printed:
    """Standard output, which keeps nothing from an earlier run."""

    def __init__(self, describe: Callable[[Page, FoundText], str]) -> None:
        self._describe = describe

    def lacks(self, page: Page) -> bool:
        return True

    def prepare(self, page: Page, found: FoundText) -> Callable[[], None]:
        text = self._describe(page, found)
        return lambda: say(text) if text else None


class ResultsFile:
    """A file of JSON lines. Each starts with a ``job``, by which a later run knows what is done.

    Args:
        run: differs for other settings, and for another folder of pictures.
    """

    def __init__(self, path: Path, run: str, inputs: Inputs, overwrite: bool) -> None:
        self._path, self._run, self._versions = path, run, dict[int, int]()
        self._kept_bytes = 0
        if path.exists() and not path.is_file() and not path.is_dir():
            raise InputError(f"{path}: is a pipe or a device. Use --json, or name a file.")
        check_outputs([path], inputs, overwrite, self._read_earlier_run)
        path.parent.mkdir(parents=True, exist_ok=True)
        self._stream = path.open("ab")
        self._lock()
        self._stream.truncate(self._kept_bytes)

    def close(self) -> None:
        """Release the file."""
        self._stream.close()

    def lacks(self, page: Page) -> bool:
        version = self._versions.get(int(_key(page), 16))
        if version not in (None, int(page.version, 16)):
            raise InputError(
                f"{page}: has changed since its result went into {self._path}. Delete that line, "
                "or pass --overwrite to start again."
            )
        return version is None

    def prepare(self, page: Page, found: FoundText) -> Callable[[], None]:
        job, rest = f"{self._run}-{_key(page)}-{page.version}", as_json(page, found)[1:]
        return partial(self._append, f'{{"job": "{job}", {rest}\n'.encode())

    def _append(self, line: bytes) -> None:
        self._stream.write(line)
        self._stream.flush()

    def _read_earlier_run(self, path: Path) -> bool:
        """Whether the file is from this run. A last line that a kill cut short is not kept."""
        start = f'{{"job": "{self._run}-'.encode()
        with path.open("rb") as stream:
            for line in stream:
                if not line.endswith(b"\n"):
                    return line.startswith(start[: len(line)])
                if not (line.startswith(start) and (job := _JOB.match(line))):
                    return False
                self._versions[int(job[2], 16)] = int(job[3], 16)
                self._kept_bytes += len(line)
        return True

    def _lock(self) -> None:
        try:
            import fcntl

            fcntl.flock(self._stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise InputError(f"{self._path}: another run is writing it. Wait for it.") from None
        except (ImportError, OSError):  # Windows and some network disks have no such lock.
            pass


def _key(page: Page) -> str:
    return digest(page.file.relative, page.picture.page)
