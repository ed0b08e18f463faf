"""Generate labelled scenes: streets with objects, signs on photographs, or rendered pages."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from mmtocnn.errors import InputError

if TYPE_CHECKING:
    from mmtocnn.scenes import SceneGenerator

# Each option, the kinds that take it, what it names, and its meaning.
_ASSETS = {
    "--backgrounds": (("varied", "rendered"), "FOLDER", "photographs without text"),
    "--fonts": (("varied",), "FOLDER", "fonts to use in place of the system's"),
    "--labelled-backgrounds": (
        ("varied",),
        "LABELS",
        "training sets whose photographs serve with their text wiped out",
    ),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="gets images/ and labels.json")
    add("--count", metavar="N", type=int, required=True, help="how many scenes")
    add("--seed", metavar="S", type=int, default=0, help="each gives other scenes (default: 0)")
    add(
        "--kind",
        choices=["street", "context", "varied", "rendered"],
        default="street",
        help="street: drawn streets with objects (the default); context: the same, with words as "
        "distractors; varied: signs on photographs; rendered: pages, screens and graphics",
    )
    sizes = "192; 640 if varied; 900 if rendered"
    add("--size", type=int, help=f"width and height in pixels (default: {sizes})")
    for flag, (kinds, metavar, meaning) in _ASSETS.items():
        when = " or ".join(kinds)
        add(flag, type=Path, nargs="+", default=[], metavar=metavar, help=f"if {when}: {meaning}")


def run(args: argparse.Namespace) -> None:
    from mmtocnn.scenes import write_scenes

    for flag, (kinds, *_) in _ASSETS.items():
        if getattr(args, flag[2:].replace("-", "_")) and args.kind not in kinds:
            raise InputError(
                f"{flag} is not for {args.kind} scenes. Use --kind {' or '.join(kinds)}."
            )
    with closing(_generator(args)) as generator:
        labels = write_scenes(args.folder, args.count, args.seed, args.size, generator)
    source = f" from {generator.assets}" if generator.assets else ""
    print(f"{labels}: {args.count:,} scenes{source}")


def _generator(args: argparse.Namespace) -> "SceneGenerator":
    if args.kind == "rendered":
        try:
            from mmtocnn.scenes.rendered import RenderedGenerator
        except ModuleNotFoundError as error:
            message = f'--kind rendered needs {error.name}. Run: pip install ".[render]"'
            raise InputError(message) from None
        return RenderedGenerator(args.backgrounds)
    if args.kind == "varied":
        from mmtocnn.scenes.varied import VariedGenerator

        return VariedGenerator(args.backgrounds, args.fonts, args.labelled_backgrounds)
    from mmtocnn.scenes.street import StreetGenerator

    return StreetGenerator(word_distractors=args.kind == "context")
