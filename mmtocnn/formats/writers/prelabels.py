"""A model's detections as labels for a person to correct."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mmtocnn.formats.record import Record
from mmtocnn.formats.writers import TOOLS
from mmtocnn.structures import FoundText


class PreLabels:
    """Fills a labelling tool's folder, and never touches an image that has labels there.

    Use it in a ``with`` block. ``name`` is an image's path in the folder, without the extension.

    Args:
        format: a key of ``TOOLS``.
    """

    def __init__(self, format: str, folder: Path) -> None:
        self._tool = TOOLS[format](Path(folder))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tool.finish()

    def has(self, name: str, path: Path, page: int | None = None) -> bool:
        """Whether an image, or one page of a file, has labels already."""
        return self._tool.holds(self._tool.place(name, path, page))

    def add(
        self, name: str, path: Path, found: FoundText, pixels: NDArray[np.uint8] | None = None
    ) -> None:
        """Write an image's labels, unless it has some. A page needs its RGB ``pixels``."""
        image = self._tool.place(name, path, found.page)
        if not self._tool.holds(image):
            polygons, count = found.regions.round(1), len(found)
            texts, scores = found.texts or [""] * count, found.scores.round(4)
            flags = np.zeros(count, dtype=bool)
            record = Record(name, polygons, flags, texts, scores, path, orientation="displayed")
            self._tool.add(record, image, pixels)
