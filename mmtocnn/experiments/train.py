"""Training one stage."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mmtocnn.plugin  # noqa: F401  Registers the parts, and lets configs inherit from ours.
from mmtocnn.compat.configs import find_config, read_config
from mmtocnn.engine.runner import StageRunner
from mmtocnn.errors import InputError
from mmtocnn.experiments.run_folder import WORK_DIRS
from mmtocnn.experiments.stages import REACH_STAGE_1, Stage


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
    last = _read(path, overrides)
    for stage in last.chain:
        if stage.number == number:
            return stage
    raise InputError(f"{config}: has no stage {number}.")


def _read(path: Path, overrides: Mapping[str, Any]) -> Stage:
    merged = {key: value for key, value in overrides.items() if key != "ablations"}
    return Stage.of(read_config(path, merged), overrides)


def default_work_dir(stage: Stage, root: Path = WORK_DIRS) -> Path:
    """The config's ``work_dir``, or else the stage's name under ``root``."""
    return Path(stage.cfg.get("work_dir") or root / stage.name)


def train(
    stage: Stage,
    work_dir: Path | None = None,
    resume: bool | Path | None = None,
    launcher: str | None = None,
) -> Path:
    """Train a stage to its end, and return its final checkpoint."""
    runner = StageRunner.from_stage(stage, work_dir or default_work_dir(stage), launcher)
    runner.train(resume)
    return runner.folder.final
