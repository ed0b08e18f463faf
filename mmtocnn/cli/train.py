"""Train one stage. It starts from the finished stage before it, which it finds by itself."""

import argparse
from pathlib import Path

from mmtocnn.cli import options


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
    options.add_launcher(parser)


def run(args: argparse.Namespace) -> None:
    from mmtocnn.compat.configs import explaining_typos
    from mmtocnn.experiments.train import read_stage, train

    overrides = options.overrides(args)
    if args.amp:
        overrides["model.precision"] = "auto"
    if args.auto_scale_lr:
        overrides["auto_scale_lr.enable"] = True
    resume = args.resume and (args.resume == "auto" or Path(args.resume))
    stage = read_stage(args.config, overrides, args.stage)
    with explaining_typos(args.config), options.launched(args) as launcher:
        train(stage, args.work_dir, resume, launcher)
