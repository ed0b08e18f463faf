"""MMEngine's runner, loop and hooks, as far as we extend them, and the metric."""

import mmtocnn.compat  # noqa: F401  MMDetection cannot be imported before it.
from mmtocnn.engine.checkpoint_hook import StageCheckpointHook
from mmtocnn.engine.loop import StageLoop
from mmtocnn.engine.loss_scaling import AutoAmpConstructor
from mmtocnn.engine.metric import TextMetric
from mmtocnn.engine.runner import StageRunner
from mmtocnn.engine.threshold_hook import ThresholdHook

__all__ = [
    "AutoAmpConstructor",
    "StageCheckpointHook",
    "StageLoop",
    "StageRunner",
    "TextMetric",
    "ThresholdHook",
]
