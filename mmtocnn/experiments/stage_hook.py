"""Where a stage's weights come from, and what its checkpoints record."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from mmdet.registry import HOOKS
from mmengine.dist import barrier, is_main_process
from mmengine.hooks import Hook
from mmengine.model import is_model_wrapper

from mmtocnn.engine.checkpoint_hook import ATOMIC, FINAL
from mmtocnn.engine.checkpoints import FORMAT, Checkpoint
from mmtocnn.errors import InputError
from mmtocnn.experiments.checks import check_classes, check_decoding
from mmtocnn.experiments.run_folder import WORK_DIRS, RunFolder, require_own, require_previous
from mmtocnn.experiments.stages import Stage
from mmtocnn.files import replacing


@HOOKS.register_module()
class StageHook(Hook):
    """Puts a stage's weights in place, under any runner, and ends the stage with ``final.pth``.

    A run resumes from its own checkpoints, or else starts from ``load_from``, or else from the
    finished stage before it. From a stage 1 a later stage takes the object branch, and from any
    other checkpoint every weight. A test takes every weight of ``load_from``.
    """

    priority = "HIGHEST"

    def before_run(self, runner: Any) -> None:
        """Take loading over. The runner's would pass over missing weights, and may run code."""
        runner.load_or_resume = runner._init_model_weights = lambda: None
        self.stage = getattr(runner, "stage", None) or Stage.of(runner.cfg)
        self.model = runner.model.module if is_model_wrapper(runner.model) else runner.model

    def before_train(self, runner: Any) -> None:
        """Resume, or start."""
        check_classes(self.stage.cfg, runner.train_dataloader.dataset)
        source = self._to_resume(runner)
        runner._resume = bool(source)  # EMAHook reads it.
        if source:
            self._resume(runner, source)
        else:
            source = self._start(runner)
        # A resumed run adopts mended labels for all its stages, or the next would refuse it.
        self._inputs = (source.meta.get("inputs", {}) if source else {}) | self.stage.inputs
        runner._has_loaded = True
        barrier()  # No process may find a checkpoint that this very run has written.

    def _to_resume(self, runner: Any) -> Checkpoint | None:
        resume, cfg, folder = runner._resume, self.stage.cfg, RunFolder(Path(runner.work_dir))
        latest = folder.latest()
        named = Checkpoint.read(resume) if isinstance(resume, str) and resume != "auto" else None
        if resume is True:  # MMDetection's scripts put the checkpoint, or None, in load_from.
            given = Checkpoint.read(cfg.load_from) if cfg.get("load_from") else None
            named = given if given and "optimizer" in given.content else None
            if begun := named or (None if given else latest):
                cfg.load_from = begun.meta.get("settings", {}).get("load_from")
        for checkpoint in filter(None, (latest, named)):
            require_own(checkpoint, self.stage)
        finished = folder.final.exists()
        if latest and not resume:
            state = "has finished" if finished else "has begun. Add --resume to go on with it"
            raise InputError(
                f"{folder.path}: this run {state}. To train it anew, give another --work-dir or "
                "delete the folder."
            )
        if named and not finished and "optimizer" not in named.content:
            raise InputError(f"{named.path}: ends its run, so there is nothing to resume.")
        return latest if finished else named or latest

    def _resume(self, runner: Any, checkpoint: Checkpoint) -> None:
        content, meta = checkpoint.content, checkpoint.meta
        self._load(runner, checkpoint)
        runner.train_loop._iter = meta["iter"]
        if checkpoint.path.name == FINAL:
            runner.logger.info(f"{checkpoint.path} is finished already.")
            return
        if meta["processes"] != runner.world_size:
            raise InputError(
                f"{checkpoint.path}: was trained by {meta['processes']} processes, not "
                f"{runner.world_size}. Resume with as many, since batch and rate depend on it."
            )
        runner.set_randomness(**{**runner._randomness_cfg, "seed": meta["seed"]})
        # Copied, or the optimiser would hold on to the mapped file after it is pruned.
        runner.optim_wrapper.load_state_dict(deepcopy(content["optimizer"]))
        states = content.get("param_schedulers", [])
        for scheduler, state in zip(runner.param_schedulers or [], states, strict=True):
            scheduler.load_state_dict(state)
        runner.message_hub.update_info_dict(content.get("message_hub", {}).get("runtime_info", {}))
        runner.logger.info(f"Resumed from {checkpoint.path}")

    def _start(self, runner: Any) -> Checkpoint | None:
        stage, start = self.stage, None
        if stage.cfg.get("load_from"):
            start = Checkpoint.read(stage.cfg.load_from)
        elif stage.previous:
            start = require_previous(stage, [Path(runner.work_dir).parent, WORK_DIRS])
        new = stage.cfg.get("new_weights", ())
        from_stage1 = start and start.meta.get("settings", {}).get("stage") == 1 < stage.number
        if from_stage1 or not start:  # Otherwise ImageNet's weights need not be fetched.
            type(runner)._init_model_weights(runner)
        elif not stage.previous:  # ThresholdHook may keep the threshold of the weights it tunes.
            runner.call_hook("after_load_checkpoint", checkpoint=start.content)
        if start:
            start.load_into(self.model, "backbone.object_branch." if from_stage1 else "", new)
            if from_stage1 and hasattr(self.model, "stage1"):
                for name in self.model.stage1:
                    start.load_into(self.model.stage1, f"{name}.")
            runner.logger.info(f"Took {'the object branch' if from_stage1 else 'all'} of {start}")
        return start

    def before_val(self, runner: Any) -> None:
        """Take the weights to be scored, unless this runner has trained or loaded some."""
        if runner._has_loaded:
            return
        if not runner._load_from:
            raise InputError(f"{self.stage.file}: set load_from to the checkpoint to score.")
        runner._resume = False
        checkpoint = Checkpoint.read(runner._load_from)
        self._load(runner, checkpoint)
        check_decoding(self.stage.cfg, checkpoint)
        runner._has_loaded = True

    before_test = before_val

    def _load(self, runner: Any, checkpoint: Checkpoint) -> None:
        # First, since EMAHook swaps the averaged weights for those that learn.
        runner.call_hook("after_load_checkpoint", checkpoint=checkpoint.content)
        checkpoint.load_into(self.model)

    def before_save_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        """Record what made the weights, in plain values, whichever hook saves them."""
        if not all(value.isfinite().all() for value in checkpoint["state_dict"].values()):
            raise InputError(
                f"step {checkpoint['meta']['iter']}: the weights are not finite after "
                f"{', '.join(getattr(runner.train_loop, 'last_images', []))}, and were not saved. "
                "Check those images' labels, or lower optim_wrapper.optimizer.lr."
            )
        checkpoint["meta"].update(
            mmtocnn_format=FORMAT,
            cfg=self.stage.text(),
            settings=self.stage.settings,
            inputs=self._inputs,
            processes=runner.world_size,
        )
        # The logs would be pickled objects. Only the checkpoint hook's own notes are kept.
        notes = checkpoint["message_hub"]["runtime_info"]
        notes = {n: v for n, v in notes.items() if n.startswith(("best_", "keep_ckpt_ids"))}
        checkpoint["message_hub"] = dict(log_scalars={}, runtime_info=notes, resumed_keys={})

    def after_train(self, runner: Any) -> None:
        """Write the weights with their threshold, and beside them the config that trained."""
        final = Path(runner.work_dir, FINAL)
        if is_main_process() and not final.exists():
            with replacing(final.with_name("final_config.py")) as stream:
                stream.write(self.stage.text().encode())
            runner.save_checkpoint(
                runner.work_dir,
                FINAL,
                save_optimizer=False,
                save_param_scheduler=False,
                backend_args=ATOMIC,
            )
            runner.logger.info(f"Saved {final}")
