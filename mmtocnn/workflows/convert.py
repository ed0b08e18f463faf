"""Converting a labelled set to another format."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.files import check_outputs
from mmtocnn.formats import Record, check_records, write_coco, write_icdar2015
from mmtocnn.formats.checks import find_faults, valid_part
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.reading import LabelledSet
from mmtocnn.formats.writers import TOOLS
from mmtocnn.formats.writers.icdar2015 import icdar2015_files
from mmtocnn.geometry.shapes import beyond_four_corners

TARGETS = ("icdar2015", *TOOLS)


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
        to: one of ``TARGETS``; if None, COCO for a ``.json`` file and otherwise ICDAR 2015.
        skip_faulty: also leave out whatever would stop training.
        overwrite: replace existing files, though never the set's own.
    """
    suffix = out.suffix.lower()
    to = to or ("coco" if suffix == ".json" else "icdar2015")
    if {".json": "coco", ".zip": "icdar2015"}.get(suffix, to) != to:
        raise InputError(f"{out}: {to} labels are not written to a {suffix} file. Name a folder.")
    records: Sequence[Record] = labels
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
    if suffix == ".json":
        check_outputs([out], labels.files, overwrite)
        write_coco(records, out)
    elif to == "icdar2015":
        check_outputs(icdar2015_files(records, out), labels.files, overwrite)
        write_icdar2015(records, out)
    else:
        _write_for_tool(records, to, out, labels.files, overwrite)
    regions = sum(len(record.polygons) for record in records)
    total = f"{out}: {len(records):,} images and {regions:,} text regions, as {to}"
    return [*notes, *_losses(records, to), total]


def _write_for_tool(
    records: Sequence[Record], to: str, out: Path, inputs: Sequence[Path], overwrite: bool
) -> None:
    check_records(records)
    with TOOLS[to](out, keep=False) as tool:
        images = [tool.place(record.name, record.path) for record in records if record.path]
        files = dict.fromkeys(file for image in images for file in tool.label_files(image))
        check_outputs(files, inputs, overwrite)
        for record, image in zip(records, images, strict=True):
            tool.add(record, image)


def _losses(records: Sequence[Record], to: str) -> list[str]:
    """What the format cannot hold, counted."""
    counts: dict[str, int] = {}
    for record in records:
        polygons, objects = record.polygons, record.objects
        outside = (polygons < 0) | (polygons > (record.size or float("inf")))
        kinds: dict[str, tuple[Collection[str], Iterable[object]]] = {
            "Regions rounded to whole pixels": (["icdar2015"], (polygons % 1).any(axis=(1, 2))),
            "Polygons replaced by the rectangle around them": (
                ["icdar2015", "yolo"],
                beyond_four_corners(polygons),
            ),
            "Regions cut at the image's edge": (["yolo"], outside.any(axis=(1, 2))),
            "Don't-care regions left out": (["yolo"], record.dont_care),
            "Transcriptions left out": (["yolo"], record.texts),
            "Objects left out": (set(TARGETS) - {"coco"}, objects.classes if objects else []),
        }
        for what, (formats, affected) in kinds.items():
            if to in formats:
                counts[what] = counts.get(what, 0) + sum(map(bool, affected))
    return [f"{what}: {count:,}. COCO JSON keeps them." for what, count in counts.items() if count]
