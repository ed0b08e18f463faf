"""Train every stage that a config needs, from where it stopped, and then test."""

import argparse
from pathlib import Path

from mmtocnn.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    add = parser.add_argument
    add("--work-dir", type=Path, default="work_dirs", help="gets one folder for each stage")
    add("--show-dir", type=Path, metavar="FOLDER", help="draw the test's results")
    add("--report", type=Path, metavar="FILE", help="write an HTML page of the test's worst images")


def run(args: argparse.Namespace) -> None:
    with options.configured(args) as stage:
        from mmtocnn.experiments.fit import fit
        from mmtocnn.experiments.test import Outputs

        fit(stage, args.work_dir, Outputs(pictures=args.show_dir, report=args.report))
