"""Several experiments' runs side by side, each against the first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmtocnn.evaluation.bootstrap import FEWEST_IMAGES, difference_interval
from mmtocnn.evaluation.score import ratios_of


@dataclass(frozen=True)
class Runs:
    """One experiment's scores on one set.

    Attributes:
        basis: equal for two experiments only if their labels and protocol are.
        counts: (seeds, images, 4), as ``mmtocnn.evaluation.bootstrap.counts_by_image`` gives them.
    """

    name: str
    basis: str
    counts: NDArray[np.float64]


def study_rows(experiments: Sequence[Runs]) -> list[dict[str, Any]]:
    """Each one's means and spread. The difference is None where the first had other labels."""
    first = experiments[0]
    rows: list[dict[str, Any]] = []
    for runs in experiments:
        each = ratios_of(runs.counts.sum(axis=1))
        row: dict[str, Any] = dict(
            experiment=runs.name,
            **dict(zip(("precision", "recall", "hmean"), each.mean(axis=0).tolist(), strict=True)),
            hmean_by_seed=each[:, 2].tolist(),
            deviation=float(each[:, 2].std(ddof=1)) if len(each) > 1 else None,
            difference=None,
            interval=None,
        )
        if rows and runs.basis == first.basis:
            row["difference"] = row["hmean"] - rows[0]["hmean"]
            if runs.counts.shape[1] >= FEWEST_IMAGES:
                row["interval"] = difference_interval(runs.counts, first.counts)
        rows.append(row)
    return rows


def format_study(rows: Sequence[dict[str, Any]]) -> str:
    """A Markdown table."""
    lines = [
        "| Experiment | Precision | Recall | F | Deviation | Against the first | 95% interval |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    for row in rows:
        cells = [row["experiment"].replace("|", r"\|")]
        cells += [f"{row[key]:.3f}" for key in ("precision", "recall", "hmean")]
        cells.append("" if row["deviation"] is None else f"{row['deviation']:.3f}")
        if row["difference"] is not None:
            ends = " to ".join(f"{end:+.3f}" for end in row["interval"] or ())
            cells += [f"{row['difference']:+.3f}", ends or "too few images"]
        else:
            cells += ["" if row is rows[0] else "other labels or protocol", ""]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
