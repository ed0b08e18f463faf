"""Adding model-labelled objects to a set of text labels, for stage 1."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from mmtocnn.errors import InputError
from mmtocnn.files import Inputs, check_outputs
from mmtocnn.formats import Objects, Record, check_records, write_coco
from mmtocnn.formats.corners import from_box
from mmtocnn.geometry.intersection import box_areas, box_intersections
from mmtocnn.images import draw_polygons, load_image, reorient, save_image
from mmtocnn.pseudo_labels.journal import Journal, is_journal

# Above this IoU with a box of the set's own, a found box is the same thing under a second name.
SAME_IOU = 0.7


class Detector(Protocol):
    """Finds objects in an (H, W, 3) RGB image. Equal fingerprints promise equal results."""

    fingerprint: str

    def __call__(self, image: NDArray[np.uint8], /) -> Objects: ...


def load_detector(model: str, threshold: float) -> Detector:
    """The open-vocabulary detector with this Hugging Face name, or in this folder."""
    try:
        from mmtocnn.pseudo_labels.detector import ObjectDetector
    except ImportError as error:
        raise InputError(
            f"label-objects needs the label extra ({error}). "
            'Install it with: pip install ".[label]", in the folder of mmtocnn\'s source.'
        ) from error
    return ObjectDetector(model, threshold)


def label_objects(
    records: Sequence[Record],
    out: Path,
    make_detector: Callable[[], Detector],
    draw: Path | None = None,
    overwrite: bool = False,
    more_inputs: Iterable[Path | None] = (),
) -> list[Record]:
    """Write the records to ``out`` as COCO JSON, with the detector's objects added.

    A run that was stopped goes on from ``out``'s ``.progress`` file.

    Args:
        records: the set. Its text, and any objects that it has, are kept.
        out: the file to write.
        make_detector: called only once the input has passed its checks.
        draw: a folder for a picture of each image with its boxes.
        overwrite: replace ``out`` if it exists. A person may have corrected it.
        more_inputs: files that were read, beside the records' labels and images.

    Returns:
        The records as written.
    """
    if out.suffix.lower() != ".json" or out.is_dir():
        raise InputError(f"{out}: is not the name of a JSON file. Give one such as objects.json.")
    _check_input(records, draw)
    labels = [record.origin.file for record in records if record.origin]
    inputs = Inputs([*labels, *(record.path for record in records), *more_inputs])
    progress = out.with_name(out.name + ".progress")
    check_outputs([out], inputs, overwrite)
    check_outputs([progress], inputs, overwrite, is_journal)
    if draw is not None:
        # A run that was stopped has drawn some already.
        drawings = [_drawing(record, draw) for record in records]
        check_outputs(drawings, inputs, overwrite or progress.exists())
    detector = make_detector()
    journal = Journal(progress, detector.fingerprint)
    labelled = []
    for record in tqdm(records, "Labelling objects", unit="image", mininterval=1, miniters=1):
        assert record.path is not None
        key = journal.key(record.path)
        found = journal.get(key)
        if found is None:
            # The model knows objects the right way up, whatever pixels the labels are for.
            found = detector(load_image(record.path, "displayed"))
            journal.add(key, found)
        corners = reorient(_corners(found.boxes), record.path, "displayed", record.orientation)
        boxes = np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1).round()
        labelled.append(replace(record, objects=_merged(record, replace(found, boxes=boxes))))
        if draw is not None:
            _draw(labelled[-1], draw)
    write_coco(labelled, out)
    journal.remove()
    return labelled


def _check_input(records: Sequence[Record], draw: Path | None) -> None:
    for record in records:
        if record.objects is not None and record.objects.labelled_by:
            raise InputError(
                f"{record.origin.file if record.origin else record.name}: already has objects "
                f"labelled by {record.objects.labelled_by}. Start from the set's original labels."
            )
    check_records(records)
    folders = {record.path.parent for record in records if record.path}
    if draw is not None and draw.resolve() in {folder.resolve() for folder in folders}:
        raise InputError(f"{draw}: holds the set's own images. Draw into another folder.")


def _merged(record: Record, found: Objects) -> Objects:
    """The record's own objects, then the found ones that repeat neither those nor its text."""
    own = record.objects or Objects(np.empty((0, 4)), [], np.empty(0, dtype=bool))
    known = np.concatenate([record.boxes, own.boxes])
    new = []
    for index, box in enumerate(found.boxes[:, None]):
        shared = box_intersections(box, known)
        if not (shared > SAME_IOU * (box_areas(box) + box_areas(known) - shared)).any():
            new.append(index)
    return Objects(
        boxes=np.concatenate([own.boxes, found.boxes[new]]),
        classes=own.classes + [found.classes[index] for index in new],
        crowd=np.concatenate([own.crowd, found.crowd[new]]),
        labelled_by=found.labelled_by,
    )


def _draw(record: Record, folder: Path) -> None:
    assert record.path is not None
    assert record.objects is not None
    picture = draw_polygons(load_image(record.path, record.orientation), record.polygons, "lime")
    objects = record.objects
    picture = draw_polygons(picture, _corners(objects.boxes), "yellow", objects.classes)
    save_image(_drawing(record, folder), picture)


def _drawing(record: Record, folder: Path) -> Path:
    return folder / f"{record.name.replace('/', '_')}.objects.jpg"


def _corners(boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([from_box(box) for box in boxes.tolist()]).reshape(-1, 4, 2)
