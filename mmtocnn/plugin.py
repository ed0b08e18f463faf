"""Registers TO-CNN's parts in MMDetection's registries.

Example:
    In any MMDetection config: ``custom_imports = dict(imports=["mmtocnn.plugin"])``
"""

from mmtocnn.compat.configs import accept_shipped_bases  # First: it prepares mmcv.

# isort: split
from mmtocnn import datasets, engine, models
from mmtocnn.engine.loaders import accept_auto_settings
from mmtocnn.experiments.ablations import apply_ablations_at_load
from mmtocnn.experiments.stage_hook import StageHook

__all__ = ["StageHook", "datasets", "engine", "models"]

accept_shipped_bases()
accept_auto_settings()
apply_ablations_at_load()
