"""Mixed precision's one demand on the optimiser: fp16 needs loss scaling, and bf16 does not."""

from typing import Any

import torch
from mmdet.registry import OPTIM_WRAPPER_CONSTRUCTORS
from mmengine.optim import DefaultOptimWrapperConstructor

from mmtocnn.errors import InputError


@OPTIM_WRAPPER_CONSTRUCTORS.register_module()
class AutoAmpConstructor(DefaultOptimWrapperConstructor):
    """Builds an ``AmpOptimWrapper`` where ``model.precision`` comes to fp16 on this machine."""

    def __call__(self, model: Any) -> Any:
        if getattr(getattr(model, "module", model), "compute_dtype", None) == torch.float16:
            if not torch.cuda.is_available():
                raise InputError("model.precision: fp16 trains only on a GPU. Use auto or fp32.")
            self.optim_wrapper_cfg["type"] = "AmpOptimWrapper"
            # If the scaler skips the first step, fused SGD leaves its momentum uninitialised.
            self.optimizer_cfg.pop("fused", None)
        return super().__call__(model)
