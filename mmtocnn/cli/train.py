"""Train one stage. It starts from the finished stage before it, which it finds by itself."""

import argparse
from pathlib import Path

from mmtocnn.cli import options
from mmtocnn.cli.process import use_cpu
from mmtocnn.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    parser.add_argument("--work-dir", type=Path, help="default: work_dirs/ and the config's name")
    parser.add_argument(
        "--resume",
        nargs="?",
        const="auto",
        metavar="CHECKPOINT",
        help="go on from this run's newest checkpoint, or from the one named",
    )
    parser.add_argument(
        "--stage", type=int, choices=[1, 2, 3], help="train this earlier stage of the config"
    )
    parser.add_argument("--amp", action="store_true", help="mixed precision, the default")
    parser.add_argument(
        "--auto-scale-lr", action="store_true", help="scale the rate to the batch, the default"
    )
    # mim passes one of these two, provided that the help names --gpus.
    parser.add_argument("--gpus", type=int, default=1, help="0 trains on the CPU")
    parser.add_argument("--device", choices=["cpu"], help="the same as --gpus 0")
    options.add_launcher(parser)


def run(args: argparse.Namespace) -> None:
    if args.gpus > 1 and args.launcher == "none":
        raise InputError(f"--gpus {args.gpus}: needs a process for each. Add --launcher pytorch.")
    if args.device or not args.gpus:
        use_cpu()
    flags: dict[str, object] = {"model.precision": "auto"} if args.amp else {}
    flags |= {"auto_scale_lr.enable": True} if args.auto_scale_lr else {}
    with options.configured(args, flags, args.stage) as stage, options.launched(args) as launcher:
        from mmtocnn.experiments.train import train

        train(stage, args.work_dir, args.resume, launcher)
