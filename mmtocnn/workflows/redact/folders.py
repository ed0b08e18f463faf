"""Redacting files and folders into one output folder."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from tqdm import tqdm

from mmtocnn.errors import InputError
from mmtocnn.files import check_outputs
from mmtocnn.images.documents import Document
from mmtocnn.images.walk import InputFile, Walk
from mmtocnn.inference.parallel import map_in_order
from mmtocnn.workflows.console import note, report, say
from mmtocnn.workflows.detect.ledger import LEDGER, Ledger
from mmtocnn.workflows.detect.page import digest
from mmtocnn.workflows.redact.frames import ADDED_SUFFIXES, output_format
from mmtocnn.workflows.redact.redactor import Redactor


def redact_files(
    redactor: Redactor, sources: Sequence[Path], out: Path, overwrite: bool = False
) -> int:
    """Write each file's copy under ``out``, with its name and subfolders. Returns how many failed.

    The copies that an earlier run made, of the same files with the same settings, are kept.

    Args:
        overwrite: replace whatever else is there, unless it is an input.
    """
    walk = Walk(sources, skip=[out])
    _check_folder(out, sources)
    if overwrite:
        _check_no_input_is_replaced(walk, out)
    counts: Counter[str] = Counter(redacted=0)
    results = map_in_order(partial(_redact, redactor, out, overwrite), walk, redactor.workers)
    for result in tqdm(results, unit=" files", disable=None, leave=False):
        if isinstance(result, InputError):
            report(result)
            counts["failed"] += 1
        elif result is None:
            counts["there already"] += 1
        else:
            say(str(result))
            counts["redacted"] += 1
    for line in walk.passed_over.notes():
        note(line)
    note(", ".join(f"{count:,} {outcome}" for outcome, count in counts.items()))
    return counts["failed"]


def _redact(redactor: Redactor, out: Path, overwrite: bool, file: InputFile) -> Path | None:
    """The path of a file's new copy, or None if it has one already."""
    _, suffix = output_format(Document(file.path))
    target = out / (file.relative + suffix)
    if suffix and os.path.exists(f"{file.path}{suffix}"):
        raise InputError(f"{file.path}: its copy and another's would be {target}. Rename one.")
    # Nothing of the original's content goes into the ledger, which lies among the copies.
    source = digest(redactor.settings, os.path.abspath(file.path), _version(file.path))
    if target.is_file() and (out / LEDGER).exists():
        with closing(Ledger(out, "redact")) as ledger:
            if ledger.files_of(file.relative, digest(source, _version(target))) is not None:
                return None
    redactor.redact_file(file.path, out / file.relative, overwrite)
    with closing(Ledger(out, "redact")) as ledger:  # Threads cannot share one.
        ledger.write(file.relative, source, digest(source, _version(target)), {})
    return target


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _check_folder(out: Path, sources: Sequence[Path]) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file. --out names a folder.")
    if out.exists() and any(source.exists() and out.samefile(source) for source in sources):
        raise InputError(f"{out}: is an input of this command. Name another output folder.")


def _check_no_input_is_replaced(walk: Walk, out: Path) -> None:
    """One file's copy may land on another file, which has yet to be read."""
    targets = (
        out / (file.relative + suffix)
        for file in walk
        if isinstance(file, InputFile)
        for suffix in ("", *ADDED_SUFFIXES.values())
    )
    check_outputs(targets, (f.path for f in walk if isinstance(f, InputFile)), overwrite=True)
