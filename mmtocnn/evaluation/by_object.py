"""For each class of object: how often it holds text, and how well that text is found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mmtocnn.evaluation.comparison import Comparison
from mmtocnn.evaluation.overlaps import polygon_overlaps
from mmtocnn.files import replacing
from mmtocnn.formats.record import Record
from mmtocnn.geometry.rectangles import BOX_CORNERS
from mmtocnn.geometry.shapes import Shapes, gather_shapes

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_MOST_PLOTTED = 20


@dataclass(frozen=True)
class ClassRow:
    """One class. A text or a detection is on an object if more than half of it is in its box.

    Attributes:
        holding: the share of the objects with counted text on them.
        labels: how many counted texts are on any of them.
        precision: for each model, or None if it has no detection on the class.
        recall: for each model, or None if the class holds no text.
    """

    name: str
    objects: int
    holding: float
    labels: int
    precision: dict[str, float | None]
    recall: dict[str, float | None]


def by_object(comparisons: Mapping[str, Comparison], threshold: float | None) -> list[ClassRow]:
    """A row for each class, the commonest first, from each model's comparison on one set."""
    first = next(iter(comparisons.values()))
    objects, classes = _objects(first.labels)
    holders, held = _on(objects, first.label_shapes, first.cared)
    outcomes = {name: comparison.at(threshold) for name, comparison in comparisons.items()}
    found = {
        name: _on(objects, comparisons[name].detection_shapes, outcome.counted)
        for name, outcome in outcomes.items()
    }
    rows = []
    for kind, count in zip(*np.unique(classes, return_counts=True), strict=True):
        texts = np.unique(held[classes[holders] == kind])
        holding = len(np.unique(holders[classes[holders] == kind])) / int(count)
        precision, recall = {}, {}
        for name, (owners, detections) in found.items():
            own = np.unique(detections[classes[owners] == kind])
            precision[name] = _mean(outcomes[name].detection_credit[own])
            recall[name] = _mean(outcomes[name].label_credit[texts])
        rows.append(ClassRow(str(kind), int(count), holding, len(texts), precision, recall))
    return sorted(rows, key=lambda row: -row.objects)


def _objects(labels: Sequence[Record]) -> tuple[Shapes, np.ndarray]:
    """Each object's box and class. A crowd is no one object."""
    single = [label.objects and label.objects.only(~label.objects.crowd) for label in labels]
    boxes = [objects.boxes if objects else np.empty((0, 4)) for objects in single]
    shapes = gather_shapes([b[:, BOX_CORNERS] for b in boxes])
    return shapes, np.array([name for objects in single if objects for name in objects.classes])


def _on(objects: Shapes, texts: Shapes, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of an object and of a counted text on it, pair by pair."""
    pairs = polygon_overlaps(objects, texts)
    pairs = pairs.where((pairs.area_precision > 0.5) & counted[pairs.detections])
    return pairs.labels, pairs.detections


def _mean(credit: np.ndarray) -> float | None:
    return float(credit.mean()) if len(credit) else None


def format_by_object(rows: Sequence[ClassRow]) -> str:
    """A table, with the models numbered in a line above it."""
    models, width = list(rows[0].recall), max(5, *(len(row.name) for row in rows))
    lines = [f"{number}: {name}" for number, name in enumerate(models, start=1)]
    heads = [f"{what} {n + 1}" for what in ("precision", "recall") for n in range(len(models))]
    lines.append(
        f"{'class':{width}}  objects  hold text  labels" + "".join(f"{h:>13}" for h in heads)
    )
    for row in rows:
        values = [*row.precision.values(), *row.recall.values()]
        cells = "".join(f"{'-':>13}" if v is None else f"{v:13.3f}" for v in values)
        lines.append(
            f"{row.name:{width}}  {row.objects:7}  {row.holding:9.0%}  {row.labels:6}{cells}"
        )
    return "\n".join(lines)


def plot_by_object(path: Path, rows: Sequence[ClassRow]) -> None:
    """Draw the commonest classes as bars, in the format that the path's suffix names."""
    from matplotlib.figure import Figure  # slow to import, and every command loads this module

    rows = sorted(rows[:_MOST_PLOTTED], key=lambda row: row.holding)
    models, places = list(rows[0].recall), np.arange(len(rows))
    figure = Figure(figsize=(10, 2 + 0.35 * len(rows)), dpi=150, layout="constrained")
    holding, *others = figure.subplots(1, 3, sharex=True, sharey=True)
    holding.barh(places, [row.holding for row in rows], color="grey")
    holding.set(title="holds text", xlim=(0, 1))
    holding.set_yticks(places, [f"{r.name} ({r.objects})" for r in rows], parse_math=False)
    height = 0.8 / len(models)
    for axes, what in zip(others, ("precision", "recall"), strict=True):
        for number, model in enumerate(models):
            values = np.array([getattr(row, what)[model] for row in rows], dtype=float)
            bars = axes.barh(places + 0.4 - (number + 0.5) * height, np.nan_to_num(values), height)
            # A 0 is written out, so that it differs from nothing to score.
            axes.bar_label(bars, ["0" if value == 0 else "" for value in values], fontsize=7)
        axes.set_title(what)
    legend = figure.legend(others[0].containers, models, loc="outside lower center")
    for text in legend.get_texts():
        text.set_parse_math(False)
    with replacing(path) as stream:
        figure.savefig(stream, format=path.suffix[1:].lower())
