"""RoIAlign as weighted sums of a channels-last map's rows."""

from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models import SingleRoIExtractor
from mmdet.registry import MODELS
from torch import Tensor
from torch.nn import functional as F
from torchvision.ops import roi_align

from mmtocnn.errors import InputError


@MODELS.register_module()
class GatherRoIExtractor(SingleRoIExtractor):
    """``SingleRoIExtractor`` on one map, with RoIAlign's values and gradients.

    The stock operator walks one channel at a time over a map in the default layout, and puts
    the boxes in the map's number format. This one keeps the boxes in fp32, and on a CPU reads
    all channels of a position at once.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        layer = self.roi_layers[0]
        if (
            len(self.roi_layers) != 1
            or getattr(layer, "sampling_ratio", 0) <= 0
            or getattr(layer, "pool_mode", None) != "avg"
            or not layer.aligned
        ):
            raise InputError(
                "model.roi_head.bbox_roi_extractor: GatherRoIExtractor needs one stride and an "
                "aligned, averaging RoIAlign with sampling_ratio > 0. For anything else set "
                'type="SingleRoIExtractor".'
            )

    def forward(self, feats: Sequence[Tensor], rois: Tensor) -> Tensor:
        """(R, C, height, width) features of (R, 5) boxes: image index, x1, y1, x2, y2."""
        [features], [layer] = feats, self.roi_layers
        _, channels, height, width = features.shape
        (bins_y, bins_x), samples = layer.output_size, layer.sampling_ratio
        if not features.is_cpu:
            options = layer.output_size, layer.spatial_scale, samples
            return roi_align(features.float(), rois, *options, aligned=True).to(features.dtype)
        x1, y1, x2, y2 = (rois[:, 1:] * layer.spatial_scale - 0.5).unbind(dim=1)
        rows, row_weights = _taps(y1, y2, bins_y, samples, height)
        columns, column_weights = _taps(x1, x2, bins_x, samples, width)
        rows = (rows + rois[:, 0, None, None].long() * height) * width
        cells = rows[:, :, None, :, None] + columns[:, None, :, None, :]
        weights = row_weights[:, :, None, :, None] * column_weights[:, None, :, None, :]
        pooled = _WeightedRows.apply(
            features.permute(0, 2, 3, 1).reshape(-1, channels),
            cells.reshape(-1, 4 * samples**2),
            weights.reshape(-1, 4 * samples**2),
        )
        return pooled.view(len(rois), bins_y, bins_x, channels).permute(0, 3, 1, 2)


def _taps(start: Tensor, end: Tensor, bins: int, samples: int, size: int) -> tuple[Tensor, Tensor]:
    """Along one axis, the cells that each bin reads and their weights: (R, bins, 2 * samples)."""
    steps = (torch.arange(bins * samples, device=start.device) + 0.5) / (bins * samples)
    points = start[:, None] + (end - start)[:, None] * steps
    share = ((points >= -1) & (points <= size)) / samples
    points = points.nan_to_num().clamp(0, size - 1)
    low = points.long()
    cells = torch.stack([low, (low + 1).clamp(max=size - 1)], dim=2)
    weights = torch.stack([1 - (points - low), points - low], dim=2) * share[:, :, None]
    return cells.view(-1, bins, 2 * samples), weights.view(-1, bins, 2 * samples)


class _WeightedRows(torch.autograd.Function):
    """``out[i] = sum over j of weights[i, j] * table[rows[i, j]]``, summed in fp32.

    The backward pass is the same kernel on the pairs sorted by row. ``embedding_bag``'s own
    would sum in the table's format, one short vector at a time.
    """

    @staticmethod
    def forward(ctx: Any, table: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
        ctx.save_for_backward(rows, weights)
        ctx.row_count = len(table)
        sums = F.embedding_bag(rows, table.float(), per_sample_weights=weights, mode="sum")
        return sums.to(table.dtype)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        rows, weights = ctx.saved_tensors
        order = rows.flatten().argsort(stable=True)
        counts = torch.bincount(rows.flatten(), minlength=ctx.row_count)
        sums = F.embedding_bag(
            order // rows.shape[1],
            gradient.float().contiguous(),
            offsets=counts.cumsum(0) - counts,
            per_sample_weights=weights.flatten()[order],
            mode="sum",
        )
        return sums.to(gradient.dtype), None, None
