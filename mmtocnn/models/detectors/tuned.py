"""The compact model in tuning, which keeps what the new labels do not cover."""

from collections.abc import Callable

import torch
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from torch import Tensor

from mmtocnn.models.detectors.compact import CompactTOCNN


@MODELS.register_module()
class TunedTOCNN(CompactTOCNN):
    """``CompactTOCNN`` that distils the other level, and the map of small text, from a teacher.

    Attributes:
        teacher: gives the starting weights' maps of a batch. ``DistillHook`` sets it.
    """

    teacher: Callable[[Tensor], Tensor] | None = None

    def loss(self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample]) -> dict:
        """The usual losses, with the teacher's maps as the targets that the labels lack."""
        if self.teacher:
            for sample, maps in zip(batch_data_samples, self.teacher(batch_inputs), strict=True):
                logits, values = maps.unbind(dim=1)
                targets = torch.stack([logits.sigmoid(), values, torch.ones_like(values)])
                if labelled := sample.get("labelled_classes", [*range(self.bbox_head.num_classes)]):
                    drawn = self.bbox_head.targets_of(sample, logits.shape[1:])
                    targets[:, labelled] = drawn[:, labelled].to(maps.device)
                sample.kernel_targets = targets
        return super().loss(batch_inputs, batch_data_samples)
