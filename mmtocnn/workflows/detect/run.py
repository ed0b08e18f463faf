"""Taking every page of some files and folders through a detector and into the outputs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial

from mmtocnn.errors import InputError
from mmtocnn.images import pages_of
from mmtocnn.images.walk import InputFile, Walk
from mmtocnn.inference.detector import TextDetector
from mmtocnn.inference.parallel import map_in_order
from mmtocnn.workflows.console import note, report
from mmtocnn.workflows.detect.page import Output, Page
from mmtocnn.workflows.progress import Progress


def detect_files(
    detector: TextDetector, walk: Walk, outputs: Sequence[Output], echo: Sequence[Output] = ()
) -> int:
    """Do each page that some output lacks, and return how many files or pages failed.

    Args:
        echo: outputs that get the pages that are done, and ask for none themselves.
    """
    failures = 0
    with closing(Progress(walk)) as progress:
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
    walk: Walk, outputs: Sequence[Output], progress: Progress
) -> Iterator[tuple[Page, list[Output]] | InputError]:
    for file in walk:
        try:
            if isinstance(file, InputError):
                raise file
            for page in _pages(file, walk, progress):
                try:
                    wanting = [output for output in outputs if output.lacks(page)]
                except (InputError, OSError) as error:  # The file may have gone meanwhile.
                    yield InputError(str(error))
                    continue
                if wanting:
                    yield page, wanting
                else:
                    walk.passed_over.add("pictures that have their results already", page.name)
                    progress.advance()
        except InputError as error:
            yield error


def _pages(file: InputFile, walk: Walk, progress: Progress) -> Iterator[Page]:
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
