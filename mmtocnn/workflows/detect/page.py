"""One picture of a run, and what an output does with it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from mmtocnn.images import Picture
from mmtocnn.images.walk import InputFile
from mmtocnn.structures import FoundText


@dataclass
class Page:
    """An image file, or one page of a document."""

    file: InputFile
    picture: Picture

    def __str__(self) -> str:
        return str(self.file.path) + (f", page {self.picture.page}" if self.picture.page else "")

    @property
    def name(self) -> str:
        """What its outputs are called, such as ``scans/report.p0002``."""
        return self.file.name + (f".p{self.picture.page:04d}" if self.picture.page else "")

    @cached_property
    def version(self) -> str:
        """Changes whenever the file does."""
        status = self.file.path.stat()
        return digest(status.st_size, status.st_mtime_ns)


class Output(Protocol):
    """A place where results go. Only ``prepare`` is called from other threads than the first."""

    def lacks(self, page: Page) -> bool:
        """Whether the page is still to do. Raises ``InputError`` if that would destroy a file."""

    def prepare(self, page: Page, found: FoundText) -> Callable[[], None]:
        """Do the slow part, such as drawing, and return the function that writes the result."""


def digest(*facts: object) -> str:
    """Sixteen hexadecimal digits that stand for some strings, numbers and bytes."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
