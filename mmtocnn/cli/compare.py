"""Compare two result files on the same labels, and list the worst images."""

import argparse
import json
from pathlib import Path

from mmtocnn.cli.data_inspect import count
from mmtocnn.cli.labelled_set import add_set, read_text_set
from mmtocnn.evaluation import PROTOCOLS
from mmtocnn.evaluation.before_after import compare, format_comparison
from mmtocnn.formats.results import read_results
from mmtocnn.workflows.console import note, say
from mmtocnn.workflows.score import describe_missing, pair_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_set(parser)
    add = parser.add_argument
    add("before", metavar="BEFORE", type=Path, help="results, as `detect --json` prints them")
    add("after", metavar="AFTER", type=Path, help="other results for the same images")
    add("--protocol", choices=PROTOCOLS, default="icdar2015", help="default: %(default)s")
    add("--worst", metavar="N", type=count, default=10, help="images to list (default: 10)")
    add("--json", action="store_true", help="print JSON instead of tables")


def run(args: argparse.Namespace) -> None:
    labels, paired = read_text_set(args), []
    for path in (args.before, args.after):
        results = read_results(path)
        paired.append(pair_results(labels, results))
        for line in describe_missing(len(labels) - len(results)):
            note(f"{path}: {line}")
    summary = compare(labels, paired[0], paired[1], args.protocol, args.worst)
    say(json.dumps(summary) if args.json else "\n".join(format_comparison(summary)))
