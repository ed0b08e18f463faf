"""The arguments that name a labelled set."""

import argparse
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.formats import FORMATS, locate, read_labels
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.reading import LabelledSet


def add_set(parser: argparse.ArgumentParser) -> None:
    """The labels, and where the rest of the set lies."""
    add = parser.add_argument
    add("labels", metavar="LABELS", type=Path, help="a folder, a file or a zip of labels")
    add("--format", choices=FORMATS, help="the labels' format, if it is not recognised")
    add("--images", metavar="FOLDER", type=Path, help="the images, if they lie elsewhere")
    add("--split", help="train, val or test, of COCO-Text or of a YOLO data.yaml")
    add("--objects", metavar="FILE", type=Path, help="COCO JSON of the same images' objects")
    add("--text-classes", metavar="A,B", type=names, help="the classes that are text; '*' is all")
    add("--include", metavar="PATTERN", action="append", help="only images with such a name")
    add("--exclude", metavar="PATTERN", action="append", help="no images with such a name")
    add("--skip-missing", action="store_true", help="leave out the images that are not found")


def names(text: str) -> list[str]:
    """The names between commas."""
    return [name.strip() for name in text.split(",") if name.strip()]


def read_text_set(args: argparse.Namespace) -> LabelledSet:
    """The labels, which must hold some text to score on."""
    labels = read_set(args)
    if not any(len(label.polygons) for label in labels):
        raise InputError(f"{args.labels}: holds no text to score on. Check --text-classes.")
    return labels


def read_set(args: argparse.Namespace, faults: Faults | None = None) -> LabelledSet:
    """The labels. Their faults are an error, unless ``faults`` is there to collect them."""
    images, objects = (path and locate(path) for path in (args.images, args.objects))
    return read_labels(
        locate(args.labels),
        args.format,
        images,
        split=args.split,
        objects=objects,
        text_classes=args.text_classes,
        include=args.include or "*",
        exclude=args.exclude or (),
        skip_missing=args.skip_missing,
        faults=faults,
    )
