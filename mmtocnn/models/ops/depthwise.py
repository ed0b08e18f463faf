"""Depthwise convolutions whose backward pass stays on the CPU's fast kernels.

oneDNN has none for the input's gradient at stride 2, nor for the gradient of 5x5 weights, and its
general code for them would take half of a MobileNet's step.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.grad import conv2d_weight


def use_fast_depthwise(model: nn.Module) -> None:
    """Turn each plain depthwise 3x3 or 5x5 convolution of ``model`` into a ``Depthwise``."""
    for layer in model.modules():
        if (
            type(layer) is nn.Conv2d
            and layer.groups == layer.in_channels == layer.out_channels
            and (layer.kernel_size, layer.padding) in (((3, 3), (1, 1)), ((5, 5), (2, 2)))
            and (layer.dilation, layer.padding_mode) == ((1, 1), "zeros")
            and layer.stride[0] == layer.stride[1]
            and layer.bias is None
        ):
            layer.__class__ = Depthwise


class Depthwise(nn.Conv2d):
    """The same weights, values and gradients as the ``Conv2d`` that it replaces."""

    def _conv_forward(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        if x.device.type != "cpu" or not (self.training and torch.is_grad_enabled()):
            return super()._conv_forward(x, weight, bias)
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else x.dtype
        return _Convolve.apply(x.to(dtype), weight.to(dtype), bias, self.stride[0])


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, stride: int) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.stride = stride
        return F.conv2d(x, weight, bias, stride, weight.shape[2] // 2, groups=len(weight))

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor | None, None]:
        (x, weight), stride = ctx.saved_tensors, ctx.stride
        channels, reach = len(weight), weight.shape[2] // 2
        spread = gradient
        if stride > 1:
            spread = torch.zeros_like(x)
            spread[:, :, ::stride, ::stride] = gradient
        of_x = F.conv2d(spread, weight.flip(2, 3), padding=reach, groups=channels)

        # A 5x5 kernel is four 3x3 ones that overlap.
        padded, of_weight = F.pad(x, [reach] * 4), torch.empty_like(weight)
        height, width = x.shape[2] + 2, x.shape[3] + 2
        for top in range(0, 2 * reach, 2):
            for left in range(0, 2 * reach, 2):
                window = padded[:, :, top : top + height, left : left + width]
                of_weight[:, :, top : top + 3, left : left + 3] = conv2d_weight(
                    window, (channels, 1, 3, 3), gradient, stride, groups=channels
                )
        of_bias = gradient.sum((0, 2, 3)) if ctx.needs_input_grad[2] else None
        return of_x, of_weight, of_bias, None
