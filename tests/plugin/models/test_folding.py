from copy import deepcopy

import pytest
import timm
import torch
from mmdet.models import DetDataPreprocessor
from mmdet.structures import DetDataSample

from mmtocnn.models import CropPreprocessor
from mmtocnn.models.ops.depthwise import use_fast_depthwise
from mmtocnn.models.ops.folding import fold_fixed_norms


def test_folded_statistics_give_the_same_values_and_gradients():
    torch.manual_seed(0)
    plain = timm.create_model("mobilenetv4_conv_small").blocks[2][0].double()
    for _ in range(3):
        plain(torch.randn(2, 64, 9, 9).double() + 1)
    folded = deepcopy(plain)
    use_fast_depthwise(folded)
    fold_fixed_norms(folded)
    folded = deepcopy(folded)  # As a moving average of the weights does.
    x, outputs = torch.randn(2, 64, 9, 9).double(), []
    for model in plain, folded:
        for module in model.modules():
            module.training = not isinstance(module, torch.nn.BatchNorm2d)
        outputs.append(model(x))
        outputs[-1].square().sum().backward()
    torch.testing.assert_close(*outputs)
    for ours, theirs in zip(folded.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad)


@pytest.mark.parametrize("sizes", [[(32, 64), (32, 64)], [(32, 64), (64, 32)], [(30, 64)]])
def test_crops_are_normalised_as_mmdetection_does_it(sizes):
    settings = dict(mean=[120, 110, 100], std=[50, 60, 70], bgr_to_rgb=True, pad_size_divisor=32)
    images = [torch.randint(256, (3, *size), dtype=torch.uint8) for size in sizes]
    ours, theirs = (
        kind(**settings)(dict(inputs=images, data_samples=[DetDataSample() for _ in sizes]), True)
        for kind in (CropPreprocessor, DetDataPreprocessor)
    )
    assert torch.equal(ours["inputs"], theirs["inputs"])
    assert ours["data_samples"][0].pad_shape == theirs["data_samples"][0].pad_shape
