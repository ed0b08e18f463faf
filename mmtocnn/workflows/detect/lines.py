"""The outputs that are lines of text: on standard output, or in a file that a later run extends."""

import json
import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from mmtocnn.errors import InputError
from mmtocnn.files import Inputs, check_outputs
from mmtocnn.structures import FoundText
from mmtocnn.workflows.console import say
from mmtocnn.workflows.detect.page import Page, digest

_JOB = re.compile(rb'\{"job": "(\w{16})-(\w{16})-(\w{16})"')


def json_entry(page: Page, found: FoundText) -> dict[str, Any]:
    """A page's result, as ``mmtocnn score`` reads it."""
    entry = {
        "name": page.name,
        "path": str(page.file.path),
        "page": found.page,
        "orientation": "displayed",
        "polygons": found.polygons.round(1).tolist(),
        "scores": found.scores.round(4).tolist(),
        "lines": found.lines.tolist(),
    }
    more = {
        "dpi": page.picture.dpi,
        "outlines": found.outlines.round(1).tolist() if found.curved.any() else None,
        "texts": found.texts,
    }
    return entry | {key: value for key, value in more.items() if value is not None}


def as_json(page: Page, found: FoundText) -> str:
    """One line."""
    return json.dumps(json_entry(page, found))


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
        entry = {"job": f"{self._run}-{_key(page)}-{page.version}"} | json_entry(page, found)
        return partial(self._append, json.dumps(entry).encode() + b"\n")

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
