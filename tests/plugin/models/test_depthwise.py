from copy import deepcopy

import pytest
import torch
from torch import nn

from mmtocnn.models.ops.depthwise import Depthwise, use_fast_depthwise


@pytest.mark.parametrize("size", [(8, 8), (7, 10), (1, 2)])
@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize("kernel", [3, 5])
def test_values_and_gradients_are_those_of_the_plain_layer(kernel, stride, size):
    torch.manual_seed(0)
    plain = nn.Conv2d(16, 16, kernel, stride, kernel // 2, groups=16, bias=False)
    fast = deepcopy(plain)
    use_fast_depthwise(fast)
    assert isinstance(fast, Depthwise)
    x = torch.randn(2, 16, *size).contiguous(memory_format=torch.channels_last).requires_grad_()
    results = []
    for layer in plain, fast:
        output = layer(x)
        results.append([output, *torch.autograd.grad(output.square().sum(), [x, layer.weight])])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
