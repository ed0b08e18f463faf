"""One static HTML page of hits, misses and false alarms, worst images first."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from mmtocnn.errors import InputError
from mmtocnn.evaluation.comparison import Comparison, Detections
from mmtocnn.evaluation.curve_file import SIGNATURE
from mmtocnn.evaluation.score import describe_recall, summarize
from mmtocnn.evaluation.verdicts import COLOURS, ImageVerdict, judge_images
from mmtocnn.files import replacing
from mmtocnn.formats.record import Record
from mmtocnn.images import image_size, load_image

REPORT_SUFFIXES = (".html", ".htm")
MAX_PICTURES = 100
MAX_CORNERS = 200_000
"""Dense pages use up the page's room for outlines before its room for pictures."""
MAX_ROWS = 2000
PICTURE_SIDE = 960


def write_report(
    path: str | Path,
    labels: Sequence[Record],
    results: Sequence[Detections],
    protocol: str,
    threshold: float | None = None,
    notes: Sequence[str] = (),
) -> None:
    """Write a page that needs no other file: the score, the worst images drawn, then a table.

    An image that is not at hand is drawn as its polygons alone. ``notes`` go under the score.
    """
    path = Path(path)
    if path.suffix.lower() not in REPORT_SUFFIXES:
        raise InputError(f"{path}: the report is a web page. End its name with .html.")
    comparison = Comparison(labels, results, protocol)
    outcome = comparison.at(threshold)
    score = summarize(comparison, outcome)
    ranked = sorted(judge_images(comparison, outcome), key=_errors, reverse=True)
    worst = ranked[:MAX_PICTURES]
    corners = np.cumsum([(v.label.polygons.size + v.result.polygons.size) // 2 for v in worst])
    worst = worst[: max(1, int((corners <= MAX_CORNERS).sum()))]

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["points"] = lambda polygon: " ".join(f"{x:.1f}" for x in polygon.flat)
    page = environment.get_template("report.html").render(
        signature=SIGNATURE,
        protocol=protocol,
        rule=comparison.protocol.summary,
        threshold=threshold,
        score=score,
        notes=[*describe_recall(score), *notes],
        colours=COLOURS,
        figures=[(verdict, _backdrop(verdict)) for verdict in worst],
        rows=ranked[len(worst) : len(worst) + MAX_ROWS],
    )
    with replacing(path) as stream:
        stream.write(page.encode(errors="replace"))


def _errors(verdict: ImageVerdict) -> int:
    return verdict.count("miss") + verdict.count("false alarm")


def _backdrop(verdict: ImageVerdict) -> dict[str, Any]:
    """The size to draw in, and either the picture as base64 JPEG or why there is none."""
    label, problem = verdict.label, "The image is not found."
    if label.path is not None:
        try:
            size = image_size(label.path, label.orientation)
            scale = min(1, PICTURE_SIDE / max(size))
            width, height = (max(1, round(side * scale)) for side in size)
            jpeg = io.BytesIO()
            Image.fromarray(load_image(label.path, label.orientation, (width, height))).save(
                jpeg, "JPEG", quality=70
            )
            return {"size": size, "jpeg": base64.b64encode(jpeg.getvalue()).decode()}
        except InputError as error:
            problem = str(error)
    points = [record.polygons.reshape(-1, 2) for record in (label, verdict.result)]
    reach = np.concatenate([[[16, 9]], *points]).max(axis=0) * 1.02
    return {"size": label.size or reach.round().tolist(), "jpeg": None, "problem": problem}
