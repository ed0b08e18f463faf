"""Print a config whole: with its bases, ablations and options applied, and no _base_."""

import argparse

from mmtocnn.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    parser.add_argument("--stage", type=int, choices=[1, 2, 3], help="print this earlier stage")


def run(args: argparse.Namespace) -> None:
    with options.configured(args, number=args.stage) as stage:
        print(stage.text(formatted=True), end="")
