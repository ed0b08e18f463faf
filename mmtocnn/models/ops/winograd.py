"""3x3 convolutions with a third fewer multiplications, for CPUs in fp32.

The direct convolution already runs at the processor's peak, so only less arithmetic is faster.
Winograd's F(2, 3), taken along the height, gives two output rows for four 1x3 convolutions in
place of six. With input rows d0 to d3 and kernel rows g0 to g2:

    m0 = (d0 - d2) * g0                      m2 = (d2 - d1) * (g0 - g1 + g2) / 2
    m1 = (d1 + d2) * (g0 + g1 + g2) / 2      m3 = (d3 - d1) * g2
    the upper row = m0 + m1 + m2             the lower row = m1 - m2 + m3
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

# Below these, the additions and the kernel's transform cost more than is saved.
_LEAST_CHANNELS = 128
_LEAST_POSITIONS = 1500


class WinogradConv2d(nn.Conv2d):
    """A padded 3x3 ``Conv2d`` that takes the faster way where there is one."""

    def forward(self, input: Tensor) -> Tensor:
        """The same values as ``Conv2d``'s, within rounding."""
        images, _, height, width = input.shape
        gains = input.is_cpu and not torch.is_autocast_enabled("cpu")  # bf16 is faster without.
        if not gains or height % 2 or images * height * width < _LEAST_POSITIONS:
            return super().forward(input)
        return _Winograd.apply(input, self.weight, self.bias)


def use_winograd(model: nn.Module) -> None:
    """Make each convolution that gains by it a ``WinogradConv2d``. Its weights stay as they are."""
    for conv in model.modules():
        if (
            type(conv) is nn.Conv2d
            and (conv.kernel_size, conv.padding, conv.padding_mode) == ((3, 3), (1, 1), "zeros")
            and (conv.stride, conv.dilation, conv.groups) == ((1, 1), (1, 1), 1)
            and conv.in_channels >= _LEAST_CHANNELS
        ):
            conv.__class__ = WinogradConv2d


class _Winograd(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        g0, g1, g2 = weight.split(1, dim=2)
        outer = g0 + g2
        kernels = [
            kernel.contiguous(memory_format=torch.channels_last)
            for kernel in (g0, (outer + g1).mul_(0.5), outer.sub_(g1).mul_(0.5), g2)
        ]
        ctx.save_for_backward(x, *kernels)
        # Both rows hold m1, so it carries the bias.
        m0, m1, m2, m3 = (
            F.conv2d(_term(x, n), kernels[n], bias if n == 1 else None, padding=(0, 1))
            for n in range(4)
        )
        y = _empty(x.dtype, len(x), len(weight), *x.shape[2:])
        upper, lower = _rows(y)
        torch.add(m0.add_(m1), m2, out=upper)
        torch.sub(m3.add_(m1), m2, out=lower)
        return y

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, *kernels = ctx.saved_tensors
        for_x, for_weight, for_bias = ctx.needs_input_grad
        # The terms are made again, one at a time: keeping them would double the saved memory.
        parts = [
            torch.ops.aten.convolution_backward(
                _product_gradient(gradient, n),
                _term(x, n),
                kernels[n],
                *([len(kernels[n])], [1, 1], [0, 1], [1, 1], False, [0, 0], 1),
                [for_x, for_weight, for_bias and n == 1],
            )
            for n in range(4)
        ]
        of_terms, of_kernels, of_biases = zip(*parts, strict=True)
        return (
            _input_gradient(x, *of_terms) if for_x else None,
            _weight_gradient(*of_kernels) if for_weight else None,
            of_biases[1] if for_bias else None,
        )


def _rows(x: Tensor) -> tuple[Tensor, Tensor]:
    """Views of the even and of the odd rows."""
    return x[:, :, 0::2], x[:, :, 1::2]


def _empty(dtype: torch.dtype, *shape: int) -> Tensor:
    return torch.empty(shape, dtype=dtype, memory_format=torch.channels_last)


def _term(x: Tensor, n: int) -> Tensor:
    """The input of m0, m1, m2 or m3, for every pair of rows. Beyond the edge are zeros."""
    d1, d2 = _rows(x)
    term = _empty(x.dtype, *d1.shape)
    if n == 0:
        torch.neg(d2[:, :, 0], out=term[:, :, 0])
        torch.sub(d2[:, :, :-1], d2[:, :, 1:], out=term[:, :, 1:])
    elif n == 1:
        torch.add(d1, d2, out=term)
    elif n == 2:
        torch.sub(d2, d1, out=term)
    else:
        torch.sub(d1[:, :, 1:], d1[:, :, :-1], out=term[:, :, :-1])
        torch.neg(d1[:, :, -1], out=term[:, :, -1])
    return term


def _product_gradient(gradient: Tensor, n: int) -> Tensor:
    """The gradient of m0, m1, m2 or m3, from that of the output."""
    upper, lower = _rows(gradient)
    if n in (1, 2):
        return upper + lower if n == 1 else upper - lower
    return (upper if n == 0 else lower).contiguous(memory_format=torch.channels_last)


def _input_gradient(x: Tensor, t0: Tensor, t1: Tensor, t2: Tensor, t3: Tensor) -> Tensor:
    result = _empty(x.dtype, *x.shape)
    d1, d2 = _rows(result)
    torch.sub(t1, t2, out=d1).sub_(t3)[:, :, 1:].add_(t3[:, :, :-1])
    torch.add(t1, t2, out=d2).sub_(t0)[:, :, :-1].add_(t0[:, :, 1:])
    return result


def _weight_gradient(k0: Tensor, k1: Tensor, k2: Tensor, k3: Tensor) -> Tensor:
    shared = (k1 + k2).mul_(0.5)
    return torch.cat([k0.add_(shared), k1.sub_(k2).mul_(0.5), k3.add_(shared)], dim=2)
