"""A hidden file in an output folder that says which picture each result came from."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.files import replacing

LEDGER = ".mmtocnn.sqlite"
FORMAT = 1

# A file is entered before it is written, and its page once all are, so a kill leaves no stranger.
_SCHEMA = f"""
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS files (
    kind, name, file, digest, source, PRIMARY KEY (kind, name, file, digest, source)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS done (kind, name, job, PRIMARY KEY (kind, name)) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
"""


class Ledger:
    """One kind of result in a folder. It is a database so that memory does not grow with a run.

    The methods take a page's ``name``; its ``source``, which tells one picture from another; and a
    ``job``, which differs whenever the result could.
    """

    def __init__(self, folder: Path, kind: str) -> None:
        self._folder, self._kind = folder, kind
        with self._naming_faults():
            folder.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(folder / LEDGER, timeout=60)
            if self._database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise InputError(f"{folder}: was written by a later mmtocnn. Upgrade to add to it.")
            self._database.executescript(_SCHEMA)

    def close(self) -> None:
        """Release the file."""
        self._database.close()

    def files_of(self, name: str, job: str) -> list[Path] | None:
        """The files that this job wrote, or None if it has not been done."""
        if not self._sql("SELECT 1 FROM done WHERE kind = ? AND name = ? AND job = ?", name, job):
            return None
        return self._files(name)

    def wrote(self, name: str, path: Path, source: str | None = None) -> bool:
        """Whether a file is as it was written: from that source, or else from any."""
        rows = self._sql(
            "SELECT source FROM files WHERE kind = ? AND name = ? AND file = ? AND digest = ?",
            name,
            *self._identity(path, path.read_bytes()),
        )
        return any(source in (None, written_from) for (written_from,) in rows)

    def write(self, name: str, source: str, job: str, contents: Mapping[Path, bytes]) -> None:
        """Write a page's files in place of its earlier ones, of which changed ones stay."""
        spare = [path for path in self._files(name) if path not in contents and path.is_file()]
        rows = [(*self._identity(path, content), source) for path, content in contents.items()]
        with self._naming_faults():
            with self._database:
                self._sql("DELETE FROM done WHERE kind = ? AND name = ?", name)
                self._enter(name, rows)
            for path, content in contents.items():
                with replacing(path, sync=False) as stream:
                    stream.write(content)
            for path in spare:
                if self.wrote(name, path):
                    path.unlink()
            with self._database:
                self._sql("DELETE FROM files WHERE kind = ? AND name = ?", name)
                self._enter(name, rows)
                self._sql("INSERT OR REPLACE INTO done VALUES (?, ?, ?)", name, job)

    def _files(self, name: str) -> list[Path]:
        rows = self._sql("SELECT DISTINCT file FROM files WHERE kind = ? AND name = ?", name)
        return [self._folder / os.fsdecode(file) for (file,) in rows]

    def _enter(self, name: str, rows: list[tuple[bytes, bytes, str]]) -> None:
        for row in rows:
            self._sql("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?, ?)", name, *row)

    def _identity(self, path: Path, content: bytes) -> tuple[bytes, bytes]:
        relative = "/".join(path.parts[len(self._folder.parts) :])
        return os.fsencode(relative), hashlib.sha256(content).digest()[:16]

    def _sql(self, statement: str, name: str, *values: object) -> list[tuple]:
        with self._naming_faults():
            arguments = self._kind, os.fsencode(name), *values  # A name need not be Unicode.
            return self._database.execute(statement, arguments).fetchall()

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"{self._folder / LEDGER}: cannot be written: {error}. Name another folder."
            ) from error
