"""Count a labelled set, plot its sizes and shapes, draw samples, and list all its faults."""

import argparse
import hashlib
import json
import os
from dataclasses import asdict
from pathlib import Path

from mmtocnn.cli.labelled_set import add_set, read_set
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.files import check_outputs
from mmtocnn.formats.faults import Faults
from mmtocnn.workflows.console import say
from mmtocnn.workflows.inspect_set import inspect_set


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_set(parser)
    add = parser.add_argument
    add(
        "--out",
        metavar="FOLDER",
        type=Path,
        help="for the pictures (default: in work_dirs/inspect)",
    )
    add("--samples", metavar="N", type=count, default=12, help="images to draw (default: 12)")
    add("--decode", action="store_true", help="decode every image, not only its header")
    add("--json", action="store_true", help="print JSON instead of a table")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> int:
    from mmtocnn.workflows.inspect_pictures import choose_samples, draw_samples, plot_shapes

    faults = Faults()
    records = read_set(args, faults)
    labels = Path(os.path.abspath(args.labels))
    name = "_".join(filter(None, [labels.parent.name, labels.stem, args.split]))
    out = args.out or Path("work_dirs", "inspect", name)
    samples = choose_samples(records, out / "samples", args.samples)
    # Only beside this set's own plot is a sample known to be an earlier run's.
    plot, digest = out / "shapes.png", hashlib.sha256(os.fsencode(labels)).hexdigest()
    signature = f"mmtocnn data inspect {digest}"
    again = args.out is None or (plot.is_file() and signature.encode() in plot.read_bytes())
    check_outputs([plot, *samples], records.files, overwrite=args.overwrite or again)

    inspection = inspect_set(records.format, records, faults, args.decode)
    if args.json:
        print(json.dumps(asdict(inspection)))
    else:
        say("\n".join([*inspection.lines(), *(f"  {fault}" for fault in inspection.faults)]))

    plot_shapes(records, plot, signature)
    drawn = draw_samples(samples)
    if not args.json:
        say(f"Wrote {plot}" + f" and {drawn} images in {out / 'samples'}" * bool(drawn))
    return 1 if inspection.faults else 0


def count(text: str) -> int:
    """A whole number from 0. Its name is the word that argparse uses to refuse another."""
    if int(text) < 0:
        raise ValueError(text)
    return int(text)
