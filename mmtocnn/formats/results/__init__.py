"""Detectors' result files, read and written by their extension."""

from collections.abc import Callable, Sequence
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.label_files import label_files
from mmtocnn.formats.record import Record
from mmtocnn.formats.results import json_files, text_files
from mmtocnn.formats.results.result import Result

__all__ = ["RESULT_SUFFIXES", "Result", "read_results", "write_results"]

_ENCODERS: dict[str, Callable[[Sequence[Result]], bytes]] = {
    ".jsonl": json_files.encode_lines,
    ".zip": text_files.encode_submission,
    ".json": json_files.encode_coco,
}
RESULT_SUFFIXES = tuple(_ENCODERS)


def write_results(path: Path | str, results: Sequence[Result | Record]) -> None:
    """Write results in the format that the extension names.

    ``.jsonl`` loses nothing. ``.zip`` is an ICDAR 2015 submission: whole pixels, no confidences.
    ``.json`` is COCO-Text's result format: upright boxes, and no entry for an empty image.
    """
    path = Path(path)
    if path.suffix.lower() not in _ENCODERS:
        raise InputError(
            f"{path}: results cannot be written in this format. End the name with one of "
            f"{', '.join(RESULT_SUFFIXES)}."
        )
    content = _ENCODERS[path.suffix.lower()](
        [Result.from_labels(r) if isinstance(r, Record) else r for r in results]
    )
    with replacing(path) as stream:
        stream.write(content)


def read_results(path: Path | str, angles: bool = False) -> list[Result]:
    """Read what ``write_results`` writes, or a folder or zip of one text file per image.

    Args:
        path: a file, a folder or a zip archive.
        angles: whether the number after ``x1,y1,x2,y2`` in a text file is an angle in radians,
            rather than a confidence.

    Raises:
        InputError: listing the faults, each with its file and line.
    """
    path, faults = Path(path), Faults()
    with label_files(path) as files:
        texts = [file for file in files if file.suffix in (".txt", ".gt")]
        if not texts and all(file.suffix == ".csv" for file in files):
            texts = files
        suffixes = [file.suffix for file in files]
        if texts:
            results = text_files.read(path, texts, angles, faults)
        elif suffixes == [".jsonl"]:
            results = json_files.read_lines(files[0], faults)
        elif suffixes == [".json"]:
            results = json_files.read_coco(files[0], faults)
        else:
            raise InputError(
                f"{path}: no results found. Name one .jsonl or .json file, or the folder or zip "
                "that holds a res_NAME.txt for each image."
            )
    faults.raise_any()
    reach = [abs(result.polygons).max() for result in results if len(result)]
    if reach and max(reach) < 2:
        raise text_files.fractions_error(path)
    return results
