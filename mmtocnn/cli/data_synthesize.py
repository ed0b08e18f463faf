"""Generate labelled scenes: streets with objects, or varied photographs, pages and screens."""

import argparse
from pathlib import Path

from mmtocnn.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="gets images/ and labels.json")
    parser.add_argument("--count", metavar="N", type=int, required=True, help="how many scenes")
    parser.add_argument(
        "--seed",
        metavar="S",
        type=int,
        default=0,
        help="each seed gives other scenes (default: %(default)s)",
    )
    add = parser.add_argument
    kinds = "street (the default); context, whose look-alikes are words too; or varied"
    add("--kind", choices=["street", "context", "varied"], default="street", help=kinds)
    add("--size", type=int, help="width and height in pixels (default: 192, or 640 if varied)")
    for flag, what in ("--backgrounds", "photographs"), ("--fonts", "fonts, not the system's"):
        add(flag, type=Path, nargs="+", default=[], metavar="FOLDER", help=f"if varied: {what}")
    add(
        "--labelled-backgrounds",
        type=Path,
        nargs="+",
        default=[],
        metavar="LABELS",
        help="if varied: training sets whose photographs serve with their text wiped out",
    )


def run(args: argparse.Namespace) -> None:
    from mmtocnn.scenes import write_scenes
    from mmtocnn.scenes.varied import Studio

    supplies = args.backgrounds, args.fonts, args.labelled_backgrounds
    if args.kind != "varied" and any(supplies):
        raise InputError("Backgrounds and fonts are for varied scenes. Add --kind varied.")
    studio = Studio(*supplies) if args.kind == "varied" else None
    labels = write_scenes(
        args.folder, args.count, args.seed, args.size, studio, args.kind == "context"
    )
    print(f"{labels}: {args.count:,} scenes" + (f" from {studio}" if studio else ""))
