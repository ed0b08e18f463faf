"""MMDetection's Faster R-CNN on the tuned path."""

from typing import Any

import torch
from mmdet.models import FasterRCNN
from mmdet.registry import MODELS
from torch import Tensor

from mmtocnn.models.dense_heads.rpn_head import SparseRPNHead
from mmtocnn.models.ops.precision import Float32Linear, MixedPrecision
from mmtocnn.models.ops.roi_align import GatherRoIExtractor
from mmtocnn.models.ops.winograd import use_winograd


@MODELS.register_module()
class TOCNN(MixedPrecision, FasterRCNN):
    """Faster R-CNN, channels-last and in mixed precision. Weights and boxes stay fp32.

    MMDetection's own heads give boxes the format of the features, in which coordinates would
    snap to several pixels. So with any head but ours, only backbone and neck leave fp32.

    Args:
        precision: ``"auto"``, ``"fp32"``, ``"bf16"`` or ``"fp16"``.
        kwargs: as for ``FasterRCNN``.
    """

    def __init__(self, precision: str = "auto", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.precision = precision
        self.to(memory_format=torch.channels_last)
        use_winograd(self)
        self._mixed_heads = (
            isinstance(self.rpn_head, SparseRPNHead)
            and isinstance(self.roi_head.bbox_roi_extractor, GatherRoIExtractor)
            and isinstance(self.roi_head.bbox_head.fc_cls, Float32Linear)
            and isinstance(self.roi_head.bbox_head.fc_reg, Float32Linear)
        )

    def extract_feat(self, batch_inputs: Tensor) -> tuple[Tensor, ...]:
        """The maps that the heads read, from (N, 3, H, W) images."""
        with self._autocast(batch_inputs):
            maps = super().extract_feat(batch_inputs.contiguous(memory_format=torch.channels_last))
        return tuple(level if self._mixed_heads else level.float() for level in maps)

    def forward(self, inputs: Tensor, data_samples: Any = None, mode: str = "tensor") -> Any:
        """Losses, predictions or raw outputs, as ``mode`` asks."""
        with self._autocast(inputs, self._mixed_heads):
            return super().forward(inputs, data_samples, mode)
