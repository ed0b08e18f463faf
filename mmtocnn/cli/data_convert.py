"""Write a labelled set in another format."""

import argparse
from pathlib import Path

from mmtocnn.cli.labelled_set import add_set, read_set
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.formats.faults import Faults
from mmtocnn.workflows.console import say
from mmtocnn.workflows.convert import TARGETS, convert


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_set(parser)
    add = parser.add_argument
    add(
        "out", metavar="OUT", type=Path, help="a folder, a .json file (COCO) or a .zip (ICDAR 2015)"
    )
    add(
        "--to",
        choices=TARGETS,
        help="the format to write (default: coco for .json, else icdar2015)",
    )
    add("--skip-faulty", action="store_true", help="list and leave out faulty boxes and images")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> None:
    faults = Faults()
    records = read_set(args, faults)
    say("\n".join(convert(records, faults, args.out, args.to, args.skip_faulty, args.overwrite)))
