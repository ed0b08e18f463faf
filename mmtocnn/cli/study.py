"""Run several experiments over seeds, from where they stopped, and compare them."""

import argparse
from pathlib import Path

from mmtocnn.cli import options
from mmtocnn.cli.data_inspect import count
from mmtocnn.cli.process import prepare_process
from mmtocnn.workflows.console import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("configs", nargs="+", metavar="CONFIG", help="the others are compared with the first")
    add("--on", metavar="CONFIG", help="apply each as an ablation to this experiment")
    add("--seeds", type=count, nargs="+", default=[0, 1, 2], metavar="S", help="default: 0 1 2")
    add("--stages", action="store_true", help="score each experiment's earlier stages too")
    add("--val", action="store_true", help="leave the test set alone, while you are choosing")
    add("--work-dir", type=Path, default="work_dirs", help="gets the runs, study.md and study.json")
    options.add_overrides(parser)


def run(args: argparse.Namespace) -> None:
    prepare_process()
    from mmtocnn.experiments.study import plan, run_study

    experiments = plan(args.configs, args.seeds, args.on, options.overrides(args), args.stages)
    tables = run_study(experiments, args.work_dir, ["val"] if args.val else ["val", "test"])
    say(f"\n{tables}\n\nWrote {args.work_dir / 'study.md'} and study.json")
