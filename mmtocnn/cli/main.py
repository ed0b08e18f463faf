"""The entry point: finds the command, runs it, and turns a user's error into one message."""

import argparse
import logging
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from mmtocnn import __version__
from mmtocnn.errors import InputError
from mmtocnn.workflows.console import note, printable, report

COMMANDS: dict[str, Any] = {
    "detect": "detect",
    "read": "read",
    "redact": "redact",
    "fit": "fit",
    "config": "config",
    "study": "study",
    "export": "export",
    "score": "score",
    "compare": "compare",
    "objects": {"score": "objects_score", "show": "objects_show"},
    "data": {
        "inspect": "data_inspect",
        "convert": "data_convert",
        "label-objects": "data_label_objects",
        "synthesize": "data_synthesize",
        "anchors": "data_anchors",
    },
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # It may quote a file's name.


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(self.format(record))


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``mmtocnn COMMAND ...`` and return its exit status."""
    words = sys.argv[1:] if argv is None else list(argv)

    def run() -> int | None:
        description = "Find, read and redact text; train and score TO-CNN."
        parser = _Parser(prog="mmtocnn", description=description)
        parser.add_argument("--version", action="version", version=__version__)
        _add_commands(parser, COMMANDS, words)
        args = parser.parse_args(words)
        return args.command.run(args)

    return _exit_status(run)


def run_tool(command: ModuleType, argv: Sequence[str] | None = None) -> int:
    """Run one command's module as a script of its own, as those in ``tools/`` do."""
    parser = _Parser(description=command.__doc__)
    command.add_arguments(parser)
    return _exit_status(lambda: command.run(parser.parse_args(argv)))


def _add_commands(
    parser: argparse.ArgumentParser, commands: Mapping[str, Any], words: Sequence[str]
) -> None:
    """Only the command that the words name, if they name one, since imports take time."""
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    if words and words[0] in commands:
        commands = {words[0]: commands[words[0]]}
    for name, entry in commands.items():
        if isinstance(entry, Mapping):
            _add_commands(subparsers.add_parser(name, help=" | ".join(entry)), entry, words[1:])
            continue
        command = import_module(f"mmtocnn.cli.{entry}")
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(command=command)


def _exit_status(run: Callable[[], int | None]) -> int:
    logger, notes = logging.getLogger("mmtocnn"), _Notes(logging.WARNING)
    logger.addHandler(notes)
    try:
        status = run() or 0
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return 141
    except (InputError, OSError) as error:
        report(error)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.removeHandler(notes)
    return status
