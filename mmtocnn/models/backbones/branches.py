"""What the dual backbones share: naming their branches, and stacking one on the other."""

from collections.abc import Sequence

from torch import nn

from mmtocnn.errors import InputError
from mmtocnn.models.necks.hourglass import HourglassNeck


def branches_of(backbone: nn.Module) -> dict[str, nn.Module]:
    """Those of the ``object`` and the ``text`` branch that it has."""
    children = backbone.named_children()
    return {name.removesuffix("_branch"): c for name, c in children if name.endswith("_branch")}


def frozen_of(backbone: nn.Module, frozen_branches: Sequence[str]) -> list[nn.Module]:
    """The branches that a config's ``frozen_branches`` names."""
    branches = branches_of(backbone)
    if not set(frozen_branches) <= set(branches):
        raise InputError(
            f"model.backbone.frozen_branches is {frozen_branches!r}. It must be a list of "
            f"this backbone's branches, which are {list(branches)}."
        )
    return [branches[name] for name in frozen_branches]


def bridge(object_channels: Sequence[int], text_channels: int) -> HourglassNeck:
    """Three up-sampling layers and a normalisation, from the object branch into the text branch."""
    neck = HourglassNeck(object_channels, text_channels)
    neck.init_weights()  # A backbone's own initialisation fills its branches alone.
    return neck
