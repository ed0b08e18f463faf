"""Scoring any detector's result files against a labelled set."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.evaluation import Score, evaluate, precision_recall_curve, write_curve, write_report
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.image_finder import without_image_suffix
from mmtocnn.formats.record import Record
from mmtocnn.formats.results.json_files import coco_id
from mmtocnn.formats.results.result import Result
from mmtocnn.images import reorient


def score_results(
    labels: Sequence[Record],
    results: Sequence[Result],
    protocol: str,
    threshold: float | None = None,
    curve: Path | None = None,
    report: Path | None = None,
) -> tuple[Score, int]:
    """Score results that come in any order, and write the curve and the report if asked.

    Returns:
        The score, and how many images had no result and so count as having no detections.
    """
    paired = pair_results(labels, results)
    missing = len(labels) - len(results)
    score = evaluate(labels, paired, protocol, threshold)
    if curve is not None:
        write_curve(curve, {protocol: precision_recall_curve(labels, paired, protocol)})
    if report is not None:
        write_report(report, labels, paired, protocol, threshold, describe_missing(missing))
    return score, missing


def describe_missing(count: int) -> list[str]:
    """The line that counts the images without results, if there are any."""
    return [f"Images without results, scored as having no detections: {count}"] if count else []


def pair_results(labels: Sequence[Record], results: Sequence[Result]) -> list[Result]:
    """One result per label, in the labels' order and pixels; an empty one where there is none.

    Raises:
        InputError: if a result fits no image, or several, or shares its image with another.
    """
    exact = {label.name: [index] for index, label in enumerate(labels)}
    loose: dict[str | int | None, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        loose[_file_stem(label.name)].append(index)
        loose[coco_id(label.name)].append(index)

    found: dict[int, Result] = {}
    faults, strays = Faults(), []
    for result in results:
        name = result.name
        fits = exact.get(name) or loose.get(_file_stem(name)) or []
        if not fits and name.isdecimal():
            fits = loose.get(coco_id(name), [])
        fits = _nearest(name, fits, labels)
        if not fits:
            strays.append(result)
        elif len(fits) > 1:
            faults.append(
                f"{result.place}: {name} could be {labels[fits[0]].name} or "
                f"{labels[fits[1]].name}. Name the image in full, in a .jsonl file."
            )
        elif fits[0] in found:
            faults.append(
                f"{result.place}: image {name} already has results, in "
                f"{found[fits[0]].place}. Keep one of the two."
            )
        else:
            found[fits[0]] = _oriented(result, labels[fits[0]])
    if strays:
        others = f", nor are those of {len(strays) - 1} more results" if len(strays) > 1 else ""
        raise InputError(
            f"{strays[0].place}: image {strays[0].name} is not among the labels{others}. Check "
            f"that both are of the same split, and named alike: the labels have {labels[0].name}."
        )
    faults.raise_any()
    return [found.get(index, Result(name=label.name)) for index, label in enumerate(labels)]


def _nearest(name: str, fits: list[int], labels: Sequence[Record]) -> list[int]:
    """Of the images with one file name, those that share the most of their last folders with it."""
    if len(fits) < 2:
        return fits
    steps = name.casefold().split("/")[::-1]
    others = (labels[index].name.casefold().split("/")[::-1] for index in fits)
    shared = [len(list(takewhile(bool, map(eq, steps[1:], other[1:])))) for other in others]
    most = max(shared)
    return [index for index, count in zip(fits, shared, strict=True) if count == most]


def _file_stem(name: str) -> str:
    return without_image_suffix(name.replace("\\", "/").rpartition("/")[2]).casefold()


def _oriented(result: Result, label: Record) -> Result:
    """Results that do not say which pixels they are for go as they are."""
    path, source = label.path or result.path, result.orientation
    if path is None or source is None:
        return result
    polygons, outlines = (
        reorient(points, path, source, label.orientation)
        for points in (result.polygons, result.outlines)
    )
    return replace(result, polygons=polygons, outlines=outlines, orientation=label.orientation)
