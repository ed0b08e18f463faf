"""The compact backbone: an object branch and a text branch, each a MobileNet."""

from collections.abc import Sequence
from typing import Any

import torch
from mmdet.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.errors import InputError
from mmtocnn.models.backbones.branches import branches_of, bridge, frozen_of
from mmtocnn.models.backbones.pretrained import read_pretrained

_STAGES = [1, 2, 3, 4]  # At strides 4 to 32. timm's ``features_only`` ends in a wider fifth.


def _mobilenet(architecture: str) -> Any:
    import timm  # It takes a second, which a run of the VGG-16 model need not wait.

    branch: Any = timm.create_model(architecture)
    branch.prune_intermediate_layers(_STAGES, extra_blocks=True)
    return branch


def _maps(branch: Any, x: Tensor) -> list[Tensor]:
    return branch.forward_intermediates(x, _STAGES, intermediates_only=True, extra_blocks=True)


def _halved(images: Tensor) -> Tensor:
    if torch.compiler.is_exporting():
        return F.avg_pool2d(images, 2)
    # The same values. PyTorch's pooling is four times slower over three channels.
    rows = images[:, :, :-1:2] + images[:, :, 1::2]
    return (rows[..., :-1:2] + rows[..., 1::2]).mul_(0.25)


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
        self.object_branch = _mobilenet(architecture)
        self.text_branch = _mobilenet(architecture) if with_text_branch else None
        widths = [b[-1].feature_info("bottleneck")["num_chs"] for b in self.object_branch.blocks]
        self.bridge = bridge(widths, widths[0]) if stacked and with_text_branch else None
        if self.bridge and (text := self.text_branch):
            text.conv_stem = text.bn1 = text.blocks[0] = nn.Identity()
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
        maps = _maps(self.object_branch, _halved(images))
        if self.withhold_objects:
            maps = [level * 0 for level in maps]
        if self.text_branch is None:
            return (maps[-1],)
        seen = F.interpolate(self.bridge(maps)[0], scale_factor=2) if self.bridge else images
        return (*_maps(self.text_branch, seen), maps[-1])


@MODELS.register_module()
class SceneMobileNet(DualMobileNet):
    """Two MobileNets, of which the object branch sees the whole picture and not the text's crop.

    Without the text branch, the output is that of ``objects``.
    """

    def __init__(self, stacked: bool = False, **kwargs: Any) -> None:
        if stacked:
            raise InputError("model.backbone.stacked: needs branches that see the same image.")
        super().__init__(**kwargs)

    def objects(self, scenes: Tensor) -> tuple[Tensor, ...]:
        """The object branch's maps at strides 8 to 32."""
        return tuple(_maps(self.object_branch, scenes)[1:])

    def forward(self, images: Tensor, context: Tensor | None = None) -> tuple[Tensor, ...]:
        """The text branch's maps at strides 4 to 32, and then ``context`` or zeros in its place."""
        if self.text_branch is None:
            return self.objects(images)
        maps = _maps(self.text_branch, images)
        if context is None or self.withhold_objects:
            context = torch.zeros_like(maps[-1])
        return (*maps, context)
