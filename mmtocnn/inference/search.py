"""Looking at a picture as a whole first, and again only if its text is very small or large."""

from math import sqrt

import numpy as np
import shapely

from mmtocnn.images import Picture
from mmtocnn.inference.kernels import LEVELS, decode, heights, long_sides
from mmtocnn.inference.pieces import joined
from mmtocnn.inference.tiles import CELL, Network, run_tiled
from mmtocnn.structures import FoundText

FIRST_PIXELS = {"word": 1280 * 720, "line": 640 * 480}
"""The area of the first look. The gaps between words need more pixels than lines do."""

MOST_PIXELS = 16_000_000
_FIRST_ENLARGED, _MOST_ENLARGED = 1.5, 2.0
_LEAST_SHORT_SIDE = 320  # Or a very long screenshot would be too narrow to show any print.
_ZOOM, _LEAST_ZOOM = 2.5, 1.25
_WIDEST_SPACE = 1.0  # In thicknesses, within a line. Columns of print are further apart.
# How much fine print calls for a closer look: beside other text, and where there is none.
_FINE_PRINT_CELLS, _LONE_PRINT_CELLS = 150, 10
# Thinner text is found, but its words or lines run together. Its amount is length over thickness.
_THIN = {"word": 13, "line": 8}
_MUCH_THIN_TEXT, _LIKELY_SCORE = 60, 0.7
# What a coarse look has found with this score and thickness stands against a closer one.
_SURE_SCORE, _SURE_THICKNESS = 0.8, 16
_HUGE = 96  # A thicker word falls apart, and is seen better from further away.


def search(network: Network, picture: Picture, level: str, side: int | None = None) -> FoundText:
    """The picture's words or lines, in its own pixels.

    Args:
        side: look once, with the long side at this many pixels.
    """
    width, height = picture.size
    largest = sqrt(MOST_PIXELS / (width * height))
    if side:
        scale = largest = min(side / max(width, height), largest)
    else:
        fitted = sqrt(FIRST_PIXELS[level] / (width * height))
        scale = max(fitted, min(1, _LEAST_SHORT_SIDE / min(width, height)))
        scale = min(scale, _FIRST_ENLARGED, largest)
    sure = None
    while True:
        seen, found, fine_print = _look(network, picture, scale, level)
        if level == "word" and sure is None and not side and any(heights(seen) >= _HUGE):
            far, whole, _ = _look(network, picture, scale / _ZOOM, level)
            sure = whole[(far.scores >= _SURE_SCORE) & (heights(far) * _ZOOM >= _HUGE)]
        closer = min(_closer_scale(scale, seen, fine_print, level), largest)
        if closer < _LEAST_ZOOM * scale:
            found = _added(sure, found)
            return FoundText(found.polygons.clip(0, picture.size), found.scores)
        stands = (seen.scores >= _SURE_SCORE) & (heights(seen) >= _SURE_THICKNESS)
        sure, scale = _added(sure, found[stands]), closer


def _look(
    network: Network, picture: Picture, scale: float, level: str
) -> tuple[FoundText, FoundText, int]:
    """One level's text in the look's pixels and in the picture's, and the cells of fine print."""
    width, height = (max(1, round(side * scale)) for side in picture.size)
    image, number = picture.resized((width, height)), LEVELS.index(level)
    planes = [2 * number, 2 * number + 1, 2 * len(LEVELS)]
    logits, thickness, fine_print = run_tiled(network, image, planes)
    seen = decode(logits, thickness, CELL)
    seen = joined(seen, _WIDEST_SPACE) if level == "line" else seen
    found = seen.scaled(np.divide(picture.size, (width, height)))
    return seen, found, int(np.count_nonzero(fine_print > 0))


def _closer_scale(scale: float, seen: FoundText, fine_print: int, level: str) -> float:
    """The scale that this look's fine print, or its mass of thin text, calls for."""
    wanted, thickness = scale, heights(seen)
    if fine_print >= (_FINE_PRINT_CELLS if any(seen.scores >= _SURE_SCORE) else _LONE_PRINT_CELLS):
        wanted = min(scale * _ZOOM, 1)
    thin = (thickness < _THIN[level]) & (seen.scores >= _LIKELY_SCORE)
    if (abs(long_sides(seen)[thin]) / thickness[thin]).sum() >= _MUCH_THIN_TEXT:
        zoom = 1.4 * _THIN[level] / float(np.median(thickness[thin]))
        wanted = max(wanted, min(scale * zoom, _MOST_ENLARGED))
    return wanted


def _added(old: FoundText | None, new: FoundText) -> FoundText:
    """Both without doubles: new ones that lie on an old one go, and then old ones on the rest."""
    if old is None:
        return new
    new = _outside(new, old)
    return FoundText.concatenate([_outside(old, new), new])


def _outside(these: FoundText, others: FoundText) -> FoundText:
    """Those that no one of the others covers by more than half."""
    shapes, covers = shapely.polygons(these.polygons), shapely.polygons(others.polygons)
    ours, theirs = shapely.STRtree(covers).query(shapes)
    shared = shapely.area(shapely.intersection(shapes[ours], covers[theirs]))
    covered = ours[shared > shapely.area(shapes[ours]) / 2]
    return these[~np.isin(np.arange(len(shapes)), covered)]
