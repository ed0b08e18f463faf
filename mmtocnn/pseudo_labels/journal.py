"""The objects found so far, kept on the disk so that a killed run can resume."""

import hashlib
import json
from pathlib import Path

import numpy as np

from mmtocnn.errors import InputError
from mmtocnn.formats.record import Objects


def is_journal(path: Path) -> bool:
    """Whether a file is empty, or starts as ``Journal`` starts one."""
    with path.open("rb") as stream:
        return b'\n["'.startswith(stream.read(3))


class Journal:
    """A file with one line of JSON for each image done.

    A line is filed under a hash of the detector's fingerprint and the image's bytes, so what
    another detector found, or what was found in an image that has since changed, is never read.
    """

    def __init__(self, path: Path, fingerprint: str) -> None:
        self._path = path
        self._fingerprint = fingerprint
        self._done: dict[str, Objects] = {}
        self._append("")  # fails now, not after the first image, if the folder is read-only
        for line in path.read_bytes().splitlines():
            try:
                key, boxes, classes, labelled_by = json.loads(line)
                corners = np.array(boxes, dtype=np.float64).reshape(len(classes), 4)
            except (ValueError, TypeError):
                continue  # cut short by a kill; its image is done again
            self._done[key] = Objects(corners, classes, np.zeros(len(classes), bool), labelled_by)

    def key(self, image: Path) -> str:
        """What the objects of this image file are filed under."""
        return hashlib.sha256(self._fingerprint.encode() + image.read_bytes()).hexdigest()

    def get(self, key: str) -> Objects | None:
        """The objects that an earlier run filed under ``key``, if any did."""
        return self._done.get(key)

    def add(self, key: str, objects: Objects) -> None:
        """File an image's objects."""
        entry = [key, objects.boxes.tolist(), objects.classes, objects.labelled_by]
        # The line break comes first, to close a line that a kill cut short.
        self._append("\n" + json.dumps(entry))

    def remove(self) -> None:
        """Delete the file, once its content is safe elsewhere."""
        self._path.unlink(missing_ok=True)

    def _append(self, text: str) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as stream:
                stream.write(text)
        except OSError as error:
            raise InputError(
                f"{self._path}: cannot be written: {error.strerror or error}. "
                "Make room or choose another output, then run the command again."
            ) from error
