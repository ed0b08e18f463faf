"""Results as JSON: our own line per image, and COCO-Text's list of boxes."""

import json
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.formats import corners
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.results.result import Result
from mmtocnn.geometry.outlines import SIDE_POINTS
from mmtocnn.images import Orientation

_LINE = 'A line is {"name": "img_1", "polygons": [[[x, y], ...], ...], "scores": [...]}.'
_PER_POLYGON = ("scores", "outlines", "lines", "carriers", "texts")
_ENTRY = 'COCO-Text results are [{"image_id": 1, "bbox": [x, y, width, height], "score": 1}, ...].'


def coco_id(name: str) -> int | None:
    """The number that ends an image's name, which for COCO's images is their id."""
    found = re.search(r"[0-9]{1,18}$", name)
    return int(found[0]) if found else None


def encode_lines(results: Sequence[Result], **more: Any) -> bytes:
    """One JSON object per image and line, with any ``more`` keys that are not None."""
    lines = []
    for result in results:
        entry: dict[str, Any] = {
            "name": result.name,
            "path": None if result.path is None else str(result.path),
            "orientation": result.orientation,
            "polygons": result.polygons.tolist(),
            "scores": None if np.isnan(result.scores).any() else result.scores.tolist(),
        }
        if result.outlines.shape != result.polygons.shape and result.curved.any():
            entry["outlines"] = result.outlines.tolist()
        entry["lines"] = result.lines.tolist()
        optional = dict(texts=result.texts, carriers=result.carriers, page=result.page, **more)
        entry.update((key, value) for key, value in optional.items() if value is not None)
        lines.append(json.dumps(entry) + "\n")
    return "".join(lines).encode()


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
    name, polygons = str(entry["name"]), _polygons(entry["polygons"])
    stated = {key: entry[key] for key in _PER_POLYGON if entry.get(key) is not None}
    for key, values in stated.items():
        if len(values) != len(polygons):
            raise ValueError(f"{len(polygons)} polygons, but {len(values)} {key}")
    orientation = entry.get("orientation")
    if orientation not in (None, *get_args(Orientation)):
        raise ValueError(f"expected stored or displayed for orientation, found {orientation!r}")
    scores = corners.numbers(stated["scores"]) if "scores" in stated else [np.nan] * len(polygons)
    outlines = _polygons(stated["outlines"]) if "outlines" in stated else polygons
    if not len(polygons) or (polygons.shape[1], outlines.shape[1]) != (4, 2 * SIDE_POINTS):
        polygons = outlines  # another detector's, in a shape of its own
    path = Path(entry["path"]) if entry.get("path") else None
    return Result(
        polygons,
        np.array(scores, dtype=np.float64),
        outlines,
        np.array(stated.get("lines", range(len(polygons))), dtype=np.intp),
        stated.get("carriers"),
        stated.get("texts"),
        entry.get("page"),
        name=name,
        path=path,
        orientation=orientation if path else None,
        place=f"{file}, {place}",
    )


def _polygons(listed: list[Any]) -> NDArray[np.float64]:
    for index, points in enumerate(listed):
        if len(points) < 3 or any(len(point) != 2 for point in points):
            raise ValueError(f"polygon {index + 1} is not three or more points [x, y]")
    return corners.stacked([corners.numbers(chain.from_iterable(points)) for points in listed])
