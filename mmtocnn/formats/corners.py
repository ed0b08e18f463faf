"""A label's numbers to the corners of a polygon, as a flat list x1, y1, x2, y2, ..."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

MAX_COORDINATE = 1e7
MAX_CORNERS = 2000

_CORNERS_KEPT = 64
_CORNERS_PER_IMAGE = 1 << 14


def numbers(values: Iterable[Any]) -> list[float]:
    """Values as floats; a ValueError names the first that is no usable number."""
    if isinstance(values, str):
        raise ValueError(f"expected a list of numbers, found {values[:40]!r}")
    result = []
    for value in values:
        try:
            number = float(value)
        except (TypeError, ValueError):
            raise ValueError(f"expected a number, found {str(value)[:40]!r}") from None
        if not -MAX_COORDINATE <= number <= MAX_COORDINATE:
            raise ValueError(f"expected a number within ±{MAX_COORDINATE:,.0f}, found {value}")
        result.append(number)
    return result


def from_box(values: Iterable[Any]) -> list[float]:
    """The corners of an upright box given by two opposite ones."""
    x1, y1, x2, y2 = _four(values)
    left, right, top, bottom = min(x1, x2), max(x1, x2), min(y1, y2), max(y1, y2)
    return [left, top, right, top, right, bottom, left, bottom]


def from_xywh(values: Iterable[Any]) -> list[float]:
    """The corners of an upright box given as x, y, width, height."""
    x, y, width, height = _four(values)
    if width < 0 or height < 0:
        raise ValueError(f"the box has a negative size, {width:g} x {height:g}")
    return [x, y, x + width, y, x + width, y + height, x, y + height]


def from_polygon(values: Iterable[Any]) -> list[float]:
    """The corners of a polygon given as one list."""
    flat = numbers(values)
    if len(flat) % 2 or not 6 <= len(flat) <= 2 * MAX_CORNERS:
        raise ValueError(f"expected x, y of 3 to {MAX_CORNERS} corners, found {len(flat)} numbers")
    return flat


def from_points(points: Sequence[Sequence[Any]]) -> list[float]:
    """The corners of a polygon given as pairs."""
    if any(len(point) != 2 for point in points):
        raise ValueError("expected points of the form [x, y]")
    return from_polygon([value for point in points for value in point])


def rotated(box: list[float], radians: float) -> list[float]:
    """The corners of a box turned about its centre, clockwise on the screen."""
    x0, y0 = (box[0] + box[4]) / 2, (box[1] + box[5]) / 2
    cos, sin = math.cos(radians), math.sin(radians)
    turned = []
    for x, y in zip(box[::2], box[1::2], strict=True):
        turned += [x0 + (x - x0) * cos - (y - y0) * sin, y0 + (x - x0) * sin + (y - y0) * cos]
    return turned


def extent(flat: list[float]) -> list[float]:
    """x1, y1, x2, y2 of the upright box around some corners."""
    xs, ys = flat[::2], flat[1::2]
    return [min(xs), min(ys), max(xs), max(ys)]


def stacked(polygons: Sequence[list[float]]) -> NDArray[np.float64]:
    """(N, K, 2) with K >= 4, where a shorter polygon repeats its last corner.

    A very long polygon among very many short ones is simplified, rather than they padded to it.
    """
    count = max(1, len(polygons))
    most = max(_CORNERS_KEPT, _CORNERS_PER_IMAGE // count, 2 * sum(map(len, polygons)) // count)
    polygons = [flat if len(flat) <= 2 * most else _simplified(flat, most) for flat in polygons]
    length = max([8, *map(len, polygons)])
    padded = [flat + flat[-2:] * ((length - len(flat)) // 2) for flat in polygons]
    return np.array(padded, dtype=np.float64).reshape(-1, length // 2, 2)


def unpadded(polygon: NDArray[np.float64]) -> list[list[float]]:
    """One polygon of ``stacked``, as x, y pairs without the repeats beyond the fourth."""
    points: list[list[float]] = polygon.tolist()
    while len(points) > 4 and points[-1] == points[-2]:
        points.pop()
    return points


def _simplified(flat: list[float], most: int) -> list[float]:
    line, tolerance = shapely.LineString(np.reshape(flat, (-1, 2))), 0.01
    while len(short := line.simplify(tolerance, preserve_topology=False).coords) > most:
        tolerance *= 1.5
    return [value for point in short for value in point]


def _four(values: Iterable[Any]) -> list[float]:
    result = numbers(values)
    if len(result) != 4:
        raise ValueError(f"expected 4 numbers for a box, found {len(result)}")
    return result
