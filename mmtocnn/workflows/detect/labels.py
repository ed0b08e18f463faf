"""The output that is labels, for a person to correct in a labelling tool."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from mmtocnn.errors import InputError
from mmtocnn.formats.writers import TOOLS
from mmtocnn.formats.writers.prelabels import PreLabels
from mmtocnn.structures import FoundText
from mmtocnn.workflows.detect.page import Page


class Labels:
    """Leaves alone any picture that has labels, since they may have been corrected."""

    def __init__(self, labels: PreLabels) -> None:
        self._labels = labels

    def lacks(self, page: Page) -> bool:
        return not self._labels.has(page.name, page.file.path, page.picture.page)

    def prepare(self, page: Page, found: FoundText) -> Callable[[], None]:
        pixels = np.asarray(page.picture.whole) if found.page else None
        return partial(self._labels.add, page.name, page.file.path, found, pixels)


@contextmanager
def open_labels(format: str, folder: str) -> Iterator[Labels]:
    """A tool's folder. What has been added is saved even if the run is stopped."""
    if format not in TOOLS:
        raise InputError(f"--labels: {format} is no format. Give one of {', '.join(TOOLS)} first.")
    with PreLabels(format, Path(folder)) as labels:
        yield Labels(labels)
