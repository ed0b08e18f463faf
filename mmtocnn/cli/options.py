"""The flags that training, testing and fitting share with MMDetection's tools."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


def add_config(parser: argparse.ArgumentParser) -> None:
    """The config and its overrides."""
    parser.add_argument("config", help="a config file, or the file name of a shipped one")
    add_overrides(parser)


def add_overrides(parser: argparse.ArgumentParser) -> None:
    """``--cfg-options``."""
    parser.add_argument(
        "--cfg-options",
        nargs="+",
        action="extend",
        default=[],
        type=_override,
        metavar="KEY=VALUE",
        help='override settings, as in train_cfg.max_iters=500 or key="[a,b]"',
    )


def add_launcher(parser: argparse.ArgumentParser) -> None:
    """What the distributed launchers pass."""
    parser.add_argument(
        "--launcher",
        choices=["none", "pytorch", "slurm", "mpi"],
        default="none",
        help="what started the processes",
    )
    parser.add_argument("--local-rank", "--local_rank", default="0", help=argparse.SUPPRESS)


@contextmanager
def launched(args: argparse.Namespace) -> Iterator[str]:
    """The launcher's name. Tells mmengine this process's rank, and leaves the group at the end."""
    from torch import distributed

    os.environ.setdefault("LOCAL_RANK", args.local_rank)
    yield args.launcher
    if distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()


def overrides(args: argparse.Namespace) -> dict[str, Any]:
    """``--cfg-options``, read as MMDetection reads them."""
    from mmengine.config import DictAction

    return {key: DictAction._parse_iterable(value) for key, value in args.cfg_options}


def _override(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key, value
