"""A warm-up whose length follows the run's."""

from typing import Any

from mmdet.registry import PARAM_SCHEDULERS
from mmengine.optim import LinearLR


@PARAM_SCHEDULERS.register_module()
class WarmupLR(LinearLR):
    """``LinearLR`` over the first ``share`` of the run, which the runner ends at ``end``."""

    def __init__(self, optimizer: Any, end: int, share: float = 0.1, **kwargs: Any) -> None:
        # LinearLR needs a second step to reach the full rate.
        super().__init__(optimizer, end=max(2, round(share * end)), **kwargs)
