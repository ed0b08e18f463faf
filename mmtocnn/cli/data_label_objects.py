"""Add model-labelled boxes of the paper's 42 object classes to a text data set."""

import argparse
from functools import partial
from pathlib import Path

from mmtocnn.cli.labelled_set import add_set, read_set
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.workflows.console import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_set(parser)
    parser.add_argument("out", metavar="OUT.json", type=Path, help="the COCO file to write")
    parser.add_argument(
        "--model",
        metavar="NAME_OR_FOLDER",
        default="google/owlvit-base-patch32",
        help="an OWL-ViT or OWLv2 model (default: %(default)s)",
    )
    parser.add_argument(
        "--threshold",
        type=_score,
        default=0.1,
        help="the lowest score to keep (default: %(default)s)",
    )
    parser.add_argument("--draw", metavar="FOLDER", type=Path, help="also draw the boxes here")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> None:
    from mmtocnn.pseudo_labels.labelling import label_objects, load_detector

    labels = read_set(args)
    detector = partial(load_detector, args.model, args.threshold)
    records = label_objects(labels, args.out, detector, args.draw, args.overwrite, labels.files)
    count = sum(len(record.objects.classes) for record in records if record.objects)
    say(f"{args.out}: {len(records):,} images, with their text and {count:,} objects")


def _score(text: str) -> float:
    try:
        if 0 < float(text) < 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text} is not a number between 0 and 1")
