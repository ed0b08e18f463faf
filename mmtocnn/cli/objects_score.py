"""For each class of object: how often it holds text, and each model's scores on that text."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from mmtocnn.cli.labelled_set import add_set, read_set
from mmtocnn.cli.overwrite import add_overwrite
from mmtocnn.cli.score import confidence
from mmtocnn.errors import InputError
from mmtocnn.evaluation import PROTOCOLS
from mmtocnn.evaluation.by_object import PLOT_SUFFIXES, by_object, format_by_object, plot_by_object
from mmtocnn.evaluation.comparison import Comparison
from mmtocnn.files import check_outputs
from mmtocnn.formats.results import read_results
from mmtocnn.workflows.console import say
from mmtocnn.workflows.score import describe_missing, pair_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_set(parser)
    add = parser.add_argument
    add("results", type=Path, nargs="+", metavar="RESULTS", help="one for each model")
    add("--protocol", choices=PROTOCOLS, required=True, metavar="NAME", help=" | ".join(PROTOCOLS))
    add("--threshold", type=confidence, help="keep detections with at least this confidence")
    add("--plot", type=Path, metavar="FILE", help="draw the 20 commonest: .png, .svg or .pdf")
    add("--json", action="store_true", help="print JSON instead of a table")
    add_overwrite(parser)


def run(args: argparse.Namespace) -> None:
    if args.plot and args.plot.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"{args.plot}: end the name in one of {', '.join(PLOT_SUFFIXES)}.")
    labels = read_set(args)
    check_outputs([args.plot], [*labels.files, *args.results], args.overwrite)
    comparisons, notes = {}, []
    for path in args.results:
        results = read_results(path)
        comparisons[str(path)] = Comparison(labels, pair_results(labels, results), args.protocol)
        notes += [f"{path}: {line}" for line in describe_missing(len(labels) - len(results))]
    rows = by_object(comparisons, args.threshold)
    if not rows:
        raise InputError(
            f"{args.labels}: has no object labels. Make them with `mmtocnn data label-objects`, "
            "and give its output as the labels."
        )
    if args.plot:
        plot_by_object(args.plot, rows)
    if args.json:
        print(json.dumps([asdict(row) for row in rows]))
    else:
        say("\n".join([format_by_object(rows), *notes]))
