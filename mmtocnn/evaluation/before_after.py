"""Two sets of results on the same labels: which is better, how surely, and on which images."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mmtocnn.evaluation.bootstrap import FEWEST_IMAGES, counts_by_image, difference_interval
from mmtocnn.evaluation.comparison import Comparison, Detections
from mmtocnn.evaluation.score import summarize
from mmtocnn.evaluation.verdicts import judge_images
from mmtocnn.formats.record import Record

_SIDES = ("before", "after")


def compare(
    labels: Sequence[Record],
    before: Sequence[Detections],
    after: Sequence[Detections],
    protocol: str,
    worst: int,
) -> dict[str, Any]:
    """Plain values, for JSON or for ``format_comparison``. Every detection counts.

    Returns:
        ``before`` and ``after``: each one's score. ``difference``: the gain in F. ``interval``: its
        95% interval, or None on too few images. ``worst``: the images with the most errors after.
        ``worsened``: those whose errors grew most. Each of the two lists has at most ``worst``.
    """
    summary: dict[str, Any] = {"protocol": protocol}
    images: list[dict[str, Any]] = [
        {"name": label.name, "path": label.path and str(label.path)} for label in labels
    ]
    counts = []
    for side, results in zip(_SIDES, (before, after), strict=True):
        comparison = Comparison(labels, results, protocol)
        outcome = comparison.at(None)
        summary[side] = summarize(comparison, outcome).as_dict()
        counts.append(counts_by_image(comparison, None)[np.newaxis])
        for image, verdict in zip(images, judge_images(comparison, outcome), strict=True):
            image[side] = {
                "misses": verdict.count("miss"),
                "false_alarms": verdict.count("false alarm"),
            }
    summary["difference"] = summary["after"]["hmean"] - summary["before"]["hmean"]
    enough = len(labels) >= FEWEST_IMAGES
    summary["interval"] = difference_interval(counts[1], counts[0]) if enough else None
    for key, measure in (("worst", _errors), ("worsened", _growth)):
        ranked = sorted(images, key=measure, reverse=True)
        summary[key] = [image for image in ranked[:worst] if measure(image) > 0]
    return summary


def _errors(image: dict[str, Any], side: str = "after") -> int:
    return int(sum(image[side].values()))


def _growth(image: dict[str, Any]) -> int:
    return _errors(image) - _errors(image, "before")


def format_comparison(summary: dict[str, Any]) -> list[str]:
    """The lines of a summary, for a person to read."""
    lines = [f"{summary['protocol']:<10}  precision  recall  hmean"]
    row = "{:<10}  {precision:9.3f}  {recall:6.3f}  {hmean:5.3f}"
    lines += [row.format(side, **summary[side]) for side in _SIDES]
    lines.append(f"F changed by {summary['difference']:+.3f}: {_verdict(summary['interval'])}.")
    for key, title in (("worst", "Most errors after"), ("worsened", "Most worsened")):
        if summary[key]:
            lines += ["", f"{title}:", f"{'misses':>12}  {'false alarms':>12}"]
        for image in summary[key]:
            changes = (
                f"{image['before'][k]} -> {image['after'][k]}" for k in ("misses", "false_alarms")
            )
            lines.append("{:>12}  {:>12}  {}".format(*changes, image["path"] or image["name"]))
    return lines


def _verdict(interval: tuple[float, float] | None) -> str:
    if interval is None:
        return f"fewer than {FEWEST_IMAGES} images cannot tell that from chance"
    low, high = interval
    word = "better" if low > 0 else "worse" if high < 0 else "this could be chance"
    return f"{word} (95% interval {low:+.3f} to {high:+.3f})"
