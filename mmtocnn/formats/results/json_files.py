"""Results as JSON: our own line per image, and COCO-Text's list of boxes."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from mmtocnn.errors import InputError
from mmtocnn.formats import corners
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.results.result import Result
from mmtocnn.images import Orientation

_LINE = 'A line is {"name": "img_1", "polygons": [[[x, y], ...], ...], "scores": [...]}.'
_ENTRY = 'COCO-Text results are [{"image_id": 1, "bbox": [x, y, width, height], "score": 1}, ...].'


def coco_id(name: str) -> int | None:
    """The number that ends an image's name, which for COCO's images is their id."""
    found = re.search(r"[0-9]{1,18}$", name)
    return int(found[0]) if found else None


def encode_lines(results: Sequence[Result]) -> bytes:
    """One JSON object per image and line."""
    entries = (
        {
            "name": result.name,
            "path": None if result.path is None else str(result.path),
            "orientation": result.orientation,
            "polygons": result.polygons.tolist(),
            "scores": None if np.isnan(result.scores).any() else result.scores.tolist(),
        }
        for result in results
    )
    return "".join(json.dumps(entry) + "\n" for entry in entries).encode()


def encode_coco(results: Sequence[Result]) -> bytes:
    """One entry per detection, with the upright box around it."""
    entries, seen = [], set()
    for result in results:
        image_id = coco_id(result.name)
        if image_id is None or image_id in seen:
            raise InputError(
                f"{result.name}: COCO-Text's format needs each image's name to end in a number "
                "of its own. Write the results as .jsonl or .zip."
            )
        seen.add(image_id)
        scores = np.nan_to_num(result.scores, nan=1).tolist()
        for (x1, y1, x2, y2), score in zip(result.boxes.tolist(), scores, strict=True):
            box = [x1, y1, x2 - x1, y2 - y1]
            entries.append({"image_id": image_id, "bbox": box, "score": score, "utf8_string": ""})
    return json.dumps(entries).encode() + b"\n"


def read_lines(file: LabelFile, faults: Faults) -> list[Result]:
    """Read ``encode_lines``'s format."""
    results = []
    for place, line in file.lines():
        with faults.at(file, place, _LINE):
            try:
                entry = json.loads(line)
            except (json.JSONDecodeError, RecursionError):
                raise ValueError("not valid JSON") from None
            results.append(_result(entry, file, place))
    return results


def read_coco(file: LabelFile, faults: Faults) -> list[Result]:
    """Read a list of boxes onto results named by ``image_id``."""
    entries = file.json()
    if not isinstance(entries, list):
        raise InputError(f"{file}: not a list of detections. {_ENTRY}")
    found: dict[str, list] = {}
    for number, entry in enumerate(entries, 1):
        with faults.at(file, f"entry {number}", _ENTRY):
            name = str(entry["image_id"]).removesuffix(".0")  # as a table of floats leaves it
            score = corners.numbers([entry["score"]])[0] if "score" in entry else None
            found.setdefault(name, []).append((corners.from_xywh(entry["bbox"]), score))
    return [Result.from_corners(name, str(file), boxes) for name, boxes in found.items()]


def _result(entry: dict[str, Any], file: LabelFile, place: str) -> Result:
    name, polygons = str(entry["name"]), entry["polygons"]
    scores = None if entry.get("scores") is None else corners.numbers(entry["scores"])
    if scores is not None and len(scores) != len(polygons):
        raise ValueError(f"{len(polygons)} polygons, but {len(scores)} scores")
    orientation = entry.get("orientation")
    if orientation not in (None, *get_args(Orientation)):
        raise ValueError(f"expected stored or displayed for orientation, found {orientation!r}")
    detections = []
    for index, points in enumerate(polygons):
        if len(points) < 3 or any(len(point) != 2 for point in points):
            raise ValueError(f"polygon {index + 1} is not three or more points [x, y]")
        outline = corners.numbers(value for point in points for value in point)
        detections.append((outline, scores[index] if scores else None))
    result = Result.from_corners(name, f"{file}, {place}", detections)
    if not entry.get("path"):
        return result
    return replace(result, path=Path(entry["path"]), orientation=orientation)
