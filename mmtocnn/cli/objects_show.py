"""Draw the objects that stage 1 finds in a picture, and its text with and without them."""

import argparse
from pathlib import Path

from mmtocnn.cli import options
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.cli.score import confidence
from mmtocnn.files import check_outputs
from mmtocnn.images import save_image
from mmtocnn.workflows.console import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("image", type=Path)
    options.add_config(parser)
    add("checkpoint", type=Path, help="the weights of stage 2 or 3")
    add("--out", type=Path, metavar="FILE", help="default: IMAGE's name with .objects.png, here")
    add(
        "--stage1", type=Path, metavar="CHECKPOINT", help="default: the run beside the checkpoint's"
    )
    add("--level", choices=["word", "line"], default="word", help="for the compact model")
    add("--threshold", type=confidence, metavar="SCORE", help="of text; default: the model's")
    add("--object-threshold", type=confidence, default=0.5, metavar="SCORE", help="default: 0.5")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> None:
    out = args.out or Path(f"{args.image.stem}.objects.png")
    check_outputs([out], [args.image, args.config, args.checkpoint, args.stage1], args.overwrite)
    with options.configured(args) as stage:
        from mmtocnn.experiments.object_view import compare_with_withheld

        view = compare_with_withheld(
            args.image,
            stage,
            args.checkpoint,
            args.stage1,
            args.level,
            args.threshold,
            args.object_threshold,
        )
    save_image(out, view.drawn())
    say("\n".join([*view.lines(), f"Wrote {out}"]))
