"""Moving a record's labels onto a view of its image, under MMDetection's keys."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from mmdet.structures.bbox import HorizontalBoxes
from mmdet.structures.mask import PolygonMasks
from numpy.typing import NDArray

from mmtocnn.datasets.text_dataset import TEXT_CLASS
from mmtocnn.formats.record import Record
from mmtocnn.geometry.components import groups_of
from mmtocnn.geometry.lines import links
from mmtocnn.geometry.outlines import outline_of_polygon
from mmtocnn.geometry.rectangles import BOX_CORNERS

_STRAIGHT = 0.85  # A shape that fills this much of its convex hull is taken as that hull.
_NARROWEST = 0.7  # Of a character's box, beside its height.
_WIDEST_SPACE = 1.1  # In text heights. Columns of print lie further apart.
_BENT = np.radians(12)  # Between the words of a line.


class _Group(NamedTuple):
    """Labels in a view: Shapely's shapes, classes, don't-care flags, and (N, 2) text directions."""

    shapes: NDArray
    labels: NDArray
    dont_care: NDArray
    directions: NDArray


def place(
    results: dict, image: NDArray, affine: NDArray, min_visible: float, with_polygons: bool
) -> None:
    """Fill in the image and its labels. ``affine`` (2, 3) takes the record's onto ``image``.

    The first edge of each outline runs in its text's direction.
    """
    record: Record = results["record"]
    classes, level = results["classes"], results.get("level")
    height, width = image.shape[:2]
    linear, shift = affine[:, :2].T, affine[:, 2]

    polygons = (_widened(record) if level else record.polygons) @ linear + shift
    lines = _line_indices(record, bool(results.get("link_words"))) if level == "word" else None
    near = ((polygons.max(axis=1) > 0) & (polygons.min(axis=1) < (width, height))).all(axis=1)
    if lines is not None:
        near = np.isin(lines, lines[near])
    text = _Group(
        _shapes(polygons[near]),
        np.full(near.sum(), classes.get(level, TEXT_CLASS)),
        record.dont_care[near],
        _directions(record)[near] @ linear,
    )
    groups = [text]
    if level:
        results["labelled_classes"] = [classes[level]]
    if lines is not None:
        groups.append(_lines(text, lines[near], classes["line"]))
        results["labelled_classes"].append(classes["line"])
    if record.objects and len(classes) > (2 if level else 1):
        shapes = _shapes(record.objects.boxes[:, BOX_CORNERS] @ linear + shift)
        labels = np.array([classes[name] for name in record.objects.classes], dtype=int)
        across = np.tile(linear[0], (len(labels), 1))
        groups.append(_Group(shapes, labels, record.objects.crowd, across))
    shapes, labels, dont_care, directions = map(np.concatenate, zip(*groups, strict=True))
    visible = shapely.clip_by_rect(shapes, 0, 0, width, height)
    area = shapely.area(visible)
    mostly_hidden = area < min_visible * shapely.area(shapes)
    kept = area > 0
    results.update(
        img=cv2.cvtColor(image, cv2.COLOR_RGB2BGR),
        img_shape=(height, width),
        ori_shape=record.size and record.size[::-1],
        gt_bboxes=HorizontalBoxes(shapely.bounds(visible[kept]).astype(np.float32)),
        gt_bboxes_labels=labels[kept].astype(np.int64),
        gt_ignore_flags=(dont_care | mostly_hidden)[kept],
    )
    if with_polygons:
        outlines = _outlines(shapes[kept], directions[kept])
        results["gt_masks"] = PolygonMasks([[o.ravel()] for o in outlines], height, width)


def _widened(record: Record) -> NDArray[np.float64]:
    """The polygons, with lone narrow characters widened. The kernel of a 1 would be a hairline."""
    polygons = record.polygons
    tops, downs = polygons[:, 1] - polygons[:, 0], polygons[:, 3] - polygons[:, 0]
    widths, heights = np.linalg.norm([tops, downs], axis=2).clip(1e-9)
    lone = np.array([len(text) == 1 for text in record.texts], dtype=bool)
    is_quad = (polygons[:, 3] == polygons[:, -1]).all(axis=1)
    growth = (_NARROWEST * heights / widths - 1).clip(min=0) / 2 * (lone & is_quad)
    signs = np.where(np.isin(np.arange(polygons.shape[1]), (1, 2)), 1, -1)
    return polygons + signs[:, None] * (tops * growth[:, None])[:, None]


def _shapes(polygons: NDArray) -> NDArray:
    """Each of (N, K, 2) polygons as its convex hull, or as it is if it is curved."""
    hulls = shapely.convex_hull(shapely.linestrings(polygons))
    if polygons.shape[1] == 4:
        return hulls
    shapes = shapely.polygons(polygons)
    curved = shapely.area(shapes) < _STRAIGHT * shapely.area(hulls)
    return np.where(curved & shapely.is_valid(shapes), shapes, hulls)


def _directions(record: Record) -> NDArray[np.float64]:
    """(N, 2) unit vectors along each text's top, from its left.

    Generated labels begin at the text's top left. People begin anywhere, but photograph upright.
    """
    tops = np.tile([1.0, 0.0], (len(record.polygons), 1))
    if any(record.attributes.get("line", ())):
        tops = record.polygons[:, 1] - record.polygons[:, 0]
    return tops / np.linalg.norm(tops, axis=1, keepdims=True).clip(1e-9)


@lru_cache(maxsize=100_000)
def _line_indices(record: Record, link_words: bool) -> NDArray[np.intp] | None:
    """(N,) each word's line, as its attribute names it or else by its neighbours; or None."""
    if any(named := record.attributes.get("line", ())):
        names = [name or f"alone {n}" for n, name in enumerate(named)]
        return np.unique(names, return_inverse=True)[1]
    if not link_words:
        return None
    outlines = [outline_of_polygon(polygon) for polygon in record.polygons]
    return (
        groups_of(links(np.array(outlines), _WIDEST_SPACE), len(outlines))
        if outlines
        else np.zeros(0, int)
    )


