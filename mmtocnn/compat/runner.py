"""mmengine's runner, made to work on a CPU as on a GPU, and to say less."""

import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from mmengine.dist import is_distributed, is_main_process
from mmengine.runner import Runner
from torch import nn

from mmtocnn.compat.checkpoints import guard_mmengine_loading

_STACK_MODULES = r"(mmcv|mmdet|mmengine|torch)(\.|$)"


def ignore_stack_warnings() -> None:
    """Hide the stack's notices about its own use of old interfaces. No user can act on them."""
    for category in (DeprecationWarning, FutureWarning):
        warnings.filterwarnings("ignore", category=category, module=_STACK_MODULES)
    warnings.filterwarnings("ignore", message="torch.meshgrid: in an upcoming release")
    # A 1x1 kernel has the same order in memory in either layout.
    warnings.filterwarnings("ignore", message=r"(?s)Grad strides do not match.*, 1, 1\], strides")


def _is_not_about_one_weight(record: logging.LogRecord) -> bool:
    """With a ``paramwise_cfg``, mmengine logs each decay and warns of each frozen weight."""
    text = str(record.msg)
    return not (text.startswith("paramwise_options") or "its requires_grad=False" in text)


class PortableRunner(Runner):
    """Distributes over CPU processes too, and keeps its start-up report to the log file."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        guard_mmengine_loading()
        ignore_stack_warnings()
        super().__init__(*args, **kwargs)
        for handler, level in self._console_levels.items():
            handler.setLevel(level)

    def setup_env(self, env_cfg: dict) -> None:
        """Join the other processes. mmengine's own way needs a GPU."""
        if self.launcher == "pytorch" and not torch.cuda.is_available() and not is_distributed():
            torch.distributed.init_process_group("gloo")
        super().setup_env(env_cfg)

    def wrap_model(self, model_wrapper_cfg: dict | None, model: nn.Module) -> nn.Module:
        """Put the model on its device, inside DDP if there are several processes."""
        if self.distributed and model_wrapper_cfg is None:
            model_wrapper_cfg = dict(
                broadcast_buffers=False,
                gradient_as_bucket_view=True,
                find_unused_parameters=self.cfg.get("find_unused_parameters", False),
            )
            if not torch.cuda.is_available():
                model_wrapper_cfg["device_ids"] = None
        return super().wrap_model(model_wrapper_cfg, model)

    def build_logger(self, *args: Any, **kwargs: Any) -> logging.Logger:
        """The stock logger, silent on the console until the runner is built."""
        logger = super().build_logger(*args, **kwargs)
        logger.addFilter(_is_not_about_one_weight)
        self._console_levels = {
            h: h.level for h in logger.handlers if type(h) is logging.StreamHandler
        }
        for handler in self._console_levels:
            handler.setLevel(logging.ERROR)
        return logger

    def _log_env(self, env_cfg: dict) -> None:
        # The stock report runs the compilers to ask their versions.
        self.logger.info(
            f"PyTorch {torch.__version__}, seed {self.seed}, {self.world_size} processes"
        )

    def dump_config(self) -> None:
        """Keep the config beside the log. In ``work_dir`` it could replace the user's own file."""
        if is_main_process():
            self.cfg.dump(str(Path(self.log_dir, "config.py")))
