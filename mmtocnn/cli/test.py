"""Score a checkpoint on the config's test set, at a threshold chosen on validation data."""

import argparse
from pathlib import Path

from mmtocnn.cli import options
from mmtocnn.cli.outputs import check_test_outputs
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.cli.score import confidence
from mmtocnn.errors import InputError
from mmtocnn.evaluation import PROTOCOLS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    add = parser.add_argument
    add("checkpoint", type=Path, help="the weights, such as work_dirs/NAME/final.pth")
    add("--work-dir", type=Path, help="for the log, scores.json and detections.jsonl")
    add("--out", type=Path, metavar="FILE", help="write the detections: .jsonl, .zip or .json")
    add("--show-dir", type=Path, metavar="FOLDER", help="draw hits, misses and false alarms")
    add("--report", type=Path, metavar="FILE", help="write an HTML page of the worst images")
    add("--curve", type=Path, metavar="FILE", help="write the curve: .csv, .png, .svg or .pdf")
    add("--protocol", nargs="+", choices=PROTOCOLS, metavar="NAME", help=" | ".join(PROTOCOLS))
    add("--threshold", type=confidence, help="use this one, not the one chosen on validation data")
    data = parser.add_mutually_exclusive_group().add_argument
    data("--on", metavar="SET", help="score another set: a name such as svt, or a path of labels")
    data("--val", action="store_true", help="score the validation data, to compare settings")
    add_overwrite(parser)
    options.add_launcher(parser)


def run(args: argparse.Namespace) -> None:
    from mmtocnn.experiments.test import Outputs, score_checkpoint, use_other_test_set

    outputs = Outputs(args.out, args.show_dir, args.report, args.curve)
    overrides = {}
    evaluator = "val_evaluator" if args.val else "test_evaluator"
    if args.protocol:
        overrides[f"{evaluator}.protocols"] = args.protocol
    if args.threshold is not None:
        overrides[f"{evaluator}.threshold"] = args.threshold
        overrides[f"{evaluator}.choose_threshold"] = False
    with options.configured(args, overrides) as stage, options.launched(args) as launcher:
        use = "val" if args.val else "test"
        if not stage.cfg.get(f"{use}_dataloader"):
            raise InputError(f"{args.config}: has no {use}_dataloader, so nothing can be scored.")
        if args.on:
            use_other_test_set(stage, args.on)
        check_test_outputs(outputs, stage, use, args.overwrite)
        score_checkpoint(stage, args.checkpoint, args.work_dir, outputs, args.val, launcher)
