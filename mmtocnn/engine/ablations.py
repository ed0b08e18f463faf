"""Applying an ablation's few overrides to another experiment than the one it inherits."""

import runpy
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from mmengine.config import Config

from mmtocnn.compat.configs import find_config, read_config
from mmtocnn.errors import InputError


def ablation_files(names: str | Sequence[str], cfg: Config) -> list[Path]:
    """The files that a config's ``ablations`` names, as paths from its folder or shipped names."""
    beside = Path(cfg.filename or "").parent
    return [
        Path(name) if Path(name).is_absolute() else find_config(name, beside)
        for name in ([names] if isinstance(names, str) else names)
    ]


def own_settings(path: Path) -> tuple[dict[str, Any], int | None]:
    """What a config file sets itself, and the stage of the config that it inherits."""
    read_config(path)  # For its account of any fault in the file.
    try:
        names = runpy.run_path(str(path))
    except (NameError, AttributeError) as error:
        raise InputError(
            f"{path}: reads values from its base, so it cannot be applied to another. "
            "Write the values out."
        ) from error
    base = names.get("_base_")
    if not isinstance(base, str):
        raise InputError(f"{path}: is no ablation. One inherits a single config, named in _base_.")
    settings = {
        name: value
        for name, value in names.items()
        if not name.startswith("_") and not isinstance(value, ModuleType | FunctionType)
    }
    return settings, read_config(find_config(base, path.parent)).get("stage")


def scored_alike(earlier: Config, later: Config) -> Config:
    """A copy of an earlier stage's config that is tested on a later one's set."""
    cfg = deepcopy(earlier)
    for use in ("val", "test"):
        loader = f"{use}_dataloader"
        if cfg.get(loader) and later.get(loader):
            choice = {k: v for k, v in later[loader].dataset.items() if k in _CHOOSE_THE_IMAGES}
            cfg[loader].dataset.update(deepcopy(choice))
            cfg[f"{use}_evaluator"] = deepcopy(later[f"{use}_evaluator"])
    return cfg


_CHOOSE_THE_IMAGES = ("labels", "part", "val_fraction", "indices")
