import pytest
import torch
from torchvision.ops import nms

from mmtocnn.models.ops.nms import blocked_nms


@pytest.mark.parametrize("threshold", [0.3, 0.7])
@pytest.mark.parametrize("count", [0, 1, 256, 3000])
def test_it_keeps_what_torchvision_keeps(count, threshold):
    generator = torch.Generator().manual_seed(count)
    corners = torch.rand(count, 2, generator=generator) * 100
    boxes = torch.cat([corners, corners + torch.rand(count, 2, generator=generator) * 60], dim=1)
    boxes[::50, 2:] = boxes[::50, :2]  # Boxes without area.
    scores = torch.rand(count, generator=generator).round(decimals=2)  # Ties.
    with_scores, kept = blocked_nms(boxes, scores, threshold)
    assert kept.tolist() == nms(boxes, scores, threshold).tolist()
    assert with_scores.tolist() == [[*boxes[n].tolist(), scores[n].item()] for n in kept]
