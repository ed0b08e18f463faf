"""Reading a labelled set, in whichever format, onto records."""

import gc
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.joining import join_objects
from mmtocnn.formats.label_files import LabelFile, label_files
from mmtocnn.formats.readers import coco
from mmtocnn.formats.recognition import choose
from mmtocnn.formats.record import Record


def read_labels(
    labels: Path | str,
    format: str | None = None,
    images: Path | str | None = None,
    *,
    split: str | None = None,
    objects: Path | str | None = None,
    include: str | Sequence[str] = "*",
    exclude: str | Sequence[str] = (),
    skip_missing: bool = False,
) -> list[Record]:
    """Read a set in its original layout, in the order of its files' names or of its one file.

    >>> read_labels("data/coco-text/cocotext.v2.json", split="val")

    Args:
        labels: a folder, a file or a zip archive.
        format: a key of ``FORMATS``; recognised if None.
        images: the folder of images; if None, where the layout puts them. A record whose image
            is not found has no ``path``.
        split: COCO-Text's ``train``, ``val`` or ``test``.
        objects: a COCO file whose objects are joined to the records by image name.
        include: keep only the images whose ``Record.name`` fits a pattern, such as ``[0-4]??``.
        exclude: leave out those that fit one.
        skip_missing: leave out, and count in a warning, the images that are not found.

    Raises:
        InputError: listing the faults, each with its file and line.
    """
    _, records, faults = read_what_is_sound(labels, format, images, split=split, objects=objects)
    faults.raise_any()
    records = [r for r in records if _fits(r.name, include) and not _fits(r.name, exclude)]
    if skip_missing and (missing := [record.name for record in records if record.path is None]):
        logging.getLogger(__name__).warning(
            "%s: left out %d missing image(s), such as %s.", labels, len(missing), missing[0]
        )
        records = [record for record in records if record.path]
    if not records:
        raise InputError(f"{labels}: no image is left. Check include, exclude and the images.")
    return records


def _fits(name: str, patterns: str | Sequence[str]) -> bool:
    patterns = [patterns] if isinstance(patterns, str) else patterns
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def read_what_is_sound(
    labels: Path | str,
    format: str | None = None,
    images: Path | str | None = None,
    *,
    split: str | None = None,
    objects: Path | str | None = None,
) -> tuple[Format, list[Record], Faults]:
    """As ``read_labels``, but return the format, the labels that could be read, and the faults."""
    path, faults = Path(labels), Faults()
    with label_files(path) as files:
        chosen, files = choose(path, files, format)
        if split is not None and not chosen.has_splits:
            raise InputError(f"{path}: {chosen.name} labels have no splits. Leave the split out.")
        records = _read(chosen, path, files, Path(images) if images else None, split, faults)
    if not records and not faults:
        raise InputError(f"{path}: lists no images. Check that this is the set's label file.")
    if objects is not None:
        with label_files(Path(objects)) as files:
            _, files = choose(Path(objects), files, coco.FORMAT.name)
            sources = _read(coco.OBJECTS, Path(objects), files, None, None, faults)
        join_objects(records, sources, objects, faults)
    return chosen, records, faults


def _read(
    format: Format,
    path: Path,
    files: list[LabelFile],
    images: Path | None,
    split: str | None,
    faults: Faults,
) -> list[Record]:
    labels = DraftSet(format, path, images, split, faults)
    with _collector_paused():
        format.read(files, labels)
        return labels.records()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large set is millions of lists and no cycles; searching them takes a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
