"""Reading a stage, and training it."""

import itertools
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import mmtocnn.plugin  # noqa: F401  Registers the parts, and lets configs inherit from ours.

# isort: split
from mmengine.config import Config
from mmengine.dist import is_main_process

from mmtocnn.compat.configs import find_config
from mmtocnn.engine import StageRunner
from mmtocnn.errors import InputError
from mmtocnn.experiments.ablations import read_with_ablations
from mmtocnn.experiments.run_folder import WORK_DIRS, RunFolder
from mmtocnn.experiments.stages import REACH_STAGE_1, Stage

_runner_numbers = itertools.count(1)


def read_stage(
    config: Path | str, overrides: Mapping[str, Any] | None = None, number: int | None = None
) -> Stage:
    """A config's own stage, or the earlier one with that ``number``, with ``overrides`` applied."""
    path, overrides = find_config(config), dict(overrides or {})
    last = _read(path, overrides)
    if number in (None, last.number):
        return last
    # What would not reach the chosen stage by itself is addressed to it.
    for key in list(overrides):
        if key == "load_from" or (number == 1 and not key.startswith(REACH_STAGE_1)):
            overrides[f"stage{number}_overrides.{key}"] = overrides.pop(key)
    for stage in _read(path, overrides).chain:
        if stage.number == number:
            return stage
    raise InputError(f"{config}: has no stage {number}.")


def _read(path: Path, overrides: Mapping[str, Any]) -> Stage:
    cfg, asked = read_with_ablations(path, overrides)
    return Stage(cfg, "_".join(file.stem for file in (path, *asked)), str(path), overrides)


def default_work_dir(stage: Stage, root: Path = WORK_DIRS) -> Path:
    """The config's ``work_dir``, or else the stage's name under ``root``."""
    return Path(stage.cfg.get("work_dir") or root / stage.name)


def build_runner(stage: Stage, work_dir: Path | None = None, **settings: Any) -> StageRunner:
    """The stage's runner, with those of ``resume``, ``load_from`` and ``launcher`` that are set."""
    # Formatting the config for the logs takes longer than building the model.
    cfg = Config(stage.cfg.to_dict(), filename=stage.cfg.filename, format_python_code=False)
    cfg.merge_from_dict({name: str(value) for name, value in settings.items() if value})
    cfg.work_dir = str(work_dir or default_work_dir(stage))
    # mmengine gives runners with one name, begun in one second, the same logs and folders.
    cfg.experiment_name = f"{stage.name}_{next(_runner_numbers)}"
    runner = StageRunner.from_cfg(cfg)
    runner.stage = stage  # With its options, from which errors spell out commands.
    return runner


def train(
    stage: Stage,
    work_dir: Path | None = None,
    resume: str | None = None,
    launcher: str | None = None,
) -> Path:
    """Train a stage to its end, and return its final checkpoint.

    Args:
        resume: a checkpoint to go on from, or ``"auto"`` for the folder's newest if it has one.
    """
    resume = resume or ("auto" if stage.cfg.get("resume") else None)
    runner = build_runner(stage, work_dir, resume=resume, launcher=launcher)
    folder = RunFolder(Path(runner.work_dir))
    with folder.locked() if is_main_process() else nullcontext():
        runner.train()
    return folder.final
