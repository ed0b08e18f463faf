"""The neck: the top-down half of an hourglass, from the object branch through the text branch."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from mmdet.registry import MODELS
from mmengine.model import BaseModule, kaiming_init, xavier_init
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.errors import InputError
from mmtocnn.models.necks.fusion import FUSIONS


def _normalised(inputs: int, outputs: int, size: int, **options: Any) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, bias=False, **options)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


_CONVOLUTIONS: dict[str, Callable[..., nn.Module]] = dict(layer=nn.Conv2d, batch=_normalised)


class Residual(nn.Module):
    """Two 3x3 convolutions beside a shortcut. Until it is trained, it changes nothing."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.first = _normalised(channels, channels, 3, padding=dilation, dilation=dilation)
        self.second = _normalised(channels, channels, 3, padding=1)
        nn.init.zeros_(self.second.get_parameter("1.weight"))

    def forward(self, x: Tensor) -> Tensor:
        """A map of the same shape."""
        return self.second(self.first(x).relu_()).add_(x)


@MODELS.register_module()
class HourglassNeck(BaseModule):
    """Up-samples the coarsest map, adds each finer map on the way, and normalises the sum.

    Example:
        ``neck=dict(type="HourglassNeck", in_channels=[256, 512, 512, 512], out_channels=512)``

    Args:
        in_channels: of each input map, finest first. Each has half the size of the one before,
            so four maps make the paper's three up-sampling steps.
        out_channels: of each output map.
        norm: ``"layer"``, once at the end. Or ``"batch"``, after each convolution, which needs
            batches but costs an export no time, and keeps the lateral maps from being drowned.
        dilations: for each map but the coarsest, finest first, those of the residual blocks that
            follow its fusion.
        fusion: how each finer map is fused: ``"sum"``, ``"concat"`` or ``"gate"``.
        num_outs: as for ``FPN``: one map for each of the RPN's strides. The first has the finest
            input's size, and each further one is the one before at half the size.
    """

    def __init__(
        self,
        in_channels: Sequence[int] = (256, 512, 512, 512),
        out_channels: int = 512,
        norm: Literal["layer", "batch"] = "layer",
        dilations: Sequence[Sequence[int]] | None = None,
        fusion: str = "sum",
        num_outs: int = 1,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(init_cfg)
        if fusion not in FUSIONS:
            raise InputError(f"model.neck.fusion is {fusion!r}. Use {', '.join(FUSIONS)}.")
        coarsest, *finer = reversed(in_channels)
        self.num_outs = num_outs
        widths = [coarsest] + [out_channels] * (len(finer) - 1)
        convolution = _CONVOLUTIONS[norm]
        # The top-down, lateral and fusion layers, under the names that stored weights have.
        self.rising = nn.ModuleList(convolution(c, out_channels, 3, padding=1) for c in widths)
        self.skips = nn.ModuleList(convolution(c, out_channels, 1) for c in finer)
        self.joins = nn.ModuleList(FUSIONS[fusion](out_channels, coarsest) for _ in finer)
        self.blocks = nn.ModuleList(
            nn.Sequential(*(Residual(out_channels, dilation) for dilation in level))
            for level in reversed(dilations or [()] * len(finer))
        )
        # Over each position's channels, so that batch, padding and size do not matter.
        self.norm = nn.LayerNorm(out_channels) if norm == "layer" else None

    def init_weights(self) -> None:
        """Start with each map contributing about as much, unless ``init_cfg`` says otherwise."""
        if self.init_cfg or self.norm is None:  # Batch normalisation evens them out by itself.
            super().init_weights()
            return
        for depth, (top_down, lateral) in enumerate(zip(self.rising, self.skips, strict=True)):
            kaiming_init(top_down, mode="fan_in")
            # In ImageNet's VGG-16 each finer block's values are about twice as large.
            xavier_init(lateral, gain=0.5**depth)

    def forward(self, maps: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """``num_outs`` maps, of which the first is (N, out_channels, H, W)."""
        x = self.top_down(maps)[-1]
        x = self.norm(x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2) if self.norm else x.relu_()
        return (x, *(F.avg_pool2d(x, 2**n, ceil_mode=True) for n in range(1, self.num_outs)))

    def top_down(self, maps: Sequence[Tensor]) -> list[Tensor]:
        """The fused map at the size of each input but the coarsest, finest last."""
        x, *finer = reversed(maps)
        fused = []
        levels = zip(self.rising, self.skips, self.joins, self.blocks, finer, strict=True)
        for top_down, lateral, fuse, blocks, fine in levels:
            upsampled = F.interpolate(top_down(x).relu_(), size=fine.shape[-2:])
            x = blocks(fuse(lateral(fine), upsampled, maps[-1]))
            fused.append(x)
        return fused
