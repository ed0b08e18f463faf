"""timm's Muon, made fit for processors without bf16."""

from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from timm.optim import muon

from mmtocnn.models.ops.precision import choose_dtype


class Muon(muon.Muon):
    """Orthogonalises in fp32 where bf16 is emulated, and would take half of a training step."""

    def step(self, closure: Any = None) -> Any:
        """One update."""
        if choose_dtype("auto", self.param_groups[0]["params"][0].device) == torch.bfloat16:
            return super().step(closure)
        in_fp32 = partial(muon.zeropower_via_newtonschulz, dtype=torch.float32)
        with patch.object(muon, "zeropower_via_newtonschulz", in_fp32):
            return super().step(closure)
