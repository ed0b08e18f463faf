"""Write a compact model as ONNX for `mmtocnn detect`, or as weights to fine-tune."""

import argparse
from pathlib import Path

from mmtocnn.cli import options
from mmtocnn.files import check_outputs
from mmtocnn.workflows.console import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    add = parser.add_argument
    add("checkpoint", type=Path, help="the weights, such as work_dirs/NAME/final.pth")
    add("model", type=Path, help="the file to write: .onnx, or .safetensors for the weights alone")
    add("--fp32", action="store_true", help="do not quantise, so that no training image is needed")


def run(args: argparse.Namespace) -> None:
    with options.configured(args) as stage:
        from mmtocnn.engine.checkpoints import checkpoint_file
        from mmtocnn.experiments.export import export

        inputs = checkpoint_file(args.checkpoint), checkpoint_file(stage.cfg.get("load_from") or "")
        check_outputs([args.model], inputs, overwrite=True)
        export(stage, args.checkpoint, args.model, quantise=not args.fp32)
    say(f"{args.model}: {args.model.stat().st_size / 1e6:.1f} MB")
