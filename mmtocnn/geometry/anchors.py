"""How well a grid of anchors fits some boxes, and scales and ratios that fit them better."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_MOST_BOXES = 20_000  # A sample of this many settles the fit.
_STEPS = (0.4, 0.2, 0.1, 0.05, 0.02)


@dataclass(frozen=True)
class Anchors:
    """Every scale at every ratio, as MMDetection's ``AnchorGenerator`` makes them.

    Attributes:
        sides: the base size times each scale: the root of an anchor's area, in pixels.
        ratios: height over width.
    """

    sides: NDArray[np.float64]
    ratios: NDArray[np.float64]

    def best_iou(self, boxes: NDArray[np.float64], stride: int) -> NDArray[np.float64]:
        """(N,) each x1, y1, x2, y2 box's highest IoU with an anchor centred on the grid."""
        sizes, centres = boxes[:, 2:] - boxes[:, :2], (boxes[:, 2:] + boxes[:, :2]) / 2
        away, best = abs(centres - (centres / stride).round() * stride), np.zeros(len(boxes))
        for side in self.sides:
            for root in np.sqrt(self.ratios):
                shape = side * np.array([1 / root, root])
                lengths = np.minimum((sizes + shape) / 2 - away, np.minimum(sizes, shape))
                shared = lengths[:, 0].clip(min=0) * lengths[:, 1].clip(min=0)
                best = np.maximum(best, shared / (sizes[:, 0] * sizes[:, 1] + side**2 - shared))
        return best


def fit_anchors(boxes: NDArray[np.float64], scales: int, ratios: int, stride: int) -> Anchors:
    """Cluster (N, 4) boxes by IoU around a product of that many scales and ratios.

    The centres begin at even quantiles. Each then moves for as long as the fit improves.
    """
    boxes = np.random.default_rng(0).permutation(boxes)[:_MOST_BOXES]
    width, height = np.log(boxes[:, 2:] - boxes[:, :2]).T
    groups = ((width + height) / 2, scales), (height - width, ratios)
    logs = np.concatenate([np.quantile(v, (np.arange(n) + 0.5) / n) for v, n in groups])

    def anchors(logs: NDArray[np.float64]) -> Anchors:
        return Anchors(np.sort(np.exp(logs[:scales])), np.sort(np.exp(logs[scales:])))

    def fit_of(logs: NDArray[np.float64]) -> float:
        # The mean IoU alone gives up rare boxes for common ones, so a smooth recall at 0.5 counts.
        iou = anchors(logs).best_iou(boxes, stride)
        return float(np.mean(iou + np.tanh((iou - 0.5) / 0.1) / 2))

    best = fit_of(logs)
    for step in _STEPS:
        before = -np.inf
        while best > before + 1e-5:
            before = best
            for move in np.concatenate([np.eye(len(logs)), -np.eye(len(logs))]) * step:
                if (fit := fit_of(logs + move)) > best:
                    best, logs = fit, logs + move
    return anchors(logs)
