"""Redacting one file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

from mmtocnn import __version__
from mmtocnn.errors import InputError
from mmtocnn.files import check_outputs, replacing
from mmtocnn.images.documents import Document
from mmtocnn.inference.coverage import MARGIN, THRESHOLD, text_regions
from mmtocnn.inference.parallel import in_worker, map_in_order, usable_cores
from mmtocnn.inference.runtime import SHIPPED_MODEL, ExportedModel
from mmtocnn.workflows.detect.page import digest
from mmtocnn.workflows.redact.filling import hide_text
from mmtocnn.workflows.redact.frames import Frame, output_format, read_frames, write_frames

_MOST_MARGIN = 10


class Redactor:
    """Writes copies of files with all their text hidden. Threads may share one.

    Args:
        model: a file from ``mmtocnn export``. By default the one in the package.
        threshold: the probability from which a pixel counts as small text. A lower one hides more.
        margin: what to add around a text on each side, as a share of its height.
        threads: how many to use. By default the process's cores.
        on: hide only the text that is, or may be, on these carriers.

    Attributes:
        workers: how many files or pages are done at once.
        settings: differs whenever the copies could.
    """

    def __init__(
        self,
        model: Path | str | None = None,
        threshold: float | None = None,
        margin: float | None = None,
        threads: int | None = None,
        on: str | Sequence[str] = (),
    ) -> None:
        threshold = THRESHOLD if threshold is None else threshold
        margin = MARGIN if margin is None else margin
        if not (isinstance(threshold, int | float) and 0 < threshold < 1):
            raise InputError(f"threshold is {threshold!r}. Give a number between 0 and 1.")
        if not (isinstance(margin, int | float) and 0 <= margin <= _MOST_MARGIN):
            raise InputError(
                f"margin is {margin!r}. Give a share of the text's height from 0 to {_MOST_MARGIN}."
            )
        if threads is not None and not (isinstance(threads, int) and threads >= 1):
            raise InputError(f"threads is {threads!r}. Give a whole number of at least 1.")
        model = Path(model or SHIPPED_MODEL)
        networks, on = ExportedModel(model, threads), [on] if isinstance(on, str) else sorted(on)
        if unknown := [name for name in on if name not in networks.carriers]:
            known = ", ".join(networks.carriers) or "no carriers"
            raise InputError(f"{model.name}: cannot tell text on {unknown[0]!r}. It knows {known}.")
        self._find = partial(text_regions, networks, threshold=threshold, margin=margin, on=on)
        self.workers = threads or usable_cores()
        weights = sha256(model.read_bytes()).digest()
        self.settings = digest(__version__, weights, threshold, margin, on)

    def redact_file(self, source: Path | str, target: Path | str, overwrite: bool = False) -> Path:
        """Write a picture's or a PDF's copy, whole or not at all, and return its path.

        That is ``target``, with another extension added if the format cannot be written.

        Raises:
            InputError: if the source cannot be read, or is the target, or if the target exists
                and ``overwrite`` is false.
        """
        document = Document(source)
        kind, suffix = output_format(document)
        target = Path(f"{target}{suffix}")
        check_outputs([target], [source], overwrite)
        with replacing(target, sync=False) as stream:
            if kind == "PDF":
                from mmtocnn.workflows.redact.pdf import PdfWithText, write_pdf  # Slow to import.

                redact_page = partial(PdfWithText(source).redacted_page, find=self._find)
                write_pdf(stream, self._map(redact_page, range(1, document.pages + 1)))
            else:
                frames = self._map(self._redact_frame, read_frames(document))
                write_frames(stream, frames, kind)
        return target

    def _redact_frame(self, frame: Frame) -> Frame:
        return frame._replace(image=hide_text(frame.image, self._find))

    def _map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """On every core, unless the others are busy with other files."""
        for result in map_in_order(function, items, 1 if in_worker() else self.workers):
            if isinstance(result, InputError):
                raise result
            yield result
