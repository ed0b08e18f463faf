"""The flags that training, testing and fitting share with MMDetection's tools."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from mmtocnn.cli.process import prepare_process
from mmtocnn.errors import InputError

if TYPE_CHECKING:
    from mmtocnn.experiments.stages import Stage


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

    if args.launcher == "mpi":  # mmengine would not pass the local rank on to DDP.
        for name in ("RANK", "SIZE", "LOCAL_RANK", "LOCAL_SIZE"):
            os.environ[name.replace("SIZE", "WORLD_SIZE")] = _from_mpirun(f"OMPI_COMM_WORLD_{name}")
        os.environ.setdefault("MASTER_PORT", "29500")
        _from_mpirun("MASTER_ADDR")
    os.environ.setdefault("LOCAL_RANK", args.local_rank)
    yield "pytorch" if args.launcher == "mpi" else args.launcher
    if distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()


def _from_mpirun(name: str) -> str:
    if name not in os.environ:
        raise InputError(f"--launcher mpi: {name} is not set. Use mpirun -x MASTER_ADDR=HOST.")
    return os.environ[name]


@contextmanager
def configured(
    args: argparse.Namespace, more: dict[str, Any] | None = None, number: int | None = None
) -> Iterator["Stage"]:
    """The stage that the arguments and ``more`` overrides name, in a process ready to run it."""
    prepare_process()
    from mmtocnn.compat.configs import explaining_typos
    from mmtocnn.experiments.train import read_stage

    with explaining_typos(args.config):
        yield read_stage(args.config, overrides(args) | (more or {}), number)


def overrides(args: argparse.Namespace) -> dict[str, Any]:
    """``--cfg-options``, read as MMDetection reads them."""
    from mmengine.config import DictAction

    return {key: DictAction._parse_iterable(value) for key, value in args.cfg_options}


def _override(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key, value
