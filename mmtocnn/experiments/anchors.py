"""Anchors for a labelled set, as a fragment of a config."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mmtocnn.formats import Record
from mmtocnn.geometry.anchors import Anchors
from mmtocnn.images import image_size

PAPER_SCALES, PAPER_RATIOS = np.array([8.0, 16, 32]), np.array([1, 0.5, 2, 0.2, 5])
_LEVELS = (0.3, 0.5, 0.7)


def scaled_boxes(records: Sequence[Record], scale: Sequence[int]) -> NDArray[np.float64]:
    """(N, 4) the counted labels' upright boxes, with each image fitted to ``scale``."""
    boxes = [np.empty((0, 4))]
    for record in records:
        assert record.path is not None  # The records have been checked.
        size = image_size(record.path)
        factor = min(max(scale) / max(size), min(scale) / min(size))
        boxes.append(record.boxes[~record.dont_care] * factor)
    joined = np.concatenate(boxes)
    return joined[(joined[:, 2:] > joined[:, :2]).all(axis=1)]


def fragment(boxes: NDArray[np.float64], fitted: Anchors, base_size: int, stride: int) -> str:
    """Config lines for the fitted anchors, under a comment that compares them with the paper's."""
    scales, ratios = (
        [float(f"{value:.3g}") for value in values]
        for values in (fitted.sides / base_size, fitted.ratios)
    )
    lines = [
        f"# The share of {len(boxes):,} labels whose best anchor reaches an IoU of",
        f"# {'':11}" + "".join(f"{level:7}" for level in _LEVELS) + "  mean IoU",
    ]
    rows = ("the paper's", PAPER_SCALES, PAPER_RATIOS), ("fitted", np.array(scales), ratios)
    for name, own_scales, own_ratios in rows:
        iou = Anchors(own_scales * base_size, np.array(own_ratios)).best_iou(boxes, stride)
        shares = "".join(f"{(iou >= level).mean():7.3f}" for level in _LEVELS)
        lines.append(f"# {name:11}{shares}{iou.mean():10.3f}")
    lines += [
        "model = dict(",
        "    rpn_head=dict(",
        "        anchor_generator=dict(",
        f"            base_sizes=[{base_size}], scales={scales}, ratios={ratios}",
        "        )",
        "    )",
        ")",
    ]
    return "\n".join(lines)
