"""Train every stage that a config needs, from where it stopped, and then test."""

import argparse
from pathlib import Path

from mmtocnn.cli import options
from mmtocnn.cli.outputs import check_test_outputs
from mmtocnn.cli.overwrite import add_overwrite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    add = parser.add_argument
    add("--work-dir", type=Path, default="work_dirs", help="gets one folder for each stage")
    add("--show-dir", type=Path, metavar="FOLDER", help="draw the test's results")
    add("--report", type=Path, metavar="FILE", help="write an HTML page of the test's worst images")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> None:
    with options.configured(args) as stage:
        from mmtocnn.experiments.fit import fit
        from mmtocnn.experiments.test import Outputs

        outputs = Outputs(pictures=args.show_dir, report=args.report)
        check_test_outputs(outputs, stage, "test", args.overwrite)
        fit(stage, args.work_dir, outputs)
