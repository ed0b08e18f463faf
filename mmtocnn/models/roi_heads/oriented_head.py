"""Rotated output for the two-stage detector, with no compiled operator.

A rectangle with sides w and h, turned by R, is the matrix R diag(w, h) R^T. That has no angle to
wrap around and no first side, so it can be regressed as it is.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from mmdet.models.task_modules import SamplingResult
from mmdet.registry import MODELS
from mmengine.model import BaseModule
from mmengine.structures import InstanceData
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.datasets.kernel_targets import rectangles_of
from mmtocnn.geometry.intersection import shared_areas
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.geometry.shapes import gather_shapes
from mmtocnn.models.ops.precision import Float32Linear

_STDS = (0.1, 0.1, 0.2, 0.2, 0.2)


@MODELS.register_module()
class OrientedHead(BaseModule):
    """A RoI head's ``mask_head`` that gives each box the rotated rectangle of its text.

    It learns from ``gt_masks``, and adds ``polygons`` (N, 4, 2) to the results. Its
    ``test_cfg.rcnn.polygon_nms`` is the IoU above which one rectangle suppresses another.

    Args:
        in_channels: of the RoI features.
        roi_feat_size: their height and width.
        fc_out_channels: of the two hidden layers.
        loss_weight: of the smooth L1 loss.
    """

    def __init__(
        self,
        in_channels: int,
        roi_feat_size: int = 7,
        fc_out_channels: int = 512,
        loss_weight: float = 0.25,
    ) -> None:
        super().__init__()
        self.loss_weight = loss_weight
        self.hidden = nn.Sequential(
            nn.Flatten(),
            nn.Linear(in_channels * roi_feat_size**2, fc_out_channels),
            nn.ReLU(inplace=True),
            nn.Linear(fc_out_channels, fc_out_channels),
            nn.ReLU(inplace=True),
        )
        self.output = Float32Linear(fc_out_channels, len(_STDS))

    def forward(self, features: Tensor) -> Tensor:
        """(R, 5) offsets, as ``encode`` gives them."""
        return self.output(self.hidden(features))

    def loss_and_target(
        self,
        mask_preds: Tensor,
        sampling_results: Sequence[SamplingResult],
        batch_gt_instances: Sequence[InstanceData],
        rcnn_train_cfg: Any,
    ) -> dict:
        """The loss of the positive proposals."""
        targets = [
            encode(rectangles_of(labels)[s.pos_assigned_gt_inds.tolist()], _array(s.pos_priors))
            for s, labels in zip(sampling_results, batch_gt_instances, strict=True)
        ]
        wanted = mask_preds.new_tensor(np.concatenate(targets))
        loss = F.smooth_l1_loss(mask_preds, wanted, reduction="sum") / max(1, len(wanted))
        return dict(loss_mask=dict(loss_oriented=self.loss_weight * loss))

    def predict_by_feat(
        self,
        mask_preds: Sequence[Tensor],
        results_list: Sequence[InstanceData],
        batch_img_metas: Sequence[dict],
        rcnn_test_cfg: Any,
        rescale: bool = False,
    ) -> list[InstanceData]:
        """Each image's results with their polygons, less those that a better one covers."""
        results = []
        for offsets, found, meta in zip(mask_preds, results_list, batch_img_metas, strict=True):
            polygons = corners_of(decode(_array(offsets), _array(found.bboxes)))
            polygons /= meta["scale_factor"] if rescale else 1
            kept = _polygon_nms(polygons, _array(found.scores), rcnn_test_cfg.polygon_nms)
            found.polygons = found.bboxes.new_tensor(polygons)
            found.bboxes = torch.cat([found.polygons.amin(dim=1), found.polygons.amax(dim=1)], 1)
            results.append(found[torch.from_numpy(kept).to(found.scores.device)])
        return results


def encode(rectangles: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """(N, 5) from upright boxes to rectangles: the centre, the matrix's diagonal, its shear."""
    centres, sizes = _centres_and_sizes(boxes)
    (width, height), angle = rectangles[:, 2:4].clip(min=1).T, rectangles[:, 4]
    mean, half_gap = (width + height) / 2, (width - height) / 2
    diagonal = mean[:, None] + np.outer(half_gap * np.cos(2 * angle), [1, -1])
    shear = np.arctanh(half_gap * np.sin(2 * angle) / np.sqrt(diagonal.prod(axis=1)))
    offsets = (rectangles[:, :2] - centres) / sizes, np.log(diagonal / sizes), shear
    return np.column_stack(offsets) / _STDS


def decode(offsets: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The (N, 5) rectangles that ``encode`` would give these offsets for."""
    centres, sizes = _centres_and_sizes(boxes)
    offsets = (offsets * _STDS).clip(-4, 4)
    across, down = (sizes * np.exp(offsets[:, 2:4])).T
    gap = (across - down) / 2 + 1j * np.tanh(offsets[:, 4]) * np.sqrt(across * down)
    sides = (across + down)[:, None] / 2 + np.outer(abs(gap), [1, -1])
    return np.column_stack([centres + offsets[:, :2] * sizes, sides, np.angle(gap) / 2])


def _centres_and_sizes(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]).clip(min=1)


def _array(values: Tensor) -> np.ndarray:
    return values.detach().cpu().double().numpy()


def _polygon_nms(polygons: np.ndarray, scores: np.ndarray, iou_threshold: float) -> np.ndarray:
    """The indices of the polygons that are kept, best first."""
    order = np.argsort(-scores, kind="stable")
    shapes = gather_shapes([polygons[order]])
    better, worse, shared = shared_areas(shapes, shapes)
    unions = shapes.areas[better] + shapes.areas[worse] - shared
    close = (better < worse) & (shared > iou_threshold * unions)
    kept = np.ones(len(shapes), dtype=bool)
    for first, second in zip(better[close], worse[close], strict=True):
        kept[second] &= not kept[first]
    return order[kept]
