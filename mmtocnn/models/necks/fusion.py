"""Ways to fuse a lateral map of the text branch with the top-down map from the object branch."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Sum(nn.Module):
    """The paper's fusion, as we read it."""

    def __init__(self, channels: int, object_channels: int) -> None:
        super().__init__()

    def forward(self, text: Tensor, top_down: Tensor, objects: Tensor) -> Tensor:
        """Fuse two (N, C, H, W) maps. ``objects`` is the object branch's own, coarser map."""
        return text.add_(top_down)


class Concatenation(nn.Module):
    """Both maps side by side, narrowed again by a 1x1 convolution."""

    def __init__(self, channels: int, object_channels: int) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(2 * channels, channels, 1)
        nn.init.xavier_normal_(self.narrow.weight)

    def forward(self, text: Tensor, top_down: Tensor, objects: Tensor) -> Tensor:
        """As ``Sum``."""
        return self.narrow(torch.cat([text, top_down], dim=1))


class Gate(nn.Module):
    """The objects scale each of the text map's channels by 0 to 2. Untrained, it is the sum."""

    def __init__(self, channels: int, object_channels: int) -> None:
        super().__init__()
        self.gate = nn.Conv2d(object_channels, channels, 1)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, text: Tensor, top_down: Tensor, objects: Tensor) -> Tensor:
        """As ``Sum``."""
        factors = 2 * self.gate(objects).sigmoid()
        return text * F.interpolate(factors, size=text.shape[-2:]) + top_down


FUSIONS = dict(sum=Sum, concat=Concatenation, gate=Gate)
