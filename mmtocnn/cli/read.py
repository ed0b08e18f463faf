"""Read the text in images and PDFs."""

import argparse

from mmtocnn.cli.detecting import add_detecting, run_detecting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_detecting(parser, "line")


def run(args: argparse.Namespace) -> int:
    from mmtocnn.inference.reader import TextReader

    return run_detecting(TextReader, args, reads=True)
