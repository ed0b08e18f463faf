"""The flag that lets a command replace files."""

import argparse


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    """``--overwrite``, for ``mmtocnn.files.check_outputs``."""
    parser.add_argument(
        "--overwrite", action="store_true", help="replace existing files, though never an input"
    )