def _lines(words: _Group, indices: NDArray, label: int) -> _Group:
    """The lines that words make. One is don't-care if all its words are."""
    _, firsts, indices = np.unique(indices, return_index=True, return_inverse=True)
    if not len(indices):
        return words
    order = np.argsort(indices, kind="stable")
    members = shapely.geometrycollections(words.shapes[order], indices=indices[order])
    shapes = shapely.convex_hull(members)
    filled = np.bincount(indices, shapely.area(words.shapes)) / shapely.area(shapes).clip(1e-9)
    # A line of small and tall letters leaves part of its hull empty too, but is not bent.
    for index in np.flatnonzero(filled < _STRAIGHT):
        own = words.shapes[indices == index]
        if len(own) == 1:
            shapes[index] = own[0]
        elif filled[index] < 0.7 and _is_bent(own):
            reach = 3 * np.median(shapely.area(own) / shapely.length(own).clip(1e-9))
            closed = members[index].buffer(reach, 2).buffer(-reach, 2)
            if closed.geom_type == "Polygon" and not closed.is_empty:
                shapes[index] = closed
    dont_care = np.bincount(indices, ~words.dont_care) == 0
    return _Group(shapes, np.full(len(shapes), label), dont_care, words.directions[firsts])


def _is_bent(words: NDArray) -> bool:
    """Whether the words' smallest rectangles lie at different angles."""
    angles = np.radians([cv2.minAreaRect(shapely.get_coordinates(w).astype("f"))[2] for w in words])
    return bool(abs(np.angle(np.exp(4j * (angles - angles[0])))).max() > 4 * _BENT)


def _outlines(shapes: NDArray, directions: NDArray) -> list[NDArray]:
    """Each polygon's (M, 2) corners, from the edge that goes furthest in its (N, 2) direction."""
    if not len(shapes):
        return []
    points, owners = shapely.get_coordinates(shapely.get_exterior_ring(shapes), return_index=True)
    is_edge = owners[:-1] == owners[1:]  # A ring ends by repeating its first corner.
    edges, points, owners = (
        np.diff(points, axis=0)[is_edge],
        points[:-1][is_edge],
        owners[1:][is_edge],
    )
    counts = np.bincount(owners)
    starts = counts.cumsum() - counts
    best = np.lexsort((-(edges * directions[owners]).sum(axis=1), owners))[starts]
    steps = np.arange(len(owners)) + (best - 2 * starts)[owners]
    return np.split(points[starts[owners] + steps % counts[owners]], starts[1:])
