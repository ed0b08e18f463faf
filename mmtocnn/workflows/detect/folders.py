"""The outputs that are files in a folder: drawings, crops and ICDAR 2015's results."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from mmtocnn.files import Inputs, check_outputs
from mmtocnn.formats.results.text_files import encode_rows, mark_displayed
from mmtocnn.images.drawing import draw_on, encode_image
from mmtocnn.structures import FoundText
from mmtocnn.workflows.detect.ledger import Ledger
from mmtocnn.workflows.detect.page import Page, digest


class Folder(ABC):
    """Replaces only its own untouched results for the same picture, unless ``overwrite``.

    Args:
        settings: differs whenever the detector's results could.
    """

    kind: str

    def __init__(self, path: Path, settings: str, inputs: Inputs, overwrite: bool) -> None:
        self.path, self._settings, self._inputs, self._overwrite = path, settings, inputs, overwrite
        self._ledger = Ledger(path, self.kind)

    @abstractmethod
    def first_file(self, page: Page) -> Path:
        """The page's file, or the first of several."""

    @abstractmethod
    def contents(self, page: Page, found: FoundText) -> dict[Path, bytes]:
        """The page's files."""

    def close(self) -> None:
        """Release the ledger."""
        self._ledger.close()

    def lacks(self, page: Page) -> bool:
        files = self._ledger.files_of(page.name, self._job(page))
        if files is not None and all(
            path.is_file() and (not self._overwrite or self._ledger.wrote(page.name, path))
            for path in files
        ):
            return False
        self._check(page, [self.first_file(page)])
        return True

    def prepare(self, page: Page, found: FoundText) -> Callable[[], None]:
        return partial(self._write, page, self.contents(page, found))

    def _write(self, page: Page, contents: dict[Path, bytes]) -> None:
        self._check(page, contents)
        self._ledger.write(page.name, self._source(page), self._job(page), contents)

    def _check(self, page: Page, paths: Iterable[Path]) -> None:
        ours = partial(self._ledger.wrote, page.name, source=self._source(page))
        check_outputs(paths, self._inputs, self._overwrite, ours)

    def _source(self, page: Page) -> str:
        """By the way from the folder to the picture, so that both can be moved together."""
        way = os.path.relpath(page.file.path.resolve(), self.path.resolve())
        return digest(way, page.picture.page)

    def _job(self, page: Page) -> str:
        return digest(self._settings, self._source(page), page.version)


class Drawings(Folder):
    """``NAME.found.jpg``"""

    kind = "drawing"

    def first_file(self, page: Page) -> Path:
        return self.path / f"{page.name}.found.jpg"

    def contents(self, page: Page, found: FoundText) -> dict[Path, bytes]:
        canvas = page.picture.whole.copy()
        # Only where the carrier changes, or its name would cover every word of a page.
        names = pairwise(["other", *(found.carriers or [""] * len(found))])
        captions = np.array([name * (name not in (last, "other")) for last, name in names], str)
        for shapes, chosen in (found.outlines, found.curved), (found.polygons, ~found.curved):
            draw_on(canvas, shapes[chosen], "lime", captions[chosen].tolist())
        return {self.first_file(page): encode_image(canvas, ".jpg")}


class Crops(Folder):
    """``NAME/0000.crop.png`` and so on."""

    kind = "crops"

    def first_file(self, page: Page) -> Path:
        return self._file(page, 0)

    def contents(self, page: Page, found: FoundText) -> dict[Path, bytes]:
        return {
            self._file(page, number): encode_image(Image.fromarray(crop), ".png")
            for number, crop in enumerate(found.crops(page.picture))
        }

    def _file(self, page: Page, number: int) -> Path:
        return self.path / page.name / f"{number:04d}.crop.png"


class IcdarResults(Folder):
    """``res_NAME.txt``"""

    kind = "icdar"

    def first_file(self, page: Page) -> Path:
        file = self.path / f"{page.name}.txt"
        return file.with_name(f"res_{file.name}")

    def contents(self, page: Page, found: FoundText) -> dict[Path, bytes]:
        return {self.first_file(page): encode_rows(found.polygons).encode()}

    def _write(self, page: Page, contents: dict[Path, bytes]) -> None:
        if page.picture.document and page.picture.document.rotated:
            mark_displayed(self.first_file(page).parent)
        super()._write(page, contents)
