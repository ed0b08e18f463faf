"""What ``detect`` and ``read`` share: their arguments, and the outputs that those ask for."""

import argparse
import hashlib
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mmtocnn import __version__
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.cli.process import prepare_process
from mmtocnn.errors import InputError
from mmtocnn.files import Inputs

if TYPE_CHECKING:
    from mmtocnn.images.walk import Walk
    from mmtocnn.inference.detector import TextDetector
    from mmtocnn.workflows.detect.page import Output


def add_detecting(parser: argparse.ArgumentParser, default_level: str) -> None:
    """The files, the outputs and the detector's settings."""
    add = parser.add_argument
    add("paths", type=Path, nargs="+", metavar="PATH", help="images, PDFs, or folders of them")
    add("--level", choices=["word", "line"], help=f"default: {default_level}")
    add("--json", action="store_true", help="print one line of JSON for each image or page")
    add("--out", type=Path, metavar="FILE", help="write those lines to a file; a rerun continues")
    add("--draw", type=Path, metavar="FOLDER", help="write each image with its boxes")
    add("--crops", type=Path, metavar="FOLDER", help="write each text, straightened")
    add("--icdar", type=Path, metavar="FOLDER", help="write ICDAR 2015's res_NAME.txt files")
    add(
        "--labels",
        nargs=2,
        metavar=("FORMAT", "FOLDER"),
        help="write labels to correct, for labelme, paddleocr, yolo or coco",
    )
    add_overwrite(parser)
    add("--model", type=Path, metavar="FILE", help="your own export, or with --config a checkpoint")
    add("--config", help="the config that the checkpoint was trained with")
    add("--threshold", type=float, help="the lowest score to keep (default: the model's)")
    add("--side", type=int, help="run once, with the long side at this many pixels")
    add("--threads", type=int, help="for an exported model (default: the cores)")
    add("--device", choices=["cpu", "cuda"], help="for an exported model (default: cpu)")


def run_detecting(kind: "type[TextDetector]", args: argparse.Namespace, reads: bool = False) -> int:
    """Run a detector or a reader over the paths, and return the exit status."""
    from mmtocnn.images.walk import Walk
    from mmtocnn.workflows.detect.lines import Printed, as_count, as_json, as_text
    from mmtocnn.workflows.detect.run import detect_files

    settings = {key: getattr(args, key) for key in ("level", "threshold", "side", "threads")}
    detector = kind(model=_model(args), device=args.device, **settings)
    walk = Walk(args.paths, skip=args.labels[1:] if args.labels else ())
    with ExitStack() as stack:
        outputs = _stored_outputs(detector, walk, args, stack)
        echo: list[Output] = []
        if args.labels:
            from mmtocnn.workflows.detect.labels import open_labels

            outputs.append(stack.enter_context(open_labels(*args.labels)))
        if args.json:
            outputs.append(Printed(as_json))
        elif reads and not (args.out or args.labels):
            several = len(args.paths) > 1 or args.paths[0].is_dir()
            outputs.append(Printed(partial(as_text, titled=several)))
        else:
            (echo if outputs else outputs).append(Printed(partial(as_count, level=detector.level)))
        return int(detect_files(detector, walk, outputs, echo) > 0)


def _model(args: argparse.Namespace) -> Any:
    if bool(args.config) != bool(args.model and args.model.suffix in (".pth", ".safetensors")):
        place = args.model or args.config
        raise InputError(f"{place}: --config goes with a checkpoint as --model. Give both.")
    if not args.config:
        return args.model
    prepare_process()
    from mmtocnn.experiments.trained import load_model

    return load_model(args.config, args.model)


def _stored_outputs(
    detector: "TextDetector", walk: "Walk", args: argparse.Namespace, stack: ExitStack
) -> "list[Output]":
    """The outputs that are files, which ``stack`` closes."""
    if not any((args.out, args.draw, args.crops, args.icdar)):
        return []
    from mmtocnn.inference.runtime import SHIPPED_MODEL
    from mmtocnn.workflows.detect.folders import Crops, Drawings, IcdarResults
    from mmtocnn.workflows.detect.lines import ResultsFile
    from mmtocnn.workflows.detect.page import digest

    model = args.model or SHIPPED_MODEL
    pictures = (file.path for file in walk.again() if not isinstance(file, InputError))
    inputs = Inputs(chain([model, args.config], pictures))
    with model.open("rb") as stream:
        weights = hashlib.file_digest(stream, "sha256").hexdigest()
    choices = detector.level, detector.threshold, detector.side, args.config
    settings = digest(__version__, type(detector).__name__, weights, *choices)
    outputs: list[Output] = []
    if args.out:
        run = digest(settings, str(walk.root.resolve()))
        results = ResultsFile(args.out, run, inputs, args.overwrite)
        outputs.append(stack.enter_context(closing(results)))
    for output, folder in (Drawings, args.draw), (Crops, args.crops), (IcdarResults, args.icdar):
        if folder:
            opened = output(folder, settings, inputs, args.overwrite)
            outputs.append(stack.enter_context(closing(opened)))
    return outputs
