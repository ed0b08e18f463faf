"""Precision-recall curves as a table or a picture."""

from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np

from mmtocnn.errors import InputError
from mmtocnn.evaluation.curve import Curve
from mmtocnn.files import replacing

CURVE_SUFFIXES = (".csv", ".png", ".svg", ".pdf")
SIGNATURE = "Written by mmtocnn score"
"""In a picture's or a report's metadata. It tells the file from one of the user's own."""


def write_curve(path: str | Path, curves: Mapping[str, Curve]) -> None:
    """Write one curve per protocol, as CSV or as a picture, by the extension of ``path``."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in CURVE_SUFFIXES:
        raise InputError(
            f"{path}: a curve cannot be written in this format. End the name with one of "
            f"{', '.join(CURVE_SUFFIXES)}."
        )
    with replacing(path) as stream:
        if suffix == ".csv":
            _tabulate(stream, curves)
        else:
            _plot(stream, curves, suffix[1:])


def _tabulate(stream: BinaryIO, curves: Mapping[str, Curve]) -> None:
    stream.write(b"protocol,threshold,precision,recall,hmean\n")
    for name, curve in curves.items():
        rows = np.column_stack([curve.thresholds, curve.precision, curve.recall, curve.hmean])
        for threshold, precision, recall, hmean in rows.tolist():
            stream.write(f"{name},{threshold},{precision:.6f},{recall:.6f},{hmean:.6f}\n".encode())


def _plot(stream: BinaryIO, curves: Mapping[str, Curve], format: str) -> None:
    from matplotlib.figure import Figure  # slow to import, and every command loads this module

    figure = Figure(figsize=(5, 5), dpi=150, layout="constrained")
    axes = figure.add_subplot(xlabel="recall", ylabel="precision", xlim=(0, 1.01), ylim=(0, 1.01))
    for name, curve in curves.items():
        axes.plot(curve.recall, curve.precision, marker=".", markersize=3, label=name)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(stream, format=format, metadata={"Creator": SIGNATURE})
