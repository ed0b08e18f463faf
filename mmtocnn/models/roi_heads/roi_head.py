"""The second stage of the detector, for any number of proposals."""

from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models import StandardRoIHead
from mmdet.registry import MODELS
from torch import Tensor

_ROIS_AT_ONCE = 1024


@MODELS.register_module()
class TextRoIHead(StandardRoIHead):
    """``StandardRoIHead`` that takes a dense page's proposals in pieces, and a batch of none."""

    def init_mask_head(self, mask_roi_extractor: dict | None, mask_head: dict) -> None:
        """As stock, but pooling anew: the stock way to share features warns at every step."""
        super().init_mask_head(mask_roi_extractor, mask_head)
        self.share_roi_extractor = False
        if self.test_cfg is not None:  # The stock head asks for it when an image has no box.
            self.test_cfg.setdefault("mask_thr_binary", 0.5)

    def _bbox_forward(self, x: Sequence[Tensor], rois: Tensor) -> dict[str, Tensor]:
        if self.training:
            return super()._bbox_forward(x, rois)
        pieces = [
            self.bbox_head(self.bbox_roi_extractor(x, piece)) for piece in rois.split(_ROIS_AT_ONCE)
        ]
        scores, offsets = zip(*pieces, strict=True)
        return dict(cls_score=torch.cat(scores), bbox_pred=torch.cat(offsets))

    def bbox_loss(self, *args: Any, **kwargs: Any) -> dict:
        """The stock losses. Where all is don't-care, zeros that still reach every weight."""
        results = super().bbox_loss(*args, **kwargs)
        # DDP waits for a gradient of each weight.
        results["loss_bbox"].setdefault("loss_cls", results["cls_score"].sum())
        return results
