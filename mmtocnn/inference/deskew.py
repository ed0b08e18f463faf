"""Levelling a page that lies at a slant. The network takes dense diagonal print for hatching."""

from collections.abc import Callable
from dataclasses import replace
from math import prod, sqrt

import numpy as np
from PIL import Image

from mmtocnn.geometry.outlines import as_complex, as_points, extents_of
from mmtocnn.images import MEAN_RGB, Picture
from mmtocnn.structures import FoundText

_LEAST_LINES, _AGREEMENT, _LEAST_TILT = 6, 0.8, np.radians(15)
_MOST_PIXELS = 8_000_000


def deskewed(find: Callable[[Picture], FoundText], picture: Picture) -> FoundText:
    """What ``find`` gives on the picture or, if that is more, on a copy whose lines are level."""
    found = find(picture)
    tilt = _tilt(found)
    if abs(tilt) < _LEAST_TILT:
        return found
    scale = min(1, sqrt(_MOST_PIXELS / prod(picture.size)))
    width, height = (max(1, round(side * scale)) for side in picture.size)
    level = Image.fromarray(picture.resized((width, height))).rotate(
        np.degrees(tilt), Image.Resampling.BICUBIC, expand=True, fillcolor=MEAN_RGB
    )
    again = find(Picture(level))
    middle, own_middle = complex(*level.size) / 2, complex(*picture.size) / 2
    polygons, outlines = (
        as_points((as_complex(points) - middle) * np.exp(1j * tilt) / scale + own_middle)
        for points in (again.polygons, again.outlines)
    )
    again = replace(again, polygons=polygons, outlines=outlines).clipped(picture.size)
    return max(found, again, key=lambda text: _lengths(text) @ (text.scores - 0.5))


def _lengths(found: FoundText) -> np.ndarray:
    return np.maximum(*extents_of(found.outlines))


def _tilt(found: FoundText) -> float:
    """Radians from the nearest axis, clockwise, if several lines agree on them; or else 0."""
    if len(np.unique(found.lines)) < _LEAST_LINES:
        return 0.0
    # Four times the angle is the same for rows and for columns.
    angles = np.angle(as_complex(found.polygons[:, 1] - found.polygons[:, 0]))
    consensus = np.average(np.exp(4j * angles), weights=_lengths(found) + 1e-9)
    return float(np.angle(consensus) / 4) if abs(consensus) > _AGREEMENT else 0.0
