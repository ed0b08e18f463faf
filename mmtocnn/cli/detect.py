"""Find the words or lines in images."""

import argparse
from pathlib import Path

from mmtocnn.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("images", type=Path, nargs="+", metavar="IMAGE_OR_FOLDER", help="folders at any depth")
    add("--level", choices=["word", "line"], help="default: what the model was tuned for, or word")
    add("--json", action="store_true", help="print one line of JSON for each image")
    add("--draw", type=Path, metavar="FOLDER", help="write each image with its boxes")
    add("--crops", type=Path, metavar="FOLDER", help="write each text, straightened")
    add("--icdar", type=Path, metavar="FOLDER", help="write ICDAR 2015's res_NAME.txt files")
    add("--model", type=Path, metavar="FILE", help="your own export, or with --config a checkpoint")
    add("--config", help="the config that the checkpoint was trained with")
    add("--threshold", type=float, help="the lowest score to keep (default: the model's)")
    add("--side", type=int, help="look once, with the long side at this many pixels")
    add("--threads", type=int, help="for an exported model (default: the cores, up to 8)")


def run(args: argparse.Namespace) -> int:
    from mmtocnn.inference.detector import SHIPPED_MODEL, TextDetector
    from mmtocnn.workflows.detect import Outputs, detect_files

    model = args.model or SHIPPED_MODEL
    if bool(args.config) != (model.suffix in (".pth", ".safetensors")):
        raise InputError(f"{model}: --config goes with a checkpoint as --model. Give both.")
    if args.config:
        from mmtocnn.experiments.trained import load_model

        model = load_model(args.config, model)
    detector = TextDetector(args.level, model, args.threshold, args.side, args.threads)
    outputs = Outputs(args.json, args.draw, args.crops, args.icdar)
    return int(detect_files(detector, args.images, outputs) > 0)
