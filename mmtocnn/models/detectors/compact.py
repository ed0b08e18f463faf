"""The compact TO-CNN: MMDetection's single-stage detector on the tuned path."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from mmdet.models import SingleStageDetector
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from torch import Tensor, nn

from mmtocnn.errors import InputError
from mmtocnn.images import Picture
from mmtocnn.inference.kernels import LEVELS
from mmtocnn.inference.multi_scale import find_text
from mmtocnn.models.dense_heads.kernel_head import instances
from mmtocnn.models.detectors.on_pixels import TorchNetworks
from mmtocnn.models.ops.depthwise import use_fast_depthwise
from mmtocnn.models.ops.folding import fold_fixed_norms
from mmtocnn.models.ops.precision import MixedPrecision
from mmtocnn.structures import FoundText


@MODELS.register_module()
class CompactTOCNN(MixedPrecision, SingleStageDetector):
    """Finds words and lines, by the same multi-scale inference as ``TextDetector``.

    Args:
        precision: ``"auto"``, ``"fp32"``, ``"bf16"`` or ``"fp16"``.
        object_head: a ``KernelHead`` on the object branch's last map, which keeps the object
            loss in stages 2 and 3. Its classes are the data set's ``object_classes``.
        norm_momentum: of every batch normalisation.
        frozen: the names of modules that do not learn, such as ``"backbone.text_branch.bn1"``.
        norm_eval: those whose batch statistics stay fixed, which is faster. ``""`` is all.
        parts: a subclass's further modules.
        kwargs: as for ``SingleStageDetector``. ``test_cfg.side`` fixes the long side, and
            ``test_cfg.level`` is the level for images that come without one.
    """

    scene_side = 0

    def __init__(
        self,
        precision: str = "auto",
        object_head: dict | None = None,
        norm_momentum: float = 0.01,
        frozen: Sequence[str] = (),
        norm_eval: Sequence[str] = (),
        parts: Mapping[str, nn.Module] = {},
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.object_head = object_head and MODELS.build(object_head)
        for name, part in parts.items():
            self.add_module(name, part)
        self.precision = precision
        self.to(memory_format=torch.channels_last)
        use_fast_depthwise(self)
        for module in self.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.momentum = norm_momentum
        fold_fixed_norms(self)
        self.norm_eval, modules = [*frozen, *norm_eval], dict(self.named_modules())
        if unknown := [name for name in self.norm_eval if name not in modules]:
            raise InputError(f"model.frozen or model.norm_eval: the model has no {unknown[0]}.")
        for name in frozen:
            modules[name].requires_grad_(False)

    def train(self, mode: bool = True) -> "CompactTOCNN":
        """Switch modes, but leave the statistics of ``norm_eval`` as they are."""
        super().train(mode)
        for name in self.norm_eval:
            for module in self.get_submodule(name).modules():
                if isinstance(module, nn.BatchNorm2d):
                    module.eval()
        return self

    def forward(self, inputs: Tensor, data_samples: Any = None, mode: str = "tensor") -> Any:
        """Losses, predictions or raw outputs, as ``mode`` asks."""
        with self._autocast(inputs):
            inputs = inputs.contiguous(memory_format=torch.channels_last)
            return super().forward(inputs, data_samples, mode)

    def loss(self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample]) -> dict:
        """The text's losses, and the objects' if there is a head for them."""
        if not self.object_head:
            return super().loss(batch_inputs, batch_data_samples)
        maps, first_object = self.backbone(batch_inputs), self.bbox_head.num_classes
        text = [_classes_from(s, 0, first_object, s.metainfo) for s in batch_data_samples]
        count = self.object_head.num_classes
        objects = [_classes_from(s, first_object, count, {}) for s in batch_data_samples]
        losses = self.object_head.loss(maps[-1:], objects)
        losses = {f"object_{name}": value for name, value in losses.items()}
        return self.bbox_head.loss(self.neck(maps), text) | losses

    @property
    def multi_scale(self) -> bool:
        """False in stage 1, whose coarse maps of objects get one forward pass."""
        return self.bbox_head.fine_print

    def text_maps(self, images: Tensor, *context: Tensor) -> tuple[Tensor, ...]:
        """The maps of normalised images: see ``mmtocnn.inference.scene.Networks``."""
        return (self.bbox_head(self.extract_feat(images)),)

    def find(self, picture: Picture, level: str, side: int | None = None) -> FoundText:
        """The picture's words or lines."""
        side = side or (self.test_cfg or {}).get("side")
        return find_text(TorchNetworks(self), picture, level, side)

    def predict(
        self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample], rescale: bool = True
    ) -> list[DetDataSample]:
        """Give each sample its text as ``pred_text``, and as MMDetection's ``pred_instances``."""
        if not self.multi_scale:
            return super().predict(batch_inputs, batch_data_samples, rescale)
        scaling, learned = self.data_preprocessor, getattr(self, "dataset_meta", {}).get("level")
        for image, sample in zip(batch_inputs, batch_data_samples, strict=True):
            height, width = sample.img_shape
            rgb = scaling.mean.addcmul(image[:, :height, :width], scaling.std).round_().byte()
            level = sample.get("level") or (self.test_cfg or {}).get("level") or learned or "word"
            found = self.find(Picture(rgb.permute(1, 2, 0).cpu().numpy()), level)
            sample.pred_text = found.scaled(np.divide(1, sample.scale_factor if rescale else 1))
            sample.pred_instances = instances(sample.pred_text, LEVELS.index(level))
        return batch_data_samples


def _classes_from(sample: DetDataSample, first: int, count: int, metainfo: dict) -> DetDataSample:
    """A sample with the labels of ``count`` classes alone, indexed from 0."""
    part = DetDataSample(metainfo=metainfo)
    for name in "gt_instances", "ignored_instances":
        labels = sample.get(name).labels
        kept = sample.get(name)[(labels >= first) & (labels < first + count)]
        kept.labels = kept.labels - first
        setattr(part, name, kept)
    return part
