"""Cluster a training set's boxes into anchors, and print them as lines of a config."""

import argparse

from mmtocnn.cli.labelled_set import add_set, read_set
from mmtocnn.errors import InputError
from mmtocnn.experiments.anchors import fragment, scaled_boxes
from mmtocnn.formats import check_records
from mmtocnn.geometry.anchors import fit_anchors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_set(parser)
    add = parser.add_argument
    add(
        "--scale",
        type=positive,
        nargs=2,
        default=[1000, 600],
        metavar=("LONG", "SHORT"),
        help="the size that the pipeline fits each image to (default: 1000 600)",
    )
    for flag, default, what in ("--scales", 3, "scales"), ("--ratios", 5, "ratios"):
        hint = f"how many {what}, up to 10 (default: {default})"
        add(flag, type=int, choices=range(1, 11), default=default, metavar="N", help=hint)
    add("--base-size", type=positive, default=4, help="what the scales multiply (default: 4)")
    add("--stride", type=positive, default=4, help="of the anchors' grid; 16 in stage 1")


def run(args: argparse.Namespace) -> None:
    records = read_set(args)
    check_records(records)
    boxes = scaled_boxes(records, args.scale)
    if not len(boxes):
        raise InputError(f"{args.labels}: has no counted text to fit anchors to.")
    fitted = fit_anchors(boxes, args.scales, args.ratios, args.stride)
    print(fragment(boxes, fitted, args.base_size, args.stride))


def positive(text: str) -> int:
    """A whole number from 1. Its name is the word that argparse uses to refuse another."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
