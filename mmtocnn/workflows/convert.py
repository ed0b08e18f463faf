"""Converting a labelled set to COCO JSON or ICDAR 2015."""

from collections.abc import Sequence
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.files import check_outputs
from mmtocnn.formats import Record, write_coco, write_icdar2015
from mmtocnn.formats.checks import find_faults, valid_part
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.reading import LabelledSet
from mmtocnn.formats.writers.icdar2015 import icdar2015_files
from mmtocnn.geometry.shapes import beyond_four_corners

WRITERS = {"coco": write_coco, "icdar2015": write_icdar2015}


def convert(
    labels: LabelledSet,
    faults: Faults,
    out: Path,
    to: str | None,
    skip_faulty: bool,
    overwrite: bool,
) -> list[str]:
    """Write a set that was read with these faults, and say what was written and what was not.

    Args:
        labels: the labels that could be read.
        faults: those that could not, which stop the conversion unless ``skip_faulty``.
        out: the file or folder to write.
        to: a key of ``WRITERS``; if None, COCO for a ``.json`` file and otherwise ICDAR 2015.
        skip_faulty: also leave out whatever would stop training.
        overwrite: replace existing files, though never the set's own.
    """
    records: Sequence[Record] = labels
    to = to or ("coco" if out.suffix.lower() == ".json" else "icdar2015")
    if (to == "coco") != (out.suffix.lower() == ".json"):
        raise InputError(f"{out}: COCO is written to a .json file, ICDAR 2015 to a folder or .zip.")
    outputs = [out] if to == "coco" else icdar2015_files(records, out)
    check_outputs(outputs, labels.files, overwrite)
    has_images = any(record.path for record in records)
    notes = [] if has_images else ["No images were found, so only their names are written."]
    if skip_faulty:
        unfit = find_faults(records, images=has_images)
        notes += [f"Left out: {fault}" for fault in (*faults, *unfit)]
        records = valid_part(records)
    else:
        faults.raise_any()
    if not records:
        Faults([*faults, f"{out}: not written, since no image is free of faults."]).raise_any()
    WRITERS[to](records, out)
    if to == "icdar2015":
        notes += _not_in_icdar2015(records)
    regions = sum(len(record.polygons) for record in records)
    return [*notes, f"{out}: {len(records):,} images and {regions:,} text regions, as {to}"]


def _not_in_icdar2015(records: Sequence[Record]) -> list[str]:
    counts = {
        "Regions rounded to whole pixels": sum(
            (record.polygons % 1 != 0).any(axis=(1, 2)).sum() for record in records
        ),
        "Polygons replaced by the rectangle around them": sum(
            beyond_four_corners(record.polygons).sum() for record in records
        ),
        "Objects left out": sum(len(r.objects.classes) for r in records if r.objects),
    }
    return [f"{what}: {count:,}. COCO JSON keeps them." for what, count in counts.items() if count]
