"""The entry point: finds the command, runs it, and turns a user's error into one message."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from mmtocnn import __version__
from mmtocnn.errors import InputError

COMMANDS: dict[str, Any] = {
    "detect": "detect",
    "fit": "fit",
    "study": "study",
    "export": "export",
    "score": "score",
    "objects": {"score": "objects_score", "show": "objects_show"},
    "data": {
        "inspect": "data_inspect",
        "convert": "data_convert",
        "label-objects": "data_label_objects",
        "synthesize": "data_synthesize",
        "anchors": "data_anchors",
    },
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``mmtocnn COMMAND ...`` and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="mmtocnn", description="Find text; train and score TO-CNN."
    )
    parser.add_argument("--version", action="version", version=__version__)
    _add_commands(parser, COMMANDS)
    args = parser.parse_args(argv)
    return _run(args.command, args)


def run_tool(command: ModuleType, argv: Sequence[str] | None = None) -> int:
    """Run one command's module as a script of its own, as those in ``tools/`` do."""
    parser = argparse.ArgumentParser(description=command.__doc__)
    command.add_arguments(parser)
    return _run(command, parser.parse_args(argv))


def _add_commands(parser: argparse.ArgumentParser, commands: Mapping[str, Any]) -> None:
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, entry in commands.items():
        if isinstance(entry, Mapping):
            _add_commands(subparsers.add_parser(name, help=" | ".join(entry)), entry)
            continue
        command = import_module(f"mmtocnn.cli.{entry}")
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(command=command)


def _run(command: ModuleType, args: argparse.Namespace) -> int:
    try:
        return command.run(args) or 0
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
