"""A config as a stage: what comes before it, and which of its settings shape its weights."""

import hashlib
import json
import shlex
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from mmdet.registry import DATASETS, MODELS
from mmengine.config import Config
from mmengine.registry import DefaultScope

from mmtocnn.compat.configs import check_names, find_config, read_config
from mmtocnn.engine.checkpoints import checkpoint_file
from mmtocnn.errors import InputError, MissingData
from mmtocnn.experiments.ablations import read_ablations

Settings = dict[str, Any]
"""Plain values under dotted names, as ``--cfg-options`` spells them."""

REACH_STAGE_1 = ("stage1_", "ablations")
"""How the names of those settings begin that a later stage's config has for stage 1."""

_SAME_AS_UNSET = {"model.neck.fusion": "sum"}
_SHAPE_THE_WEIGHTS = (
    "stage",
    "model",
    "train_dataloader",
    "train_cfg",
    "optim_wrapper",
    "param_scheduler",
    "auto_scale_lr",
    "randomness",
    "custom_hooks",
    "load_from",
)
_EXCEPT = (
    "model.test_cfg",
    "model.precision",  # A run may move between machines.
    "train_dataloader.num_workers",
    "train_dataloader.persistent_workers",
    "train_dataloader.pin_memory",
    "train_dataloader.prefetch_factor",
    "train_cfg.val_interval",
    "train_cfg.val_begin",
)
_SHAPE_THE_THRESHOLD = ("model.test_cfg", "val_dataloader.dataset", "val_evaluator")


