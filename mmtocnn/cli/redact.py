"""Write copies of pictures and PDFs with all their text filled black."""

import argparse
from pathlib import Path

from mmtocnn.cli.overwrite import add_overwrite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", type=Path, nargs="+", metavar="PATH", help="files, or folders at any depth")
    add("--out", type=Path, required=True, metavar="FOLDER", help="each file keeps its name")
    add("--on", nargs="+", default=(), metavar="CARRIER", help="such as plate; default: all text")
    add("--threshold", type=float, help="a probability; a lower one hides more")
    add("--margin", type=float, help="what to add around a text, as a share of its height")
    add("--model", type=Path, metavar="FILE", help="your own export")
    add("--threads", type=int, help="default: the cores")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> int:
    from mmtocnn.workflows.redact import Redactor
    from mmtocnn.workflows.redact.folders import redact_files

    redactor = Redactor(args.model, args.threshold, args.margin, args.threads, args.on)
    return int(redact_files(redactor, args.paths, args.out, args.overwrite) > 0)
