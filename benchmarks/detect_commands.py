"""Time `mmtocnn detect` and `read` as users run them, and see what share is spent on files.

    python benchmarks/detect_commands.py PATH... [--commands "detect --json" "read" ...]

In a command, OUT stands for a new folder. Times are of a new process on all cores. The share is of
a second run's CPU time, on one thread: decoding and rendering, resizing, and making and writing
the outputs.
"""

import argparse
import io
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from unittest import mock

from mmtocnn.cli import main as cli
from mmtocnn.images import decoding
from mmtocnn.images.documents import Document
from mmtocnn.inference.detector import TextDetector
from mmtocnn.workflows.detect import run

COMMANDS = [
    "detect --json",
    "detect --draw OUT",
    "detect --crops OUT",
    "detect --labels labelme OUT",
    "read",
]


def new_process(arguments):
    """The seconds to the first line and to the end."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "mmtocnn", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        first = time.perf_counter() - start
        process.stdout.read()
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed.")
    return first, time.perf_counter() - start


def shares(arguments):
    """Each part's share of the time, apart from imports and loading the model."""
    seconds, running = Counter(), []

    def timed(function, part):
        def wrapper(*args, **kwargs):
            start = time.thread_time()
            running.append(part)
            try:
                return function(*args, **kwargs)
            finally:
                spent = time.thread_time() - start
                seconds[running.pop()] += spent
                if running:
                    seconds[running[-1]] -= spent

        return wrapper

    parts = [
        (run, "detect_files", "write"),
        (TextDetector, "__call__", "model"),
        (Document, "decode", "decode"),
        (decoding.Decoded, "resized", "resize"),
    ]
    with ExitStack() as stack, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for owner, name, part in parts:
            stack.enter_context(mock.patch.object(owner, name, timed(getattr(owner, name), part)))
        cli.main([*arguments, "--threads", "1"])
    return [seconds[part] / seconds.total() for part in ("decode", "resize", "write")]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", help="each is timed by itself")
    parser.add_argument("--commands", nargs="+", default=COMMANDS)
    args = parser.parse_args()
    print("| Input | Command | First result, s | All, s | Decoding | Resizing | Outputs |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for path in args.paths:
        for command in args.commands:
            cells = []
            for measure, style in (new_process, ".2f"), (shares, ".0%"):
                with tempfile.TemporaryDirectory() as out:
                    words = [out if word == "OUT" else word for word in command.split()]
                    cells += [format(value, style) for value in measure([*words, path])]
            print(f"| {path} | `{command}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
