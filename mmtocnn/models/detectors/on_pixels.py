"""A compact model with its normalisation, as ``mmtocnn.inference`` and an export call it."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn


class OnPixels(nn.Module):
    """One of a model's networks, from a single (H, W, 3) RGB image.

    Args:
        network: ``"text_maps"`` or ``"object_maps"``.
    """

    def __init__(self, model: Any, network: str) -> None:
        super().__init__()
        self.model, self.network = model, network

    def forward(self, image: Tensor, *context: Tensor) -> tuple[Tensor, ...]:
        """As ``mmtocnn.inference.scene.Networks`` describes them."""
        scaling, width = self.model.data_preprocessor, image.shape[1]
        # Row by row: ONNX Runtime is ten times slower at broadcasting over three channels.
        mean, std = (values.flatten().repeat(width) for values in (scaling.mean, scaling.std))
        rows = (image.flatten(1).float() - mean) / std
        images = rows.unflatten(1, (width, 3))[None].permute(0, 3, 1, 2)
        with self.model._autocast(images):
            outputs = getattr(self.model, self.network)(images, *(part[None] for part in context))
        return tuple(output[0].float() for output in outputs)

    @torch.no_grad()
    def on_arrays(self, *arrays: NDArray) -> list[NDArray[np.float32]]:
        """The same on NumPy's arrays."""
        device = self.model.data_preprocessor.device
        outputs = self(*(torch.tensor(array, device=device) for array in arrays))
        return [output.cpu().numpy() for output in outputs]


class TorchNetworks:
    """The ``Networks`` of a model in PyTorch."""

    def __init__(self, model: Any) -> None:
        self.scene_side: int = model.scene_side
        self.text_maps = OnPixels(model, "text_maps").on_arrays
        self.object_maps = OnPixels(model, "object_maps").on_arrays
