import copy

import pytest
import torch

from mmtocnn.models.ops.winograd import WinogradConv2d, use_winograd


def convolutions(bias=True):
    torch.manual_seed(0)
    direct = torch.nn.Conv2d(128, 8, 3, padding=1, bias=bias)
    fast = copy.deepcopy(direct)
    use_winograd(fast)
    assert type(fast) is WinogradConv2d
    return direct, fast


def values_and_gradients(conv, x, dtype=None):
    with torch.autocast("cpu", dtype, enabled=dtype is not None):
        y = conv(x)
    upstream = torch.randn(y.shape, generator=torch.Generator().manual_seed(1)).to(y.dtype)
    learning = [value for value in (x, *conv.parameters()) if value.requires_grad]
    return y, *torch.autograd.grad(y, learning, upstream)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("first_to_learn", [True, False])
@pytest.mark.parametrize("shape", [(1, 40, 41), (2, 2, 400), (1, 1600, 1), (1, 41, 40)])
def test_values_and_gradients_are_the_direct_convolutions(shape, first_to_learn, bias):
    direct, fast = (conv.double() for conv in convolutions(bias))
    x = torch.randn(shape[0], 128, *shape[1:], dtype=torch.double, requires_grad=not first_to_learn)
    found = values_and_gradients(fast, x)
    assert ("Winograd" in found[0].grad_fn.name()) == (shape[1] % 2 == 0)
    torch.testing.assert_close(found, values_and_gradients(direct, x))


def test_in_bf16_it_is_the_direct_convolution():
    direct, fast = convolutions()
    x = torch.randn(1, 128, 40, 40, requires_grad=True)
    found, expected = (values_and_gradients(conv, x, torch.bfloat16) for conv in (fast, direct))
    torch.testing.assert_close(found, expected, rtol=0, atol=0)


@pytest.mark.parametrize("odd", [dict(stride=2), dict(groups=2), dict(dilation=2), dict(padding=0)])
def test_other_convolutions_are_left_alone(odd):
    conv = torch.nn.Conv2d(128, 8, 3, **{"padding": 1, **odd})
    use_winograd(conv)
    assert type(conv) is torch.nn.Conv2d
