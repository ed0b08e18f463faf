"""Printing results, notes and errors, whatever characters a file's name or text holds."""

import re
import sys
from typing import TextIO

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with a terminal's control codes spelt out. Tabs and line breaks stay."""
    return _CONTROLS.sub(lambda code: f"\\x{ord(code[0]):02x}", text)


def say(text: str) -> None:
    """Print a line of results."""
    _print(text, sys.stdout)


def note(text: str) -> None:
    """Print a line that is no result, to standard error."""
    _print(text, sys.stderr)


def report(error: Exception | str) -> None:
    """Print an error."""
    note(f"error: {error}")


def _print(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    text = printable(text).encode(encoding, "backslashreplace").decode(encoding)
    if stream.isatty() and (bars := sys.modules.get("tqdm")):
        bars.tqdm.write(text, stream)  # It keeps a progress bar below the text.
    else:
        print(text, file=stream, flush=True)
