"""Multi-scale inference, by one rule: run each text at a scale that suits its predicted height.

The first forward pass is small, and takes the whole picture. Regions whose text comes out too low
are run again, enlarged. If text comes out too high, the whole picture is run again, reduced.
"""

from dataclasses import dataclass, replace
from functools import partial
from math import prod, sqrt

import numpy as np
import shapely
from numpy.typing import NDArray

from mmtocnn.formats.classes import CARRIERS
from mmtocnn.geometry.components import regions_of
from mmtocnn.geometry.outlines import extents_of
from mmtocnn.images import Picture
from mmtocnn.inference.deskew import deskewed
from mmtocnn.inference.kernels import LEVELS, decode
from mmtocnn.inference.lines import assemble
from mmtocnn.inference.regions import cost_of, regions_around
from mmtocnn.inference.scene import Networks, Scene
from mmtocnn.inference.tiles import CELL
from mmtocnn.structures import FoundText

FIRST_PIXELS = 640 * 448
MOST_PIXELS = 16_000_000
_FIRST_ENLARGED, _MOST_ENLARGED = 1.5, 2.0
_LEAST_SHORT_SIDE = 320  # Or a very long screenshot would be too narrow to show any print.

# Text heights, in a pass's pixels. The gaps between words need more pixels than lines do.
_LOWEST = {"word": 13.0, "line": 12.0}
_WANTED = {"word": 18.0, "line": 16.0}
_GENEROUS = 1.33  # A photograph's few words gain from that much more, and cost little.
_HIGHEST = 72.0
_SMALL_TEXT = 5.5  # What the map of small text stands for.
_SMALL_TEXT_LOGIT, _SMALL_TEXT_CELLS = -1.0, 12
_LEAST_ZOOM, _REDUCTION, _LEAST_SIDE = 1.25, 3.0, 160
_LIKELY_SCORE, _SURE_SCORE = 0.55, 0.75
_WORTH_A_PASS, _LIKELY_CARRIER = ("plate", "sign", "screen"), 0.55
_TEXT_SHARE = 0.3  # Of a carrier's height, where its text is not seen.


def find_text(
    networks: Networks, picture: Picture, level: str, side: int | None = None
) -> FoundText:
    """The picture's words or lines, in its own pixels.

    Args:
        side: run once, with the long side at this many pixels.
    """
    find = partial(_at_every_scale, networks, level=level, side=side)
    return find(picture) if side else deskewed(find, picture)


def _at_every_scale(
    networks: Networks, picture: Picture, level: str, side: int | None
) -> FoundText:
    scene, whole = Scene(networks, picture), np.array([0, 0, *picture.size])
    largest = min(sqrt(MOST_PIXELS / prod(picture.size)), np.inf if side else _MOST_ENLARGED)
    if side:
        scale = min(side / max(picture.size), largest)
        found = _Pass.run(scene, whole, scale).found
    else:
        fitted = sqrt(FIRST_PIXELS / prod(picture.size))
        scale = max(fitted, min(1, _LEAST_SHORT_SIDE / min(picture.size)))
        first = _Pass.run(scene, whole, min(scale, _FIRST_ENLARGED, largest))
        large = _large_text(first)
        if first.scale * _LEAST_ZOOM < 1 and not any(map(_is_any_sure, (first.found[1], large[1]))):
            # Very small print can pass for rules or texture, and leave no height to go by.
            first = _Pass.run(scene, whole, min(2 * first.scale, 1, largest))
        found = _merged(large, _with_small_text(first, level, largest, is_first=True))
    text = assemble(*found)[LEVELS.index(level)].clipped(picture.size)
    if (chances := scene.carrier_chances(text)) is None:
        return text
    return replace(text, carriers=[CARRIERS[n] for n in chances.argmax(axis=1)])


