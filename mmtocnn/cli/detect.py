"""Find the words or lines in images and PDFs."""

import argparse

from mmtocnn.cli.detecting import add_detecting, run_detecting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_detecting(parser, "what the model was tuned for, or word")


def run(args: argparse.Namespace) -> int:
    from mmtocnn.inference.detector import TextDetector

    return run_detecting(TextDetector, args)
