"""MMEngine's runner, loop and hooks, as far as we extend them, and the metric."""

import mmtocnn.compat  # noqa: F401  MMDetection cannot be imported before it.
from mmtocnn.engine.checkpoint_hook import StageCheckpointHook
from mmtocnn.engine.distill_hook import DistillHook
from mmtocnn.engine.loop import StageLoop
from mmtocnn.engine.loss_scaling import AutoAmpConstructor
from mmtocnn.engine.metric import TextMetric
from mmtocnn.engine.runner import StageRunner
from mmtocnn.engine.threshold_hook import ThresholdHook
from mmtocnn.engine.warmup import WarmupLR

__all__ = [
    "AutoAmpConstructor",
    "DistillHook",
    "StageCheckpointHook",
    "StageLoop",
    "StageRunner",
    "TextMetric",
    "ThresholdHook",
    "WarmupLR",
]
