"""The faults that would spoil a training run, found before it starts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.record import Record
from mmtocnn.images import image_size

_ZERO_AREA = 1e-6  # square pixels; a rotated box of no height keeps some rounding error


def check_records(records: Sequence[Record]) -> None:
    """Fill in each record's size from its image's header, and raise an error if any is unfit.

    Raises:
        InputError: naming every box without area or wholly outside its image, every image that is
            missing or unreadable, and every size that disagrees with the labels.
    """
    find_faults(records).raise_any()


def find_faults(records: Sequence[Record], images: bool = True) -> Faults:
    """What ``check_records`` would name; without ``images``, only the boxes."""
    faults = Faults()
    if images and len(records) > 1 and all(record.path is None for record in records):
        faults.append(f"{_missing(records[0])} All {len(records)} images are missing.")
        images = False
    for record in records:
        faults.extend(_box_faults(record))
        if images:
            with faults.at(_file(record)):
                _check_image(record)
                faults.extend(_outside_faults(record))
    return faults


def valid_part(records: Sequence[Record]) -> list[Record]:
    """The records without the images and boxes that ``check_records`` would name."""
    kept = []
    has_images = any(record.path for record in records)
    for record in records:
        with Faults().at(_file(record)):
            if has_images:
                _check_image(record)
            objects = record.objects and record.objects.only(record.objects.has_area)
            kept.append(
                replace(record.only(~(_without_area(record) | _outside(record))), objects=objects)
            )
    return kept


def _without_area(record: Record) -> NDArray[np.bool_]:
    """(N,) true for each polygon whose corners lie on one line or are not numbers."""
    flat = np.asarray(~np.isfinite(record.polygons).all(axis=(1, 2)))
    if not flat.all():
        hulls = shapely.convex_hull(shapely.linestrings(record.polygons[~flat]))
        flat[~flat] = shapely.area(hulls) < _ZERO_AREA
    return flat


def _outside(record: Record) -> NDArray[np.bool_]:
    """(N,) true for each counted polygon that lies wholly outside its image."""
    boxes = record.boxes
    beyond = (boxes[:, 2:] < 0) | (boxes[:, :2] > (record.size or np.inf))
    return np.asarray(beyond.any(axis=1) & ~record.dont_care)


def _places(record: Record, chosen: NDArray[np.bool_]) -> list[str]:
    known = record.origin.places if record.origin else []
    exact = len(known) == len(chosen)
    return [known[index] if exact else f"box {index + 1}" for index in np.flatnonzero(chosen)]


def _outside_faults(record: Record) -> list[str]:
    width, height = record.size or (0, 0)
    return [
        f"{_file(record)}, {place}: the box lies outside image {record.name}, which is "
        f"{width}x{height}. Use the image that was labelled, or mend the box."
        for place in _places(record, _outside(record))
    ]


def _box_faults(record: Record) -> list[str]:
    places = _places(record, _without_area(record))
    if record.objects is not None:
        boxes, classes = record.objects.boxes, record.objects.classes
        for index in np.flatnonzero(~record.objects.has_area):
            places.append(f"{classes[index]} at {boxes[index, 0]:g}, {boxes[index, 1]:g}")
    return [
        f"{_file(record)}, {place}: a box of zero area in image {record.name}. Mend or delete it."
        for place in places
    ]


def _check_image(record: Record) -> None:
    if record.path is None:
        raise InputError(_missing(record))
    size = image_size(record.path, record.orientation)
    # MMOCR states a photograph's size as displayed, and then trains on it as stored.
    if record.size and tuple(record.size) != size and tuple(record.size) != image_size(record.path):
        cause = "rotated" if tuple(record.size) == size[::-1] else "resized"
        raise InputError(
            f"{_file(record)}: the labels are for {record.size[0]}x{record.size[1]} pixels, but "
            f"{record.path} is {size[0]}x{size[1]} as {record.orientation}. "
            f"Use the image that was labelled, not a {cause} copy."
        )
    record.size = size


def _missing(record: Record) -> str:
    image = record.origin.image if record.origin else record.name
    searched = f" in {record.origin.searched}" if record.origin and record.origin.searched else ""
    return (
        f"{_file(record)}: image {image} is not found{searched}. "
        "Put it there, or name the folder of images."
    )


def _file(record: Record) -> str:
    return record.origin.file if record.origin else record.name
