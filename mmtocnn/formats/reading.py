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


class LabelledSet(list[Record]):
    """A set's records.

    Attributes:
        format: the name of the format that they were read from.
        files: every file of the set, labels and images, which no output may replace.
    """

    def __init__(self, records: Sequence[Record], format: str, files: Sequence[Path]) -> None:
        super().__init__(records)
        self.format, self.files = format, files


def read_labels(
    labels: Path | str,
    format: str | None = None,
    images: Path | str | None = None,
    *,
    split: str | None = None,
    objects: Path | str | None = None,
    text_classes: str | Sequence[str] | None = None,
    include: str | Sequence[str] = "*",
    exclude: str | Sequence[str] = (),
    skip_missing: bool = False,
    faults: Faults | None = None,
) -> LabelledSet:
    """Read a set in its original layout, in the order of its files' names or of its one file.

    >>> read_labels("data/coco-text/cocotext.v2.json", split="val")

    Args:
        labels: a folder, a file or a zip archive.
        format: a key of ``FORMATS``; recognised if None.
        images: the folder of images; if None, where the layout puts them. A record whose image
            is not found has no ``path``.
        split: ``train``, ``val`` or ``test`` of COCO-Text or of a YOLO ``data.yaml``.
        objects: a COCO file whose objects are joined to the records by image name.
        text_classes: the classes that are text, where ``*`` is all; recognised if None.
        include: keep only the images whose ``Record.name`` fits a pattern, such as ``[0-4]??``.
        exclude: leave out those that fit one.
        skip_missing: leave out, and count in a warning, the images that are not found.
        faults: collects the faults, so that what can be read is returned all the same.

    Raises:
        InputError: listing the faults, each with its file and line.
    """
    path, found = Path(labels), Faults() if faults is None else faults
    with label_files(path) as files:
        chosen, files = choose(path, files, format)
        if split is not None and not chosen.has_splits:
            raise InputError(f"{path}: {chosen.name} labels have no splits. Leave the split out.")
        named = None if text_classes is None else _listed(text_classes)
        drafts = DraftSet(chosen, path, found, Path(images) if images else None, split, named)
        records = _read(chosen, files, drafts)
    inputs = [path, *(file.path for file in files), *(r.path for r in records if r.path)]
    if not records and not found:
        raise InputError(f"{path}: lists no images. Check that this is the set's label file.")
    if objects is not None:
        with label_files(Path(objects)) as files:
            _, files = choose(Path(objects), files, coco.FORMAT.name)
            sources = _read(coco.OBJECTS, files, DraftSet(coco.OBJECTS, Path(objects), found))
        inputs.append(files[0].path)
        join_objects(records, sources, objects, found)
    if faults is None:
        found.raise_any()
    records = [r for r in records if _fits(r.name, include) and not _fits(r.name, exclude)]
    if skip_missing and (missing := [record.name for record in records if record.path is None]):
        logging.getLogger(__name__).warning(
            "%s: left out %d missing image(s), such as %s.", labels, len(missing), missing[0]
        )
        records = [record for record in records if record.path]
    if not records and not found:
        raise InputError(f"{labels}: no image is left. Check include, exclude and the images.")
    return LabelledSet(records, chosen.name, inputs)


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _fits(name: str, patterns: str | Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in _listed(patterns))


def _read(format: Format, files: list[LabelFile], labels: DraftSet) -> list[Record]:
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
