"""The compact backbone: an object branch and a text branch, each a MobileNet."""

from collections.abc import Sequence
from typing import Any

from mmdet.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.errors import InputError
from mmtocnn.models.backbones.branches import branches_of, bridge, frozen_of
from mmtocnn.models.backbones.pretrained import read_pretrained


class MobileBranch(nn.Module):
    """A MobileNetV4 of timm's, without its last, wide convolution.

    Args:
        from_image: false leaves out the layers down to stride 4, and takes a map at that stride.
    """

    def __init__(self, architecture: str, from_image: bool = True) -> None:
        import timm  # It takes a second, which a run of the VGG-16 model need not wait.

        super().__init__()
        whole: Any = timm.create_model(architecture)
        self.conv_stem, self.bn1, self.blocks = whole.conv_stem, whole.bn1, whole.blocks[:-1]
        self.widths = [_width(block) for block in self.blocks]
        if not from_image:
            self.conv_stem = self.bn1 = self.blocks[0] = nn.Identity()

    def forward(self, x: Tensor) -> list[Tensor]:
        """The maps at strides 4, 8, 16 and 32."""
        maps = [self.bn1(self.conv_stem(x))]
        for block in self.blocks:
            maps.append(block(maps[-1]))
        return maps[1:]


def _width(block: nn.Module) -> int:
    return [m.out_channels for m in block.modules() if isinstance(m, nn.Conv2d)][-1]


@MODELS.register_module()
class DualMobileNet(BaseModule):
    """Two MobileNets. Objects are larger than their text, so theirs sees the image at half size.

    The output is the text branch's maps at strides 4 to 32, and then the object branch's last, at
    stride 64. Without the text branch it is that last map alone.

    Args:
        with_text_branch: false in stage 1.
        frozen_branches: any of ``"object"`` and ``"text"``. Their statistics stay fixed too.
        architecture: one of timm's MobileNetV4 names.
        pretrained: as for ``DualVGG``.
        withhold_objects: hand on zeros in place of the object branch's maps.
        stacked: the text branch begins at stride 4, and sees the object branch's maps,
            up-sampled, in place of the image.
    """

    def __init__(
        self,
        with_text_branch: bool = True,
        frozen_branches: Sequence[str] = (),
        architecture: str = "mobilenetv4_conv_small",
        pretrained: str | None = "timm/mobilenetv4_conv_small.e2400_r224_in1k",
        withhold_objects: bool = False,
        stacked: bool = False,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(init_cfg)
        self.pretrained, self.withhold_objects = pretrained, withhold_objects
        self.object_branch = MobileBranch(architecture)
        self.text_branch = MobileBranch(architecture, not stacked) if with_text_branch else None
        widths = self.object_branch.widths
        self.bridge = bridge(widths, widths[0]) if stacked and with_text_branch else None
        self._frozen = frozen_of(self, frozen_branches)
        for branch in self._frozen:
            branch.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> "DualMobileNet":
        """Switch modes, but leave a frozen branch's batch normalisation as it is."""
        super().train(mode)
        for branch in self._frozen:
            branch.eval()
        return self

    def init_weights(self) -> None:
        """Fill both branches from ``pretrained``, unless ``init_cfg`` says otherwise."""
        if self.init_cfg:
            super().init_weights()
        elif self.pretrained:
            weights = read_pretrained(self.pretrained, prefix="")
            for branch in branches_of(self).values():
                wanted = branch.state_dict()
                if any(
                    getattr(weights.get(n), "shape", None) != v.shape for n, v in wanted.items()
                ):
                    raise InputError(
                        f"{self.pretrained}: these are not the weights of this backbone's "
                        "architecture. Set model.backbone.pretrained to ones that are, or to None."
                    )
                branch.load_state_dict({name: weights[name] for name in wanted})

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        """The feature maps of (N, 3, H, W) images."""
        maps = self.object_branch(F.avg_pool2d(images, 2))
        if self.withhold_objects:
            maps = [level * 0 for level in maps]
        if self.text_branch is None:
            return (maps[-1],)
        seen = F.interpolate(self.bridge(maps)[0], scale_factor=2) if self.bridge else images
        return (*self.text_branch(seen), maps[-1])
