"""The runner of one stage: where its weights come from, and what it saves."""

import itertools
from contextlib import nullcontext
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from mmdet.registry import RUNNERS
from mmengine.config import Config
from mmengine.dist import barrier, is_main_process
from mmengine.model import is_model_wrapper
from torch import nn

from mmtocnn.compat.runner import PortableRunner
from mmtocnn.engine.checkpoints import FORMAT, Checkpoint
from mmtocnn.engine.memory import reuse_freed_memory
from mmtocnn.engine.metric import TextMetric
from mmtocnn.errors import InputError
from mmtocnn.experiments.run_folder import WORK_DIRS, RunFolder, mismatch, require_previous
from mmtocnn.experiments.stages import Stage

_OBJECT_BRANCH = "backbone.object_branch."
_GPU_WORKERS = 4
_runner_numbers = itertools.count(1)


@RUNNERS.register_module()
class StageRunner(PortableRunner):
    """Trains or tests one stage.

    A run resumes from its own checkpoints, or else starts from ``load_from``, or else from the
    finished stage before it. From a stage 1 a later stage takes the object branch, and from any
    other checkpoint every weight.
    """

    stage: Stage
    threshold: float | None = None
    _start: Checkpoint | None = None
    _resumed: Checkpoint | None = None
    _inputs: dict[int, str]

    @classmethod
    def from_cfg(cls, cfg: Config) -> "StageRunner":
        """The runner of a config file's stage, for MMDetection's own scripts."""
        return cls.from_stage(Stage.of(cfg), Path(cfg.work_dir))

    @classmethod
    def from_stage(cls, stage: Stage, work_dir: Path, launcher: str | None = None) -> "StageRunner":
        """The runner of ``stage``, which keeps its logs and checkpoints in ``work_dir``."""
        reuse_freed_memory()
        # Formatting the config for the logs takes longer than building the model.
        cfg = Config(stage.cfg.to_dict(), filename=stage.cfg.filename, format_python_code=False)
        cfg.work_dir = str(work_dir)
        # mmengine gives runners with one name, begun in one second, the same logs and folders.
        cfg.experiment_name = f"{stage.name}_{next(_runner_numbers)}"
        cfg.launcher = launcher or cfg.get("launcher", "none")
        for loader in filter(
            None, (cfg.get(f"{use}_dataloader") for use in ("train", "val", "test"))
        ):
            # On a CPU the cores are busy with the network, and a worker would only stall them.
            loader.setdefault("num_workers", _GPU_WORKERS if torch.cuda.is_available() else 0)
        runner = super().from_cfg(cfg)
        runner.stage = stage
        return runner

    @cached_property
    def folder(self) -> RunFolder:
        """Where this run's checkpoints lie."""
        return RunFolder(Path(self.work_dir))

    @property
    def detector(self) -> nn.Module:
        """The model, without DDP around it."""
        return self.model.module if is_model_wrapper(self.model) else self.model

    def train(self, resume: bool | Path | None = None) -> nn.Module:
        """Train to the end.

        Args:
            resume: true to go on from the folder's newest checkpoint if there is one, or the
                checkpoint to go on from. By default the config's ``resume``.
        """
        resume = self._resume if resume is None else resume
        with self.folder.locked() if is_main_process() else nullcontext():
            latest = self._own_latest(bool(resume))
            if latest and latest.path == self.folder.final:
                self.logger.info(f"{latest.path} is finished already.")
                latest.load_into(self.detector)
                return self.model
            self._resumed = Checkpoint.read(resume) if isinstance(resume, Path) else latest
            if self._resumed:
                self._place_sampler(self._resumed)
            elif self.cfg.get("load_from"):
                self._start = Checkpoint.read(self.cfg.load_from)
            elif self.stage.previous:
                self._start = require_previous(self.stage, [self.folder.path.parent, WORK_DIRS])
            source = self._resumed or self._start
            # A resumed run adopts mended labels for all its stages, or the next would refuse it.
            self._inputs = {
                **(source.meta.get("inputs", {}) if source else {}),
                **{s.number: s.inputs_digest for s in self.stage.chain if s.inputs_digest},
            }
            del latest, source  # They would keep a pruned file on the disk.
            barrier()  # No process may find a checkpoint that this very run has written.
            return super().train()

    def _own_latest(self, resume: bool) -> Checkpoint | None:
        """The folder's newest checkpoint, provided that this run may build on it."""
        latest = self.folder.latest()
        if latest:
            self._require_own(latest)
        if latest and not resume:
            finished = latest.path == self.folder.final
            state = "has finished" if finished else "has begun. Add --resume to go on with it"
            raise InputError(
                f"{self.folder.path}: this run {state}. To train it anew, give another "
                "--work-dir or delete the folder."
            )
        return latest

    def _require_own(self, checkpoint: Checkpoint) -> None:
        if why := mismatch(checkpoint, self.stage):
            raise InputError(
                f"{checkpoint.path}: was trained with {why}. Give another "
                "--work-dir; to start from its weights, add --cfg-options load_from=CHECKPOINT."
            )

    def _place_sampler(self, checkpoint: Checkpoint) -> None:
        self._require_own(checkpoint)
        meta = checkpoint.meta
        if "optimizer" not in checkpoint.content:
            raise InputError(f"{checkpoint.path}: ends its run, so there is nothing to resume.")
        if meta["processes"] != self.world_size:
            raise InputError(
                f"{checkpoint.path}: was trained by {meta['processes']} processes, not "
                f"{self.world_size}. Resume with as many, since batch and rate depend on it."
            )
        self.set_randomness(**{**self._randomness_cfg, "seed": meta["seed"]})
        self._train_dataloader["sampler"]["start"] = meta["iter"] * self._batch_size

    @cached_property
    def _batch_size(self) -> int:
        return self.cfg.train_dataloader.batch_size * self.world_size

    def _init_model_weights(self) -> None:
        """Initialise, unless a checkpoint is about to replace every weight."""
        self._check_classes()
        if not self._resumed and (not self._start or self._takes_object_branch):
            super()._init_model_weights()

    @property
    def _takes_object_branch(self) -> bool:
        settings = self._start.meta.get("settings", {}) if self._start else {}
        return settings.get("stage") == 1 and self.stage.number > 1

    def _check_classes(self) -> None:
        classes = self.train_dataloader.dataset.metainfo.get("classes")
        head = "roi_head.bbox_head" if "roi_head" in self.cfg.model else "bbox_head"
        count = (
            self.cfg.model.get("roi_head", self.cfg.model).get("bbox_head", {}).get("num_classes")
        )
        if count and self.cfg.model.get("object_head"):
            head = f"{head}.num_classes plus model.object_head"
            count += self.cfg.model.object_head.num_classes
        if classes and count and len(classes) != count:
            raise InputError(
                f"{self.cfg.filename}: model.{head}.num_classes is {count}, but the "
                f"data set has {len(classes)} classes, text included. Make them equal."
            )

    def load_or_resume(self) -> None:
        """Put the chosen checkpoint in place, and let go of its file."""
        if self._resumed:
            content = self._resumed.content
            self._resumed.load_into(self.detector)
            # Copied, or the optimiser would hold on to the mapped file after it is pruned.
            self.optim_wrapper.load_state_dict(deepcopy(content["optimizer"]))
            for scheduler, state in zip(self._schedulers, content["param_schedulers"], strict=True):
                scheduler.load_state_dict(state)
            self.call_hook("after_load_checkpoint", checkpoint=content)
            self.train_loop._iter = self._resumed.meta["iter"]
            self.logger.info(f"Resumed from {self._resumed.path}")
        elif self._start:
            prefix = _OBJECT_BRANCH if self._takes_object_branch else ""
            self._start.load_into(self.detector, prefix)
            self.logger.info(f"Took {'the object branch' if prefix else 'all'} of {self._start}")
        self._resumed = self._start = None

    @property
    def _schedulers(self) -> list:
        return self.param_schedulers or []

    def build_optim_wrapper(self, optim_wrapper: Any) -> Any:
        """The config's optimiser, with loss scaling where the model runs in fp16."""
        in_fp16 = getattr(self.detector, "compute_dtype", None) == torch.float16
        if in_fp16 and isinstance(optim_wrapper, dict):
            if not torch.cuda.is_available():
                raise InputError("model.precision: fp16 trains only on a GPU. Use auto or fp32.")
            optim_wrapper = {**deepcopy(optim_wrapper), "type": "AmpOptimWrapper"}
            # If the scaler skips the first step, fused SGD leaves its momentum uninitialised.
            optim_wrapper["optimizer"].pop("fused", None)
        return super().build_optim_wrapper(optim_wrapper)

    def scale_lr(self, optim_wrapper: Any, auto_scale_lr: dict | None = None) -> None:
        """Multiply the rate by the batch's ratio to ``base_batch_size``, raised to ``power``."""
        if auto_scale_lr and auto_scale_lr.get("enable"):
            ratio = self._batch_size / auto_scale_lr["base_batch_size"]
            for group in optim_wrapper.param_groups:
                group["lr"] *= ratio ** auto_scale_lr.get("power", 1)

    def validate(self) -> None:
        """Score the validation data, if the config has any, and keep the threshold chosen."""
        if self.val_loop is not None:
            self.threshold = self.val_loop.run().get("text/threshold")

    def save_step(self, step: int) -> None:
        """Save all that resuming needs."""
        self._save(
            self.folder.step(step),
            dict(iter=step),
            optimizer=self.optim_wrapper.state_dict(),
            param_schedulers=[scheduler.state_dict() for scheduler in self._schedulers],
        )

    def save_final(self) -> None:
        """Save the weights with their threshold."""
        chosen = dict(threshold=self.threshold, threshold_settings=self.stage.threshold_settings)
        self._save(self.folder.final, dict(iter=self.iter, **chosen))

    def _save(self, path: Path, meta: dict[str, Any], **state: Any) -> None:
        weights = dict(self.detector.state_dict())
        if not all(value.isfinite().all() for value in weights.values()):
            raise InputError(
                f"step {meta['iter']}: the weights are not finite after "
                f"{', '.join(self.train_loop.last_images)}, and were not saved. Check those "
                "images' labels, or lower optim_wrapper.optimizer.lr."
            )
        dataset = self.train_dataloader.dataset
        meta |= dict(
            mmtocnn_format=FORMAT,
            settings=self.stage.settings,
            inputs=self._inputs,
            seed=self.seed,
            processes=self.world_size,
            dataset_meta=dict(classes=list(dataset.metainfo.get("classes", ()))),
        )
        content = dict(meta=meta, state_dict=weights, **state)
        self.call_hook("before_save_checkpoint", checkpoint=content)
        Checkpoint(path, content).write()
        self.logger.info(f"Saved {path}")

    def load_for_testing(self, path: Path | str) -> None:
        """Take a checkpoint's weights, and its threshold if that suits this config."""
        checkpoint = Checkpoint.read(path)
        checkpoint.load_into(self.detector)
        self._has_loaded = True
        if checkpoint.meta.get("threshold_settings") == self.stage.threshold_settings:
            self.threshold = checkpoint.meta["threshold"]

    def test(self) -> dict:
        """Score the test set, at a threshold that was not chosen on it."""
        if not self._has_loaded:
            self.load_for_testing(self._load_from)
        for metric in self.test_evaluator.metrics:
            if isinstance(metric, TextMetric) and metric.threshold is None:
                if self.threshold is None:
                    self.logger.info("Choosing the threshold on the validation data")
                    self.validate()
                metric.threshold = self.threshold
        return super().test()
