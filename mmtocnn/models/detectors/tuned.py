"""The compact model in tuning, which keeps what the new labels do not cover."""

from collections.abc import Callable
from typing import Any

import torch
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from torch import Tensor
from torch.nn import functional as F

from mmtocnn.models.detectors.scene import SceneTOCNN

# Cells down to about this logit count as text: faint text is the first to be forgotten.
_FAINT = -3.0
_DISTILL_WEIGHT = 3.0
_REACH = 16  # Labels hold for this many cells around their kernels, so that they teach the gaps.


@MODELS.register_module()
class TunedTOCNN(SceneTOCNN):
    """``SceneTOCNN`` that distils from a teacher all that the labels do not cover.

    Args:
        keep_unlabelled: also distil the labelled level, away from the labels. Multi-scale inference
            reads both levels, so teaching unlabelled text as background harms the other one too.
        kwargs: as for ``SceneTOCNN``.

    Attributes:
        teacher: ``outputs`` of the starting weights. ``DistillHook`` sets it.
    """

    teacher: Callable[..., tuple[Tensor, Tensor]] | None = None

    def __init__(self, keep_unlabelled: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.keep_unlabelled = keep_unlabelled

    def loss(self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample]) -> dict:
        """The usual losses, with the teacher's maps as the targets that the labels lack."""
        if not self.teacher:
            return super().loss(batch_inputs, batch_data_samples)
        head, context = self.bbox_head, self.context_of(batch_inputs, batch_data_samples)
        taught, taught_carriers = self.teacher(batch_inputs, context)
        logits, values = taught.unbind(dim=2)
        targets = torch.stack([logits.sigmoid(), values, torch.ones_like(values)], dim=1)
        held = (logits - _FAINT).sigmoid()
        for index, sample in enumerate(batch_data_samples):
            if labelled := sample.get("labelled_classes", [*range(head.num_classes)]):
                drawn = head.targets_of(sample, logits.shape[2:]).to(logits)
                drawn, own = drawn[:, labelled], targets[index, :, labelled]
                covered = self._covered(drawn[0])
                targets[index, :, labelled] = drawn.where(covered, own)
                held[index, labelled] *= ~covered
        maps, carriers = self.outputs(batch_inputs, context)
        # Cross-entropy alone would let a confident logit slide a long way before it pulls back.
        drift = ((maps - taught).square().sum(dim=2) * held).sum(dim=(2, 3))
        drift = drift / (held.sum(dim=(2, 3)) + head.least_area)
        kept = dict(
            loss_distill=_DISTILL_WEIGHT * drift.sum(dim=1).mean(),
            loss_carrier=F.mse_loss(carriers, taught_carriers),
        )
        return head.loss_by_targets(maps, targets) | kept

    def _covered(self, kernels: Tensor) -> Tensor:
        """(levels, H, W) true where the labels with these kernels are the target."""
        if not self.keep_unlabelled:
            return torch.ones_like(kernels, dtype=torch.bool)
        for size, padding in ((2 * _REACH + 1, 1), (_REACH, 0)), ((1, 2 * _REACH + 1), (0, _REACH)):
            kernels = F.max_pool2d(kernels, size, 1, padding)
        return kernels > 0
