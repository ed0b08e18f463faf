"""Score a detector's results against labels."""

import argparse
import json
import math
from pathlib import Path

from mmtocnn.cli.labelled_set import add_set, read_text_set
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.evaluation import PROTOCOLS, format_scores
from mmtocnn.evaluation.curve_file import SIGNATURE
from mmtocnn.files import check_outputs
from mmtocnn.formats.results import read_results
from mmtocnn.workflows.console import say
from mmtocnn.workflows.score import describe_missing, score_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_set(parser)
    add("results", type=Path, help="a .jsonl or .json file, or a folder or zip of text files")
    rules = "; ".join(f"{name}: {protocol.summary}" for name, protocol in PROTOCOLS.items())
    add("--protocol", choices=PROTOCOLS, required=True, metavar="NAME", help=rules)
    add("--threshold", type=confidence, help="keep detections with at least this confidence")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--curve", type=Path, metavar="FILE", help="write the curve: .csv, .png, .svg or .pdf")
    add("--report", type=Path, metavar="FILE", help="write an HTML page of the worst images")
    add("--angles", action="store_true", help="result lines are x1,y1,x2,y2,angle in radians")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> None:
    labels = read_text_set(args)
    inputs = [*labels.files, args.results]
    check_outputs([args.curve, args.report], inputs, args.overwrite, is_earlier_output)
    results = read_results(args.results, args.angles)
    score, missing = score_results(
        labels, results, args.protocol, args.threshold, args.curve, args.report
    )
    if args.json:
        asked = {"protocol": args.protocol, "threshold": args.threshold}
        print(json.dumps({**score.as_dict(), "images_without_results": missing, **asked}))
    else:
        say("\n".join([format_scores({args.protocol: score}), *describe_missing(missing)]))


def is_earlier_output(path: Path) -> bool:
    """Whether a file is a curve or a report, which is cheap to make again."""
    with path.open("rb") as stream:
        start = stream.read(1 << 20)
    return start.startswith(b"protocol,threshold,") or SIGNATURE.encode() in start


def confidence(text: str) -> float:
    """A finite number. Its name is the word that argparse uses to refuse another."""
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)
