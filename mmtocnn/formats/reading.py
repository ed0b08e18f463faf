"""Reading a labelled set, in whichever format, onto records."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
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

    Raises:
        InputError: listing the faults, each with its file and line.
    """
    _, records, faults = read_what_is_sound(labels, format, images, split=split, objects=objects)
    faults.raise_any()
    return records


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
