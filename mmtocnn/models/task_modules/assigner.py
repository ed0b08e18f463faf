"""Deciding which anchors and proposals are text, background or neither."""

from typing import Any

import numpy as np
import torch
from mmdet.models.task_modules import AssignResult, MaxIoUAssigner
from mmdet.registry import TASK_UTILS
from mmdet.structures.bbox import bbox_overlaps
from mmengine.structures import InstanceData
from torch import Tensor
from torchvision.ops import box_area

from mmtocnn.models.task_modules.anchor_grid import AnchorGrid

# A label whose best anchors all went to other labels takes one with this share of the best IoU.
_SECOND_BEST = 0.7
# Up to this many pairs, a GPU tries them all sooner than it tells the host which overlap.
_FEW_PAIRS = 2**22


@TASK_UTILS.register_module()
class TextAssigner(MaxIoUAssigner):
    """``MaxIoUAssigner``'s rule, worked out on overlapping pairs only, with two changes.

    - With ``match_low_quality``, a label whose anchors all went to later labels gets one back.
    - A prior is not background if it shares more than ``ignore_iof_thr`` of its own area, or of
      the region's, with a don't-care region. This holds in an image with no label too.

    Time and memory follow the count of overlapping pairs if the priors carry an ``AnchorGrid``
    as ``grid``. ``max_overlaps`` may then read 0 where it is under ``neg_iou_thr``.
    """

    def __init__(
        self,
        pos_iou_thr: float,
        neg_iou_thr: float,
        min_pos_iou: float = 0.0,
        match_low_quality: bool = True,
        ignore_iof_thr: float = 0.25,
    ) -> None:
        super().__init__(
            pos_iou_thr,
            neg_iou_thr,
            min_pos_iou,
            match_low_quality=match_low_quality,
            ignore_iof_thr=ignore_iof_thr,
        )

    def assign(
        self,
        pred_instances: InstanceData,
        gt_instances: InstanceData,
        gt_instances_ignore: InstanceData | None = None,
        **kwargs: Any,
    ) -> AssignResult:
        """For each prior: its label's index plus 1, 0 for background, or -1 for no loss."""
        priors, boxes = pred_instances.priors, gt_instances.bboxes
        grid = pred_instances.get("grid")
        label, prior = self._candidates(boxes, priors, grid)
        iou = bbox_overlaps(boxes[label], priors[prior], is_aligned=True)

        # Boolean indexing would wait for the GPU, so unwanted pairs go to a spare last element.
        best = iou.new_zeros(len(priors) + 1).scatter_reduce_(0, prior, iou, "amax")
        assigned = -(best >= self.neg_iou_thr).long()

        def give(chosen: Tensor, winner: str) -> None:
            places = prior.where(chosen, len(priors))
            assigned.scatter_reduce_(0, places, label + 1, winner, include_self=False)

        give((iou >= self.pos_iou_thr) & (iou == best[prior]), "amin")
        if self.match_low_quality:
            top = iou.new_zeros(len(boxes)).scatter_reduce_(0, label, iou, "amax")[label]
            allowed = (iou > 0) & (iou >= self.min_pos_iou) & (iou >= top * _SECOND_BEST)
            give(allowed & (iou == top), "amax")
            _serve_left_out(assigned[:-1], label + 1, prior, iou * allowed, len(boxes))

        if self.ignore_iof_thr > 0 and gt_instances_ignore:
            covered = self._on_dont_care(gt_instances_ignore.bboxes, priors, grid)
            assigned[covered] = assigned[covered].masked_fill(assigned[covered] == 0, -1)

        assigned = assigned[:-1]
        classes = torch.cat([assigned.new_full((1,), -1), gt_instances.labels])
        return AssignResult(len(boxes), assigned, best[:-1], classes[assigned.clamp(min=0)])

    def _candidates(
        self, boxes: Tensor, priors: Tensor, grid: AnchorGrid | None
    ) -> tuple[Tensor, ...]:
        """Label and prior indices of all pairs whose IoU can matter."""
        if grid is None and not boxes.is_cpu and len(boxes) * len(priors) <= _FEW_PAIRS:
            ranges = (torch.arange(len(each), device=boxes.device) for each in (boxes, priors))
            return tuple(each.flatten() for each in torch.meshgrid(*ranges, indexing="ij"))
        if grid is None:
            return torch.nonzero(bbox_overlaps(boxes, priors), as_tuple=True)
        overlaps = grid.near(boxes)
        both, largest = box_area(boxes)[:, None] + grid.areas, overlaps.largest
        top = (largest / (both - largest)).amax(dim=1, keepdim=True)
        least = (top * _SECOND_BEST).clamp(max=min(self.neg_iou_thr, self.pos_iou_thr))
        return overlaps.pairs(both * least / (1 + least))

    def _on_dont_care(self, regions: Tensor, priors: Tensor, grid: AnchorGrid | None) -> Tensor:
        """The indices of the priors that lie on a region, with repeats and the spare one."""
        if grid is None:
            region, prior = self._candidates(regions, priors, None)
        else:
            smaller = torch.minimum(box_area(regions)[:, None], grid.areas)
            region, prior = grid.near(regions).pairs(smaller * self.ignore_iof_thr)
        one, other = regions[region], priors[prior]
        share = torch.maximum(
            bbox_overlaps(one, other, "iof", is_aligned=True),
            bbox_overlaps(other, one, "iof", is_aligned=True),
        )
        return prior.where(share > self.ignore_iof_thr, len(priors))


def _serve_left_out(
    assigned: Tensor, label: Tensor, prior: Tensor, iou: Tensor, label_count: int
) -> None:
    """Give each label without a prior its best one that is not another label's only one."""
    held = label.new_zeros(label_count + 1).index_add_(0, assigned.relu(), assigned.sign().relu())
    wanting = (held[label] == 0) & (iou > 0)
    if not wanting.any():
        return
    owners, counts = assigned.cpu().numpy(), held.cpu().numpy()
    labels, priors, ious = (values[wanting].cpu().numpy() for values in (label, prior, iou))
    order = np.lexsort((-ious, labels))
    left_out, starts = np.unique(labels[order], return_index=True)
    for index, choices in zip(left_out, np.split(priors[order], starts[1:]), strict=True):
        holders = owners[choices].clip(min=0)
        free = np.flatnonzero((holders == 0) | (counts[holders] > 1))
        if len(free):
            counts[holders[free[0]]] -= 1
            counts[index] = 1
            owners[choices[free[0]]] = index
    assigned.copy_(torch.from_numpy(owners))
