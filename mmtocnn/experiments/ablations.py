"""Applying an ablation's few overrides to another experiment than the one it inherits."""

import runpy
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from mmengine.config import Config

from mmtocnn.compat.configs import find_config, read_config
from mmtocnn.errors import InputError
from mmtocnn.experiments.checks import check_neck
from mmtocnn.experiments.stages import stage_configs
from mmtocnn.formats import read_labels

_CHOOSE_THE_IMAGES = (*signature(read_labels).parameters, "part", "val_fraction", "indices")
_as_written = ContextVar("as_written", default=False)


def apply_ablations_at_load() -> None:
    """Make ``Config.fromfile`` apply a stage's ``ablations``, so that it shows what will train.

    Only the constructor can be extended in time: ``custom_imports`` runs inside ``fromfile``.
    """
    stock = Config.__init__

    def init(cfg: Config, *args: Any, **kwargs: Any) -> None:
        stock(cfg, *args, **kwargs)
        if "cfg_text" in kwargs and "stage" not in cfg and not _as_written.get():
            check_neck(cfg)  # No hook of ours will see a stock config, and MMDetection asserts.
        if "cfg_text" in kwargs and {"stage", "ablations"} <= set(cfg) and not _as_written.get():
            stock(cfg, _with_ablations(cfg, {})[0].to_dict(), **kwargs)

    Config.__init__ = init


def read_with_ablations(path: Path, options: Mapping[str, Any]) -> tuple[Config, list[Path]]:
    """A config with ``options``, which outrank its ablations, and the ablations that they add."""
    others = {key: value for key, value in options.items() if key != "ablations"}
    return _with_ablations(_read_as_written(path, others), others, options.get("ablations"))


def _with_ablations(
    cfg: Config, options: Mapping[str, Any], more: Sequence[str] | None = None
) -> tuple[Config, list[Path]]:
    own = list(_read_ablations(cfg.pop("ablations", None), Path(cfg.filename).parent))
    asked, number = list(_read_ablations(more, Path())), cfg.get("stage")
    for ablation in own + asked if number else ():
        # The options were for the config's own stage, which an ablation may cut off.
        cfg = ablation.applied(stage_configs(cfg), options if cfg.stage == number else {})
    return cfg, [ablation.path for ablation in asked]


def _read_as_written(path: Path, options: Mapping[str, Any] | None = None) -> Config:
    token = _as_written.set(True)
    try:
        return read_config(path, options)
    finally:
        _as_written.reset(token)


@dataclass(frozen=True)
class Ablation:
    """What a config file sets itself, and the stage of the config that it inherits."""

    path: Path
    settings: dict[str, Any]
    made_for: int | None

    def applied(self, chain: Sequence[Config], options: Mapping[str, Any]) -> Config:
        """The last stage of an experiment with these settings, and then ``options`` once more.

        Args:
            chain: the configs of the experiment's stages, in order.
        """
        first, last = chain[0], chain[-1]
        self._check(first, last)
        if self.made_for == 1 and last.stage != 1:
            cfg = scored_alike(first, last)
            # The options that are for stage 1 have reached it. A stage before it needs the seed.
            options = {"stage1_overrides.randomness.seed": cfg.get("randomness", {}).get("seed")}
        else:
            ends_early = self.settings.get("stage") == 2 and len(chain) == 3
            cfg = deepcopy(chain[1] if ends_early else last)
            options = {} if ends_early else options
        dropped = [f"{name}." for name, v in {**cfg, **self.settings}.items() if v is None]
        options = {k: v for k, v in options.items() if not k.startswith(tuple(dropped))}
        try:
            for overrides in self.settings, options:
                cfg.merge_from_dict(deepcopy(overrides))
        except (KeyError, TypeError) as error:
            raise InputError(f"{self.path}: does not fit {last.filename}: {error}") from error
        return cfg

    def _check(self, first: Config, last: Config) -> None:
        if self.made_for != 1 and last.stage == 1:
            raise InputError(f"{self.path}: changes a later stage, and {last.filename} is stage 1.")
        on_stages = self.made_for == 1 or any(name.startswith("stage") for name in self.settings)
        if on_stages and first.stage != 1:
            raise InputError(
                f"{self.path}: changes a stage 1 or what follows it, and {last.filename} has no "
                "stage 1. Apply it to a config that trains all three stages."
            )


def _read_ablations(
    names: str | Sequence[str] | None, folder: Path, within: Sequence[Path] = ()
) -> Iterator[Ablation]:
    """The files named, by path from ``folder`` or as shipped, each after those that it names."""
    for name in [names] if isinstance(names, str) else names or ():
        path = find_config(name, folder).resolve()
        if path in within:
            raise InputError(f"{path}: names itself among its ablations. Take it out.")
        settings = _own_settings(path)
        base = settings.pop("_base_", None)
        if not isinstance(base, str):
            raise InputError(f"{path}: is no ablation. One inherits a single config, in _base_.")
        yield from _read_ablations(settings.pop("ablations", None), path.parent, [*within, path])
        made_for = _read_as_written(find_config(base, path.parent)).get("stage")
        yield Ablation(path, settings, made_for)


def _own_settings(path: Path) -> dict[str, Any]:
    _read_as_written(path)  # For its account of any fault in the file.
    try:
        names = runpy.run_path(str(path))
    except (NameError, AttributeError) as error:
        raise InputError(
            f"{path}: reads values from its base, so it cannot be applied to another. "
            "Write the values out."
        ) from error
    return {
        name: value
        for name, value in names.items()
        if name == "_base_" or not (name[0] == "_" or isinstance(value, ModuleType | FunctionType))
    }


def scored_alike(earlier: Config, later: Config) -> Config:
    """A copy of an earlier stage's config that is scored on a later one's sets."""
    cfg = deepcopy(earlier)
    for use in ("val", "test"):
        loader = f"{use}_dataloader"
        if cfg.get(loader) and later.get(loader):
            kept = {k: v for k, v in cfg[loader].dataset.items() if k not in _CHOOSE_THE_IMAGES}
            choice = {k: v for k, v in later[loader].dataset.items() if k in _CHOOSE_THE_IMAGES}
            cfg[loader].dataset = kept | deepcopy(choice)
            cfg[f"{use}_evaluator"] = deepcopy(later[f"{use}_evaluator"])
    return cfg
