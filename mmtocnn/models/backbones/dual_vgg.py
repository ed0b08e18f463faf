"""The backbone: an object branch and a text branch, each a VGG-16."""

from collections.abc import Sequence
from itertools import chain

import torch
from mmdet.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.errors import InputError
from mmtocnn.models.backbones.branches import branches_of, bridge, frozen_of
from mmtocnn.models.backbones.pretrained import read_pretrained

# Each block's count of convolutions, and its width as a multiple of the first block's.
_BLOCKS = ((2, 1), (2, 2), (3, 4), (3, 8), (3, 8))


def _pool(x: Tensor) -> Tensor:
    # Rounding up keeps the last row and column of an odd size.
    return F.max_pool2d(x, 2, ceil_mode=True)


class VGG16(nn.Module):
    """The thirteen convolutions of VGG-16, named ``conv1`` to ``conv5`` by block.

    Args:
        first: 3 leaves out the blocks before conv3, and takes a map at stride 4 for the image.
    """

    def __init__(self, base_channels: int, first: int = 1) -> None:
        super().__init__()
        channels = 3 if first == 1 else base_channels * _BLOCKS[first - 2][1]
        for number, (depth, factor) in enumerate(_BLOCKS[first - 1 :], start=first):
            block = nn.ModuleList()
            for _ in range(depth):
                block.append(nn.Conv2d(channels, base_channels * factor, 3, padding=1))
                channels = base_channels * factor
            self.add_module(f"conv{number}", block)

    def forward(self, x: Tensor, keep: int) -> list[Tensor]:
        """The outputs of the last ``keep`` blocks. conv5's is at stride 16."""
        maps, blocks = [], list(self.children())
        for index, block in enumerate(blocks):
            if index:
                x = _pool(x)
            for conv in block.children():
                x = conv(x).relu_()
            if index >= len(blocks) - keep:
                maps.append(x)
        return maps


@MODELS.register_module()
class DualVGG(BaseModule):
    """Two VGG-16s that both see the image.

    Example:
        ``backbone=dict(type="DualVGG", frozen_branches=["object"])``

    The output is the text branch's conv3, conv4 and conv5 and then the object branch's pooled
    conv5: strides 4, 8, 16 and 32, with 4, 8, 8 and 8 times ``base_channels``. Without the text
    branch it is the object branch's conv5 alone, at stride 16. Sizes are rounded up.

    Args:
        with_text_branch: false in stage 1.
        frozen_branches: any of ``"object"`` and ``"text"``.
        frozen_blocks: how many of each branch's five blocks, from the first, do not learn.
        base_channels: conv1's width. ImageNet's weights need 64.
        pretrained: a name on Hugging Face, a folder with ``model.safetensors``, or None for
            random weights. They expect RGB, normalised by ImageNet's mean and deviation.
        stacked: the text branch begins at conv3, and sees the object branch's maps, up-sampled
            to stride 4, in place of the image.
        withhold_objects: hand on zeros in place of the object branch's maps.
    """

    def __init__(
        self,
        with_text_branch: bool = True,
        frozen_branches: Sequence[str] = (),
        frozen_blocks: int = 0,
        base_channels: int = 64,
        pretrained: str | None = "timm/vgg16.tv_in1k",
        stacked: bool = False,
        withhold_objects: bool = False,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(init_cfg)
        self.pretrained, self.withhold_objects = pretrained, withhold_objects
        self.object_branch = VGG16(base_channels)
        self.text_branch = VGG16(base_channels, 3 if stacked else 1) if with_text_branch else None
        widths = [base_channels * factor for factor in (4, 8, 8, 8)]
        self.bridge = bridge(widths, 2 * base_channels) if stacked and with_text_branch else None
        frozen = frozen_of(self, frozen_branches)
        for branch in branches_of(self).values():
            for name, block in branch.named_children():
                if branch in frozen or int(name.removeprefix("conv")) <= frozen_blocks:
                    block.requires_grad_(False)

    def init_weights(self) -> None:
        """Fill both branches from ``pretrained``, unless ``init_cfg`` says otherwise."""
        if self.init_cfg:
            super().init_weights()
        elif self.pretrained:
            self._load_imagenet(self.pretrained)
        else:
            for conv in chain(*(branch.modules() for branch in branches_of(self).values())):
                if isinstance(conv, nn.Conv2d) and conv.bias is not None:
                    nn.init.kaiming_normal_(conv.weight, nonlinearity="relu")
                    nn.init.zeros_(conv.bias)

    @torch.no_grad()
    def _load_imagenet(self, source: str) -> None:
        weights = read_pretrained(source, prefix="features.")
        layers = sorted({int(name.partition(".")[0]) for name in weights})
        names = [f"{layer}.{kind}" for layer in layers for kind in ("weight", "bias")]
        values = [weights[name] for name in names if name in weights]
        for branch in branches_of(self).values():
            parameters = list(branch.parameters())
            if branch is self.text_branch:  # If stacked, it lacks the first layers.
                values = values[-len(parameters) :]
            if [p.shape for p in parameters] != [v.shape for v in values]:
                raise InputError(
                    f"{source}: these are not the weights of a VGG-16 of this backbone's width. "
                    "Set model.backbone.pretrained to ones that are, or to None."
                )
            for parameter, value in zip(parameters, values, strict=True):
                parameter.copy_(value)

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        """The feature maps of (N, 3, H, W) images."""
        maps = self.object_branch(images, keep=3 if self.bridge else 1)
        if self.withhold_objects:
            maps = [level * 0 for level in maps]
        if self.text_branch is None:
            return (maps[-1],)
        objects = _pool(maps[-1])
        [seen] = self.bridge([*maps, objects]) if self.bridge else [images]
        return (*self.text_branch(seen, keep=3), objects)
