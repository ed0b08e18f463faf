"""MMEngine's runner, made to work on a CPU as on a GPU, and to say less."""

import logging
import re
from pathlib import Path
from typing import Any

import torch
from mmdet.registry import RUNNERS
from mmengine.dist import is_distributed, master_only
from mmengine.runner import Runner
from torch import nn

# Of each weight's decay and freezing, and of MMEngine's own use of its old file interface.
_NOISE = re.compile('^paramwise_options|its requires_grad=False|^"(FileClient|HardDiskBackend)"')


@RUNNERS.register_module()
class StageRunner(Runner):
    """Distributes over CPU processes too, and keeps its start-up report to the log file.

    It trains and tests to the same results as the stock ``Runner``: the hooks do that work.
    """

    def __init__(self, *args: Any, default_hooks: dict | None = None, **kwargs: Any) -> None:
        ours = dict(stage=dict(type="StageHook"), threshold=dict(type="ThresholdHook"))
        super().__init__(*args, default_hooks=ours | (default_hooks or {}), **kwargs)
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
        logger.addFilter(lambda record: not _NOISE.search(str(record.msg)))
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

    @master_only
    def dump_config(self) -> None:
        """Keep the config beside the log. In ``work_dir`` it could replace the user's own file."""
        self.cfg.dump(str(Path(self.log_dir, "config.py")))