@dataclass(frozen=True)
class Stage:
    """One of an experiment's stages.

    Attributes:
        cfg: the whole config of this stage.
        name: the name of its folder under ``work_dirs``.
        options: the ``--cfg-options`` that it was read with.
        derived: whether ``--stage`` picks it out of a later stage's file.
        file: the config to name on a command line.
    """

    cfg: Config
    name: str
    file: str
    options: Mapping[str, Any] = field(default_factory=dict)
    derived: bool = False

    @classmethod
    def of(cls, cfg: Config, options: Mapping[str, Any] | None = None) -> "Stage":
        """The stage that a config file describes, with its ``ablations`` applied.

        Args:
            options: the overrides that are in ``cfg`` already. They outrank an ablation's.
                Their own ``ablations`` are not in it yet, and follow the config's.
        """
        if cfg.get("stage") not in (1, 2, 3):
            raise InputError(
                f"{cfg.filename}: stage is {cfg.get('stage')!r}, not 1, 2 or 3. Inherit from one "
                "of the configs in configs/tocnn."
            )
        options = options or {}
        stage = cls(cfg, Path(cfg.filename or "run").stem, str(cfg.filename), options)
        own = list(read_ablations(cfg.pop("ablations", None), Path(cfg.filename or "").parent))
        asked = list(read_ablations(options.get("ablations"), Path()))
        others = {key: value for key, value in options.items() if key != "ablations"}
        for ablation in own + asked:
            stage = replace(stage, cfg=ablation.applied([s.cfg for s in stage.chain], others))
            if stage.number != cfg.stage:
                others = {}  # They were for the stage that has been cut off.
        check_names(stage.cfg)
        return replace(stage, name="_".join([stage.name, *(a.path.stem for a in asked)]))

    @property
    def arguments(self) -> str:
        """What follows ``mim train mmtocnn`` to train this stage."""
        words = [self.file, *(["--stage", str(self.number)] if self.derived else [])]
        if self.options:
            words += ["--cfg-options", *(f"{key}={value}" for key, value in self.options.items())]
        return shlex.join(words)

    @property
    def number(self) -> int:
        """1, 2 or 3."""
        return self.cfg.stage

    @cached_property
    def previous(self) -> "Stage | None":
        """The stage whose weights this one starts from, unless ``load_from`` names others."""
        cfg = self.cfg
        if self.number == 1 or cfg.get("load_from"):
            return None
        if self.number == 3 and cfg.get("stage2_overrides") is not None:
            earlier = deepcopy(cfg)
            earlier.merge_from_dict({**deepcopy(cfg.stage2_overrides), "stage": 2})
            earlier.pop("work_dir", None)
            return Stage(earlier, self._renamed(2), self.file, self.options, derived=True)
        if not cfg.get("stage1_config"):
            return None
        path = find_config(cfg.stage1_config, beside=Path(cfg.filename or "").parent)
        first = Stage.of(read_config(path, cfg.get("stage1_overrides")))
        if first.number != 1:
            raise InputError(f"{cfg.filename}: stage1_config is {path}, which is not a stage 1.")
        if "precision" in cfg.model:  # It belongs to the machine, and not to the experiment.
            first.cfg.model.setdefault("precision", cfg.model.precision)
        if not cfg.get("stage1_overrides"):
            return first
        options = {k: v for k, v in self.options.items() if k.startswith(REACH_STAGE_1)}
        return Stage(first.cfg, self._renamed(1), self.file, options, derived=True)

    def _renamed(self, number: int) -> str:
        own, other = f"stage{self.number}", f"stage{number}"
        return self.name.replace(own, other) if own in self.name else f"{self.name}_{other}"

    @property
    def chain(self) -> list["Stage"]:
        """All the stages up to this one, in the order in which they run."""
        return [*(self.previous.chain if self.previous else []), self]

    @cached_property
    def settings(self) -> Settings:
        """All that decides this stage's weights, the earlier stages' settings included."""
        settings = _select(self.cfg, _SHAPE_THE_WEIGHTS, _EXCEPT)
        if self.previous:
            settings |= {f"previous.{name}": v for name, v in self.previous.settings.items()}
        return settings

    def build_model(self, device: str = "cpu") -> Any:
        """The model, without its weights. On "meta" it takes no memory."""
        with DefaultScope.overwrite_default_scope("mmdet"), torch.device(device):
            return MODELS.build(deepcopy(self.cfg.model))

    def build_dataset(self, use: str) -> Any:
        """The "train", "val" or "test" set, read and checked."""
        with DefaultScope.overwrite_default_scope("mmdet"):
            return DATASETS.build(deepcopy(self.cfg[f"{use}_dataloader"].dataset))

    @cached_property
    def inputs_digest(self) -> str | None:
        """A hash of the training labels and of ``load_from``, or None if they are not at hand."""
        try:
            digest = hashlib.sha256(getattr(self.build_dataset("train"), "digest", "").encode())
            if self.cfg.get("load_from"):
                digest.update(checkpoint_file(self.cfg.load_from).read_bytes())
        except (MissingData, FileNotFoundError):
            return None  # A finished stage serves without the files that made it.
        return digest.hexdigest()

    @property
    def digest(self) -> str:
        """A few characters that differ when the settings or the inputs do."""
        text = json.dumps(
            [self.settings, [stage.inputs_digest for stage in self.chain]], sort_keys=True
        )
        return hashlib.sha256(text.encode()).hexdigest()[:6]

    @property
    def threshold_settings(self) -> Settings:
        """All that decides which score threshold suits given weights."""
        return _select(self.cfg, _SHAPE_THE_THRESHOLD, ())


def _select(cfg: Config, wanted: tuple[str, ...], unwanted: tuple[str, ...]) -> Settings:
    def under(name: str, roots: tuple[str, ...]) -> bool:
        return any(f"{name}.".startswith(f"{root}.") for root in roots)

    leaves = ((n, v) for n, v in _leaves(cfg.to_dict(), "") if _SAME_AS_UNSET.get(n) != v)
    return {
        name: value for name, value in leaves if under(name, wanted) and not under(name, unwanted)
    }


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value):
        value = dict(enumerate(value))
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _leaves(item, f"{name}.{key}" if name else key)
    elif value is not None:
        # Through JSON, so that a tuple equals a list and a checkpoint holds plain values only.
        yield name, json.loads(json.dumps(value, default=str))
