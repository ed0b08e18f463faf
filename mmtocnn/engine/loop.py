"""The training loop: resumes in no time, repeats exactly, and stops when the loss diverges."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import torch
from mmdet.registry import LOOPS
from mmengine.runner import IterBasedTrainLoop
from torch import nn
from torch.backends import cudnn

from mmtocnn.datasets import LoadRandomView, ResumableSampler
from mmtocnn.errors import InputError

_LOG_HISTORY = 1000


@LOOPS.register_module()
class StageLoop(IterBasedTrainLoop):
    """``IterBasedTrainLoop`` that resumes a ``ResumableSampler`` without replaying it.

    It takes a ``power`` in ``auto_scale_lr``, to which the ratio of the batches is raised. With
    ``LoadRandomView``, whose crops have one size, cuDNN autotunes the training steps.
    """

    dataloader_iterator: Iterator

    def __init__(self, runner: Any, dataloader: Any, **kwargs: Any) -> None:
        super().__init__(runner, dataloader, **kwargs)
        self.last_images: list[str] = []
        self._batch_size = dataloader["batch_size"] * runner.world_size
        # A config that replaces optim_wrapper whole must not lose loss scaling with it.
        runner.optim_wrapper.setdefault("constructor", "AutoAmpConstructor")
        scaling = runner.auto_scale_lr or {}
        optimizer = runner.optim_wrapper.get("optimizer", {})  # It is built after the loop.
        if scaling.get("enable") and "lr" in optimizer:
            ratio = self._batch_size / scaling["base_batch_size"]
            optimizer["lr"] *= ratio ** scaling.get("power", 1)
            runner.auto_scale_lr = None
        steps = getattr(getattr(self.dataloader.dataset, "pipeline", None), "transforms", ())
        self._autotune = not runner.deterministic and LoadRandomView in map(type, steps)

    def run(self) -> nn.Module:
        """Train to ``max_iters``, and validate at the end even if no step was left."""
        runner = self.runner
        runner.call_hook("before_train")
        runner.optim_wrapper.initialize_count_status(runner.model, self.iter, self.max_iters)
        runner.call_hook("before_train_epoch")
        batches = self._batches()
        while self.iter < self.max_iters and not self.stop_training:
            runner.model.train()
            usual, cudnn.benchmark = cudnn.benchmark, cudnn.benchmark or self._autotune
            try:
                self.run_iter(next(batches))
            finally:
                cudnn.benchmark = usual  # Validation images vary in size.
            self._decide_current_val_interval()
            due = self.val_begin <= self.iter < self.max_iters
            if runner.val_loop and due and self.iter % self.val_interval == 0:
                runner.val_loop.run()
        if runner.val_loop:
            runner.val_loop.run()
        runner.call_hook("after_train_epoch")
        runner.call_hook("after_train")
        return runner.model

    def _batches(self) -> Iterator:
        """The batches from the present step on."""
        sampler = self.dataloader.sampler
        if not (self.iter and isinstance(sampler, ResumableSampler)):
            return islice(self.dataloader_iterator, self.iter, None)
        sampler.seed, sampler.start = self.runner.seed, self.iter * self._batch_size
        self.dataloader_iterator = iter(self.dataloader)
        return self.dataloader_iterator

    def run_iter(self, data_batch: Any) -> None:
        """One step, whose sampling of anchors depends on the seed and the step alone."""
        runner = self.runner
        runner.call_hook("before_train_iter", batch_idx=self.iter, data_batch=data_batch)
        entropy = np.random.SeedSequence([runner.seed, self.iter, runner.rank])
        torch.manual_seed(entropy.generate_state(1).item())
        losses = runner.model.train_step(data_batch, optim_wrapper=runner.optim_wrapper)
        images = [sample.img_path for sample in data_batch["data_samples"]]
        if not losses["loss"].isfinite():
            raise InputError(
                f"step {self.iter + 1}: the loss is {losses['loss'].item()} on {', '.join(images)} "
                f"(the step before: {', '.join(self.last_images) or 'none'}). Nothing of it was "
                "saved. Check those images' labels, or lower optim_wrapper.optimizer.lr."
            )
        self.last_images = images
        runner.call_hook(
            "after_train_iter", batch_idx=self.iter, data_batch=data_batch, outputs=losses
        )
        # mmengine would keep a million values of each, and copy them all at every step.
        for history in runner.message_hub.log_scalars.values():
            history.max_length = _LOG_HISTORY
        self._iter += 1
