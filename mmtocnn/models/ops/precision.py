"""Which number format the networks run in, and the layers that stay in fp32."""

from collections.abc import Callable, Iterator

import torch
from mmdet.registry import MODELS
from torch import Tensor, nn

from mmtocnn.errors import InputError

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """The format that ``precision`` names. ``"auto"`` is the fastest one native to ``device``."""
    if precision in _DTYPES:
        return _DTYPES[precision]
    if precision != "auto":
        raise InputError(f"model.precision is {precision!r}. Use auto, {', '.join(_DTYPES)}.")
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    # oneDNN also accepts bf16 on older AVX-512 processors, but emulates it there, slowly.
    if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return torch.float32


class MixedPrecision:
    """A detector whose convolutions run in the format that its ``precision`` names."""

    precision: str
    parameters: Callable[..., Iterator[Tensor]]

    @property
    def compute_dtype(self) -> torch.dtype:
        """The format of the convolutions on the device that the model is on."""
        return choose_dtype(self.precision, next(self.parameters()).device)

    def _autocast(self, inputs: Tensor, mixed: bool = True) -> torch.autocast:
        # Off must be said too: with loss scaling, mmengine has turned it on around the model.
        dtype = self.compute_dtype
        mixed = mixed and dtype != torch.float32
        return torch.autocast(inputs.device.type, dtype if mixed else None, enabled=mixed)


def in_float32(layer: nn.Conv2d | nn.Linear, x: Tensor) -> Tensor:
    """Apply a linear layer or a 1x1 convolution to the last axis of ``x``, in fp32.

    bf16 has 8 bits of mantissa: scores would tie, and a long box's ends would move by pixels.
    """
    with torch.autocast(x.device.type, enabled=False):
        return nn.functional.linear(x.float(), layer.weight.flatten(1), layer.bias)


@MODELS.register_module()
class Float32Linear(nn.Linear):
    """A box head's last layer, whose scores or box offsets are fp32 under mixed precision too."""

    def forward(self, input: Tensor) -> Tensor:
        """(N, out_features) in fp32."""
        return in_float32(self, input)
