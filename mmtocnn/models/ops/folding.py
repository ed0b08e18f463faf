"""Training with fixed batch normalisation folded into the convolution before it.

Scaling the small kernel and not the large map saves two passes over memory, forward and backward.
"""

from functools import partial
from itertools import pairwise
from typing import Any

import torch
from mmengine.model.efficient_conv_bn_eval import efficient_conv_bn_eval_forward
from torch import Tensor, nn


def fold_fixed_norms(model: nn.Module) -> None:
    """Fold each ``BatchNorm2d`` that follows a convolution, whenever it trains in eval mode.

    MMEngine's own switch traces the model, which loses the activation within timm's norm layers.
    """
    for parent in model.modules():
        for conv, norm in pairwise(parent.children()):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                vars(conv)["forward"] = partial(_convolve, conv, norm)
                vars(norm)["forward"] = partial(_normalise, norm)


def _is_folded(norm: nn.Module) -> bool:
    return not norm.training and torch.is_grad_enabled() and not torch.compiler.is_exporting()


def _convolve(conv: nn.Conv2d, norm: nn.BatchNorm2d, x: Tensor) -> Tensor:
    if _is_folded(norm):
        return efficient_conv_bn_eval_forward(norm, conv, x)
    return type(conv).forward(conv, x)


def _normalise(norm: Any, x: Tensor) -> Tensor:
    if _is_folded(norm):
        return norm.act(x) if hasattr(norm, "act") else x
    return type(norm).forward(norm, x)
