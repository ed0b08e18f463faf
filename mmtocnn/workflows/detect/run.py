"""Taking every page of some files and folders through a detector and into the outputs."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tqdm import tqdm

from mmtocnn.errors import InputError
from mmtocnn.images import pages_of
from mmtocnn.images.walk import InputFile, Walk
from mmtocnn.inference.detector import TextDetector
from mmtocnn.inference.parallel import map_in_order
from mmtocnn.workflows.console import note, report
from mmtocnn.workflows.detect.page import Output, Page

_SECONDS_BETWEEN_LOGGED_BARS = 30


def detect_files(
    detector: TextDetector, walk: Walk, outputs: Sequence[Output], echo: Sequence[Output] = ()
) -> int:
    """Do each page that some output lacks, and return how many files or pages failed.

    Args:
        echo: outputs that get the pages that are done, and ask for none themselves.
    """
    failures = 0
    with _Progress(walk) as progress:
        jobs = _jobs(walk, outputs, progress)
        for writes in map_in_order(partial(_do, detector, echo), jobs, detector.workers):
            try:
                if isinstance(writes, InputError):
                    raise writes
                for write in writes:
                    write()
            except InputError as error:
                report(error)
                failures += 1
            progress.advance()
    for line in walk.passed_over.notes():
        note(line)
    return failures


def _jobs(
    walk: Walk, outputs: Sequence[Output], progress: "_Progress"
) -> Iterator[tuple[Page, list[Output]] | InputError]:
    for file in walk:
        try:
            if isinstance(file, InputError):
                raise file
            for page in _pages(file, walk, progress):
                try:
                    wanting = [output for output in outputs if output.lacks(page)]
                except InputError as error:
                    yield error
                    continue
                if wanting:
                    yield page, wanting
                else:
                    walk.passed_over.add("pictures that have their results already", page.name)
                    progress.advance()
        except InputError as error:
            yield error


def _pages(file: InputFile, walk: Walk, progress: "_Progress") -> Iterator[Page]:
    for picture in pages_of(file.path):
        assert picture.document is not None
        if picture.document.animated:
            walk.passed_over.add("all but the first frame of animations", file.path)
        if picture.page == 1:
            progress.later_pages += picture.document.pages - 1
        yield Page(file, picture)


def _do(
    detector: TextDetector, echo: Sequence[Output], job: tuple[Page, list[Output]]
) -> list[Callable[[], None]]:
    page, wanting = job
    found = detector(page.picture)
    writes = [output.prepare(page, found) for output in (*wanting, *echo)]
    page.picture.release()  # The writes may wait behind a slower page.
    return writes


class _Progress(tqdm):
    """A bar whose total is counted beside the work, so that the first result need not wait."""

    def __init__(self, walk: Walk) -> None:
        pause = 0.2 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOGGED_BARS
        super().__init__(unit="page", leave=False, delay=pause, mininterval=pause, miniters=1)
        self.later_pages = self._files = 0
        threading.Thread(target=self._count, args=[walk.again()], daemon=True).start()

    def advance(self) -> None:
        self.total = self._files and self._files + self.later_pages
        self.update()

    def _count(self, walk: Walk) -> None:
        self._files = sum(1 for _ in walk)
