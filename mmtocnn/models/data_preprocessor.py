"""A batch of training crops, normalised straight into the layout that the convolutions take."""

import torch
from mmdet.models import DetDataPreprocessor
from mmdet.registry import MODELS


@MODELS.register_module()
class CropPreprocessor(DetDataPreprocessor):
    """``DetDataPreprocessor`` with a shorter way for training images that need no padding."""

    def forward(self, data: dict, training: bool = False) -> dict:
        """The normalised (N, 3, H, W) ``inputs`` and their ``data_samples``, on the device."""
        (_, height, width), *other_shapes = {image.shape for image in data["inputs"]}
        needs_more = other_shapes or height % self.pad_size_divisor or width % self.pad_size_divisor
        if not training or needs_more or self.batch_augments or not self._enable_normalize:
            return super().forward(data, training)
        cast: dict = self.cast_data(data)
        planes = torch.stack(list(cast["inputs"])).unbind(dim=1)
        pixels = torch.stack(planes[::-1] if self._channel_conversion else planes, dim=3)
        # Row by row, since broadcasting over three channels is slow.
        mean, std = (values.flatten().repeat(width) for values in (self.mean, self.std))
        rows = pixels.flatten(2).float().sub_(mean).div_(std)
        for sample in cast["data_samples"]:
            sample.set_metainfo(dict(batch_input_shape=(height, width), pad_shape=(height, width)))
        return cast | dict(inputs=rows.unflatten(2, (width, 3)).permute(0, 3, 1, 2))
