"""The compact TO-CNN whose object branch sees the whole picture once."""

from typing import Any

import torch
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.datasets.scene import UNKNOWN
from mmtocnn.models.detectors.compact import CompactTOCNN

_STRIDE = 32  # Of the object features, and of the text branch's last map.
_CARRIER_LEVEL = 1  # The neck's maps have strides 32, 16, 8 and 4.


@MODELS.register_module()
class SceneTOCNN(CompactTOCNN):
    """``CompactTOCNN`` in which a crop or a tile takes its part of the whole picture's features.

    Its backbone is a ``SceneMobileNet``, and its training pipeline has ``LoadScene``.

    Args:
        scene_side: the long side at which the object branch sees the picture.
        stage1: the ``neck`` and the ``bbox_head`` of stage 1, which are kept as they are, to find
            the carriers that deserve a larger scale.
        carrier_head: a ``CarrierHead``.
        kwargs: as for ``CompactTOCNN``.
    """

    stage1: nn.ModuleDict
    carrier_head: Any

    def __init__(self, scene_side: int, stage1: dict, carrier_head: dict, **kwargs: Any) -> None:
        kept = nn.ModuleDict({name: MODELS.build(part) for name, part in stage1.items()})
        parts = dict(stage1=kept, carrier_head=MODELS.build(carrier_head))
        super().__init__(parts=parts, frozen=["stage1", *kwargs.pop("frozen", ())], **kwargs)
        self.scene_side = 0 if self.backbone.withhold_objects else scene_side

    def object_maps(self, scenes: Tensor) -> tuple[Tensor, Tensor]:
        """The object features of normalised pictures, and stage 1's maps of their objects."""
        maps = self.backbone.objects(scenes)
        return maps[-1], self.stage1["bbox_head"](self.stage1["neck"](maps))

    def text_maps(self, images: Tensor, *context: Tensor) -> tuple[Tensor, ...]:
        """The maps of text and the carriers' logits, with the object features and their views."""
        outputs = self.outputs(images, _sampled(images, *context) if context else None)
        return outputs if self.carrier_head.taught else outputs[:1]

    def outputs(self, images: Tensor, context: Tensor | None) -> tuple[Tensor, Tensor]:
        """The same, with what ``context_of`` gives."""
        fine, coarse = self.extract_feat(images, context)
        return self.bbox_head([fine]), self.carrier_head(coarse)

    def extract_feat(self, batch_inputs: Tensor, context: Tensor | None = None) -> Any:
        """The neck's finest map, and the one for carriers. Without context, as for a close-up."""
        levels = self.neck.top_down(self.backbone(batch_inputs, context))
        return levels[-1].relu_(), levels[_CARRIER_LEVEL]

    def context_of(self, images: Tensor, samples: list[DetDataSample]) -> Tensor | None:
        """The object features under each crop. The samples that have no ``scene`` come last."""
        samples = [sample for sample in samples if "scene" in sample]
        if not samples or not self.scene_side:
            return None
        scenes, views = (torch.stack([s.get(name) for s in samples]) for name in ("scene", "view"))
        with torch.no_grad():  # Without the object loss, learning would spoil stage 1's head.
            features = self.backbone.objects(self.data_preprocessor.normalised(scenes))[-1]
        context = _sampled(images, features, views)
        return F.pad(context, (0,) * 7 + (len(images) - len(context),))

    def loss(self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample]) -> dict:
        """The text's losses, and the carriers'."""
        x = self.extract_feat(batch_inputs, self.context_of(batch_inputs, batch_data_samples))
        maps = self.bbox_head(x)
        targets = self.bbox_head.targets_for(maps, batch_data_samples)
        losses = self.bbox_head.loss_by_targets(maps, targets)
        unknown = torch.full_like(x[1][0, 0], UNKNOWN, dtype=torch.uint8)
        labels = torch.stack([sample.get("carriers", unknown) for sample in batch_data_samples])
        return losses | self.carrier_head.loss(x[1], labels, targets[:, 0])


def _sampled(images: Tensor, features: Tensor, views: Tensor) -> Tensor:
    """The features at the middle of each of the images' cells, through (N, 2, 3) affine maps."""
    with torch.autocast(images.device.type, enabled=False):
        ys, xs = (torch.arange(n // _STRIDE, device=images.device) + 0.5 for n in images.shape[2:])
        across, down, shift = views[:, None, None].unbind(dim=4)
        points = across * xs[:, None] + down * ys[:, None, None] + shift / _STRIDE
        x, y = points.unbind(dim=3)
        grid = torch.stack([x / features.shape[3], y / features.shape[2]], dim=3) * 2 - 1
        return F.grid_sample(features.float(), grid, align_corners=False).to(features.dtype)
