"""The compact model's dense head."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmengine.model import BaseModule
from mmengine.structures import InstanceData
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.datasets.kernel_targets import draw_targets
from mmtocnn.inference.kernels import decode
from mmtocnn.models.ops.precision import in_float32
from mmtocnn.structures import FoundText

_PRIOR_LOGIT = -5.0


@MODELS.register_module()
class KernelHead(BaseModule):
    """For each class, a map of kernels and one of text height: see ``mmtocnn.inference.kernels``.

    Args:
        in_channels: of the one input map.
        feat_channels: of the hidden layer.
        num_classes: word and line; or in stage 1, text and the objects.
        stride: of the input map, in pixels.
        cell: of the output maps, in pixels. It divides the stride.
        fine_print: add a map of the text that is too small to outline.
        least_area: in cells. An image's loss is divided by its kernels' area plus this.
        direction_weight: of the loss on the text's direction, which shares the map of small text.
    """

    def __init__(
        self,
        in_channels: int,
        feat_channels: int,
        num_classes: int,
        stride: int,
        cell: int,
        fine_print: bool = True,
        least_area: float = 300.0,
        direction_weight: float = 0.0,
        train_cfg: Any = None,
        test_cfg: Any = None,
    ) -> None:
        super().__init__()
        self.num_classes, self.fine_print, self.least_area = num_classes, fine_print, least_area
        self.cell, self.upscale, self.direction_weight = cell, stride // cell, direction_weight
        self.hidden = nn.Sequential(
            nn.Conv2d(in_channels, feat_channels, 3, padding=1, bias=False),
            nn.BatchNorm2d(feat_channels),
            nn.ReLU(inplace=True),
        )
        self.output = nn.Conv2d(feat_channels, (num_classes + fine_print) * 2 * self.upscale**2, 1)

    @torch.no_grad()
    def init_weights(self) -> None:
        """Start with background nearly everywhere."""
        assert self.output.bias is not None
        nn.init.normal_(self.output.weight, std=0.01)
        self.output.bias.zero_().view(-1, 2, self.upscale**2)[:, 0] = _PRIOR_LOGIT

    def forward(self, x: Sequence[Tensor]) -> Tensor:
        """(N, maps, 2, H, W) in fp32: each map's logits, and its logarithmic text height."""
        hidden = self.hidden(x[0])
        if hidden.dtype == torch.float32:
            outputs = self.output(hidden)  # As a convolution, which an exported model runs faster.
        else:
            outputs = in_float32(self.output, hidden.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
        return F.pixel_shuffle(outputs.contiguous(), self.upscale).unflatten(1, (-1, 2))

    def loss(self, x: Sequence[Tensor], batch_data_samples: list[DetDataSample]) -> dict:
        """The losses against the samples' targets."""
        maps = self(x)
        return self.loss_by_targets(maps, self.targets_for(maps, batch_data_samples))

    def targets_for(self, maps: Tensor, samples: list[DetDataSample]) -> Tensor:
        """The (N, 3, maps, H, W) targets of what ``forward`` gave."""
        size = maps.shape[3], maps.shape[4]
        return torch.stack([self.targets_of(s, size).to(maps.device) for s in samples]).float()

    def targets_of(self, sample: DetDataSample, size: tuple[int, int]) -> Tensor:
        """What ``PackKernelTargets`` drew, unless the pipeline drew none that fit this head."""
        drawn, maps = sample.get("kernel_targets"), self.num_classes + self.fine_print
        if drawn is not None and drawn.shape[1:] == (maps, *size):
            return drawn
        layout = size, self.cell, self.num_classes, self.fine_print
        return torch.from_numpy(draw_targets(sample, *layout))

    def loss_by_targets(self, maps: Tensor, targets: Tensor) -> dict:
        """Cross-entropy and Dice on the kernels, and within them L1 on height and L2 on direction.

        Each is taken image by image, so that a full page does not drown a photograph's one word.

        Args:
            maps: as ``forward`` gives them.
            targets: (N, 3, maps, H, W), as ``draw_targets`` gives them.
        """
        logits, values = maps.unbind(dim=2)
        kernels, wanted, weights = targets.unbind(dim=1)
        cells, inside, classes = (2, 3), kernels * weights, slice(self.num_classes)
        areas, scores = inside.sum(cells), logits.sigmoid()
        shares = 1 / (areas + self.least_area) / len(logits)
        entropy = (F.softplus(logits) - logits * kernels) * weights  # Faster than PyTorch's own.
        dice = (scores - kernels).square().mul(weights).sum(cells) / (
            (scores.square() + kernels.square()).mul(weights).sum(cells) + self.least_area / 5
        )
        errors = values - wanted
        heights = (errors[:, classes].abs() * inside[:, classes]).sum(cells)
        losses = dict(
            loss_kernel=(entropy.sum(cells) * shares).sum() / 2,
            loss_dice=dice.sum() / len(logits),
            loss_height=(heights * shares[:, classes]).sum(),
        )
        if self.fine_print and self.direction_weight:
            directions = (errors[:, -1:].square() * inside[:, classes]).sum(cells)
            losses["loss_direction"] = (
                directions * shares[:, classes]
            ).sum() * self.direction_weight
        return losses

    def predict(
        self, x: Sequence[Tensor], batch_data_samples: list[DetDataSample], rescale: bool = False
    ) -> list[InstanceData]:
        """Each image's rectangles of every class, from this one forward pass."""
        results = []
        for maps, sample in zip(self(x).cpu().numpy(), batch_data_samples, strict=True):
            factors = np.divide(1, sample.scale_factor if rescale else 1)
            found = (decode(k, h, None, self.cell) for k, h in maps[: self.num_classes])
            parts = [instances(shapes.scaled(factors), n) for n, shapes in enumerate(found)]
            results.append(InstanceData.cat(parts))
        return results


def instances(found: FoundText, label: int) -> InstanceData:
    """The shapes of one class, as MMDetection's results."""
    arrays = dict(polygons=found.polygons, bboxes=found.boxes, scores=found.scores)
    tensors = {name: torch.from_numpy(array).float() for name, array in arrays.items()}
    return InstanceData(**tensors, labels=torch.full((len(found),), label))