@dataclass(frozen=True)
class _Pass:
    """A forward pass over a region of a picture.

    Attributes:
        region: x1, y1, x2, y2 in the picture's pixels, as are the shapes.
        found: the words, and the pieces of lines.
        small_text: (N, 4) boxes around text that is too small to outline.
    """

    scene: Scene
    region: NDArray
    scale: float
    found: list[FoundText]
    small_text: NDArray

    @classmethod
    def run(cls, scene: Scene, region: NDArray, scale: float) -> "_Pass":
        extent = region[2:] - region[:2]
        width, height = np.maximum(1, extent * scale).round().astype(int).tolist()
        *levels, (small_text, directions) = scene.run(region, (width, height))
        factors = extent / (width, height)
        found = [decode(k, h, directions, CELL).scaled(factors, region[:2]) for k, h in levels]
        cells, counts = regions_of(small_text[::2, ::2] > _SMALL_TEXT_LOGIT)
        points = np.column_stack(np.divmod(cells, (small_text.shape[1] + 1) // 2)[::-1]) * 2 * CELL
        starts = counts.cumsum() - counts
        corners = [end.reduceat(points, starts) for end in (np.minimum, np.maximum)]
        boxes = (np.stack(corners, axis=1) + CELL) * factors + region[:2]
        boxes = boxes.reshape(-1, 4)[counts * 4 >= _SMALL_TEXT_CELLS]
        return cls(scene, region, scale, found, boxes)

    def heights(self, found: FoundText) -> NDArray[np.float64]:
        """(N,) in this pass's pixels."""
        return np.minimum(*extents_of(found.outlines)) * self.scale


def _with_small_text(coarse: _Pass, level: str, largest: float, is_first: bool) -> list[FoundText]:
    """A pass's words and pieces, with those of enlarged passes where its text is too low."""
    pieces = coarse.found[1][coarse.found[1].scores >= _LIKELY_SCORE]
    words = coarse.found[0][coarse.found[0].scores >= _LIKELY_SCORE]
    likely = FoundText.concatenate([pieces, _outside(words, pieces)])
    blank = _blank_carriers(coarse, likely) if is_first else FoundText()
    guessed = np.r_[
        np.full(len(coarse.small_text), _SMALL_TEXT), coarse.heights(blank) * _TEXT_SHARE
    ]
    heights = np.r_[coarse.heights(likely), guessed]
    boxes = np.concatenate([likely.boxes, coarse.small_text, blank.boxes])
    for factor in (_GENEROUS, 1) if level == "word" and is_first else (1,):
        scales = np.minimum(coarse.scale * factor * _WANTED[level] / heights, largest)
        # Text that is too small to outline at the picture's own size is too small to read.
        scales[len(likely) :] = scales[len(likely) :].clip(max=_FIRST_ENLARGED)
        low = (heights < factor * _LOWEST[level]) & (scales >= _LEAST_ZOOM * coarse.scale)
        regions = regions_around(boxes[low], scales[low], coarse.region, coarse.scale)
        if cost_of(regions) < 2 * FIRST_PIXELS:
            break
    if not regions:
        return coarse.found
    passes = [_Pass.run(coarse.scene, *region) for region in regions]
    finer = [_with_small_text(fine, level, largest, is_first=False) for fine in passes]
    results = []
    for index, found in enumerate(coarse.found):
        stands = (found.scores >= _SURE_SCORE) & (coarse.heights(found) >= _WANTED[level] * 1.5)
        whole, cut, redone = [], [], np.zeros(len(found), bool)
        for fine, own in zip(passes, finer, strict=True):
            inside = _within(own[index], fine, coarse.region)
            whole.append(own[index][inside])
            cut.append(own[index][~inside])
            redone |= _within(found, fine, coarse.region)
        result = found[stands]
        for more in FoundText.concatenate(whole), found[~stands & ~redone], *cut:
            result = _added(result, more)
        results.append(result)
    return results


def _blank_carriers(first: _Pass, text: FoundText) -> FoundText:
    """The plates, signs and screens on which the pass has found no text."""
    carriers = first.scene.objects(_WORTH_A_PASS)
    carriers = carriers[carriers.scores >= _LIKELY_CARRIER]
    middles = shapely.STRtree(shapely.points(text.polygons.mean(axis=1)))
    with_text = middles.query(shapely.box(*carriers.boxes.T))[0]
    return carriers[~np.isin(np.arange(len(carriers)), with_text)]


def _large_text(first: _Pass) -> list[FoundText]:
    """The words and pieces that are too high for a pass, which sees them in parts or not at all."""
    words = first.found[0]
    is_high = (first.heights(words) > _HIGHEST).any() or not _is_any_sure(words)
    if not is_high or max(first.scene.picture.size) * first.scale < _LEAST_SIDE:
        return [FoundText(), FoundText()]
    reduced = _Pass.run(first.scene, first.region, first.scale / _REDUCTION)
    high = [f[(f.scores >= _SURE_SCORE) & (first.heights(f) > _HIGHEST)] for f in reduced.found]
    return _merged(_large_text(reduced), high)


def _is_any_sure(found: FoundText) -> bool:
    return bool((found.scores >= _SURE_SCORE).any())


def _within(found: FoundText, fine: _Pass, outer: NDArray) -> NDArray[np.bool_]:
    """(N,) true for those that no edge of the pass's region cuts, unless it is ``outer``'s too."""
    inwards = np.array([1, 1, -1, -1])
    clearance = (found.boxes - fine.region) * inwards * fine.scale
    return np.asarray(((clearance > 2 * CELL) | (fine.region == outer)).all(axis=1))


def _merged(preferred: list[FoundText], others: list[FoundText]) -> list[FoundText]:
    return [_added(*pair) for pair in zip(preferred, others, strict=True)]


def _added(old: FoundText, new: FoundText) -> FoundText:
    """Both without doubles: new ones that lie on an old one go, and then old ones on the rest."""
    if not len(old) or not len(new):
        return old if len(old) else new
    new = _outside(new, old)
    return FoundText.concatenate([_outside(old, new), new])


def _outside(these: FoundText, others: FoundText) -> FoundText:
    """Those of whose centre line the others cover less than half."""
    half = these.outlines.shape[1] // 2
    samples = (these.outlines[:, 1 : half - 1 : 2] + these.outlines[:, -2:half:-2]) / 2
    tree = shapely.STRtree(shapely.polygons(others.outlines))
    covered = np.unique(tree.query(shapely.points(samples.reshape(-1, 2)), "intersects")[0])
    votes = np.bincount(covered // samples.shape[1], minlength=len(these))
    return these[votes < samples.shape[1] / 2]
