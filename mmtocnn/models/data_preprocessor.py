"""A batch of training crops, normalised straight into the layout that the convolutions take."""

from typing import Any

import torch
from mmdet.models import DetDataPreprocessor
from mmdet.registry import MODELS
from torch import Tensor

from mmtocnn.datasets.collate import SAMPLE_TENSORS


@MODELS.register_module()
class CropPreprocessor(DetDataPreprocessor):
    """``DetDataPreprocessor`` with a shorter way for training images that need no padding."""

    def forward(self, data: dict, training: bool = False) -> dict:
        """The normalised (N, 3, H, W) ``inputs`` and their ``data_samples``, on the device."""
        inputs = data["inputs"]
        samples: Any = data.get("data_samples")
        for name in (
            data.keys() & SAMPLE_TENSORS
        ):  # From stack_crops. A hook may have added samples.
            for sample, tensor in zip(samples, self.cast_data(data[name]), strict=False):
                sample.set_field(tensor, name)
        (_, height, width), *other_shapes = {image.shape for image in inputs}
        needs_more = other_shapes or height % self.pad_size_divisor or width % self.pad_size_divisor
        if not training or needs_more or self.batch_augments or not self._enable_normalize:
            return super().forward(dict(inputs=list(inputs), data_samples=samples), training)
        is_stacked = isinstance(inputs, Tensor)
        planes = self.cast_data(inputs if is_stacked else torch.stack(inputs)).unbind(dim=1)
        pixels = torch.stack(planes[::-1] if self._channel_conversion else planes, dim=3)
        samples = samples if is_stacked else self.cast_data(samples)
        for sample in samples:
            sample.set_metainfo(dict(batch_input_shape=(height, width), pad_shape=(height, width)))
        return dict(inputs=self.normalised(pixels), data_samples=samples)

    def normalised(self, pixels: Tensor) -> Tensor:
        """(N, 3, H, W), with the channels last in memory, of (N, H, W, 3) RGB bytes."""
        width = pixels.shape[2]
        # Row by row, since broadcasting over three channels is slow.
        mean, std = (values.flatten().repeat(width) for values in (self.mean, self.std))
        rows = pixels.flatten(2).float().sub_(mean).div_(std)
        return rows.unflatten(2, (width, 3)).permute(0, 3, 1, 2)
