"""Greedy non-maximum suppression of many boxes on a CPU."""

import torch
from torch import Tensor
from torchvision.ops import box_area, nms

_BLOCK = 256


def blocked_nms(boxes: Tensor, scores: Tensor, iou_threshold: float) -> tuple[Tensor, Tensor]:
    """As ``mmcv.ops.nms``: the kept boxes with their scores (K, 5), and their indices (K,).

    torchvision tries one pair at a time. Here each block of boxes meets all those kept before it
    in a few vector operations, and torchvision sees only what is left of the block.
    """
    kept = scores.new_zeros(0, dtype=torch.long)
    for block in scores.argsort(descending=True, stable=True).split(_BLOCK):
        if len(kept):
            block = block[_largest_iou(boxes[block], boxes[kept]) <= iou_threshold]
        kept = torch.cat([kept, block[nms(boxes[block], scores[block], iou_threshold)]])
    return torch.cat([boxes[kept], scores[kept, None]], dim=1), kept


def _largest_iou(boxes: Tensor, others: Tensor) -> Tensor:
    """(N,) for each of (N, 4) boxes. In place and by coordinate, which ``box_iou`` is not."""
    x1, y1, x2, y2 = boxes.T[:, :, None]
    left, top, right, bottom = others.T.contiguous()
    shared = x2.minimum(right).sub_(x1.maximum(left)).clamp_(min=0)
    shared *= y2.minimum(bottom).sub_(y1.maximum(top)).clamp_(min=0)
    union = (box_area(boxes)[:, None] + box_area(others)).sub_(shared)
    return shared.div_(union).nan_to_num_().amax(dim=1)
