"""Write a labelled set as COCO JSON or as ICDAR 2015 label files."""

import argparse
from pathlib import Path

from mmtocnn.cli.labelled_set import add_set, read_set
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.formats.faults import Faults
from mmtocnn.workflows.convert import WRITERS, convert


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_set(parser)
    add = parser.add_argument
    add("out", metavar="OUT", type=Path, help="COCO: a .json file; ICDAR 2015: a folder or .zip")
    add("--to", choices=WRITERS, help="the format to write (default: by OUT's extension)")
    add("--skip-faulty", action="store_true", help="list and leave out faulty boxes and images")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> None:
    faults = Faults()
    records = read_set(args, faults)
    print(*convert(records, faults, args.out, args.to, args.skip_faulty, args.overwrite), sep="\n")
