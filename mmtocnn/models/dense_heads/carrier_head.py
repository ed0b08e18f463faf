"""The head that says what text is on."""

from collections.abc import Sequence

import torch
from mmcv.cnn import ConvModule
from mmdet.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn
from torch.nn import functional as F

from mmtocnn.datasets.scene import UNKNOWN
from mmtocnn.formats.classes import CARRIERS

_AWAY_FROM_TEXT = 0.03  # A cell's weight there, beside 1 on text.


@MODELS.register_module()
class CarrierHead(BaseModule):
    """For each cell of the neck's map at stride 16, the logits of ``CARRIERS``.

    Args:
        in_channels: of that map, and of the hidden layer.
        loss_weight: beside the text's losses.
        taught: the carriers that the training data has. An export refuses to redact by others.
            If there are none, results have no carriers.
    """

    def __init__(
        self, in_channels: int, loss_weight: float = 0.25, taught: Sequence[str] = CARRIERS
    ) -> None:
        super().__init__()
        self.loss_weight, self.taught = loss_weight, taught
        self.hidden = ConvModule(in_channels, in_channels, 3, padding=1, norm_cfg=dict(type="BN"))
        self.output = nn.Conv2d(in_channels, len(CARRIERS), 1)

    def init_weights(self) -> None:
        """Keep what the layers began with."""

    def forward(self, x: Tensor) -> Tensor:
        """(N, carriers, H, W) in fp32."""
        return self.output(self.hidden(x)).float()

    def loss(self, x: Tensor, labels: Tensor, kernels: Tensor) -> dict:
        """Cross-entropy, mostly on text and on plates, whose sets leave their text unlabelled.

        Args:
            labels: (N, H, W), as ``LoadScene`` draws them.
            kernels: (N, maps, h, w), the text's targets.
        """
        on_text = F.max_pool2d(kernels.amax(dim=1), kernels.shape[2] // labels.shape[1]) > 0
        weights = torch.where(on_text | (labels == CARRIERS.index("plate")), 1, _AWAY_FROM_TEXT)
        entropy = F.cross_entropy(self(x), labels.long(), ignore_index=UNKNOWN, reduction="none")
        means = (entropy * weights).sum(dim=(1, 2)) / weights.sum(dim=(1, 2))
        return dict(loss_carrier=means.mean() * self.loss_weight)
