"""Generated words, and the record that they make."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mmtocnn.formats.record import Objects, Record

MARGIN = 0.07  # Around a word's ink, in ems, as people draw boxes.


@dataclass
class Word:
    """A word, (K, 2) points clockwise from its own top left, and a key that its line shares."""

    text: str
    points: NDArray[np.float64]
    line: Hashable
    dont_care: bool = False


type Outlined = tuple[str, NDArray[np.float64]]
"""An object's class, and the (K, 2) points around it."""


def transformed(points: ArrayLike, matrix: ArrayLike) -> NDArray[np.float64]:
    """(K, 2) points under a 3 x 3 homography."""
    homography = np.asarray(matrix, float)
    moved = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    return moved[:, :2] / moved[:, 2:]


def record_of(
    name: str, words: Sequence[Word], size: int, objects: Sequence[Outlined] = ()
) -> Record:
    """The words in a square picture. One that its edge cuts by over a quarter is don't-care."""
    corners = max((len(word.points) for word in words), default=4)
    padded = [w.points[np.arange(corners).clip(max=len(w.points) - 1)] for w in words]
    polygons = np.array(padded).reshape(-1, corners, 2).round(1)
    inside, whole = (np.ptp(p, axis=1).prod(axis=1) for p in (polygons.clip(0, size), polygons))
    lines: dict[Hashable, int] = {}
    boxes = np.array([[*p.min(axis=0), *p.max(axis=0)] for _, p in objects]).reshape(-1, 4)
    found = Objects(
        boxes.clip(0, size).round(), [n for n, _ in objects], np.zeros(len(boxes), bool)
    )
    record = Record(
        name=name,
        polygons=polygons,
        dont_care=np.array([word.dont_care for word in words], bool) | (inside < 0.75 * whole),
        texts=[word.text for word in words],
        size=(size, size),
        objects=found.only(found.has_area) if objects else None,
        attributes={"line": [str(lines.setdefault(word.line, len(lines))) for word in words]},
    )
    return record.only(inside > 0.05 * whole)
