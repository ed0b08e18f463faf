"""A config as a stage, and the stages that come before it."""

import hashlib
import json
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from mmdet.registry import DATASETS, MODELS
from mmengine.config import Config
from mmengine.registry import DefaultScope

from mmtocnn.compat.configs import find_config, read_config
from mmtocnn.engine.checkpoints import checkpoint_file
from mmtocnn.engine.settings import Settings, leaves, weight_settings
from mmtocnn.errors import InputError, MissingData
from mmtocnn.experiments.checks import check_names, check_neck, check_nested_names
from mmtocnn.formats import Record, locate

REACH_STAGE_1 = ("stage1_", "ablations")
"""How the names of those settings begin that a later stage's config has for stage 1."""

_NOT_OF_THE_EXPERIMENT = ("work_dir", "launcher", "experiment_name")


def stage_configs(cfg: Config) -> list[Config]:
    """The configs of all the stages that end in this one, in the order in which they train."""
    if cfg.get("stage") == 1 or cfg.get("load_from"):
        return [cfg]
    if cfg.get("stage") == 3 and cfg.get("stage2_overrides") is not None:
        second = deepcopy(cfg)
        second.merge_from_dict({**deepcopy(cfg.stage2_overrides), "stage": 2})
        second.pop("work_dir", None)
        return [*stage_configs(second), cfg]
    if not cfg.get("stage1_config"):
        return [cfg]
    path = find_config(cfg.stage1_config, beside=Path(cfg.filename or "").parent)
    first = read_config(path, cfg.get("stage1_overrides"))
    if first.get("stage") != 1:
        raise InputError(f"{cfg.filename}: stage1_config is {path}, which is not a stage 1.")
    if "precision" in cfg.model:  # It belongs to the machine, and not to the experiment.
        first.model.setdefault("precision", cfg.model.precision)
    return [first, cfg]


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

    def __post_init__(self) -> None:
        if self.cfg.get("stage") not in (1, 2, 3):
            raise InputError(
                f"{self.file}: stage is {self.cfg.get('stage')!r}, not 1, 2 or 3. Inherit from "
                "one of the configs in configs/tocnn."
            )
        if self.cfg.get("ablations"):
            raise InputError(f"{self.file}: ablations was set too late. Write it in the file.")
        check_names(self.cfg)
        check_nested_names(self.cfg)
        check_neck(self.cfg)

    @classmethod
    def of(cls, cfg: Config) -> "Stage":
        """The stage that a config describes as it stands."""
        return cls(cfg, Path(cfg.filename or "run").stem, str(cfg.filename))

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
        if not (earlier := stage_configs(self.cfg)[:-1]):
            return None
        cfg = earlier[-1]
        if cfg.stage == 1 and not self.cfg.get("stage1_overrides"):
            return Stage.of(cfg)
        own, other = f"stage{self.number}", f"stage{cfg.stage}"
        name = self.name.replace(own, other) if own in self.name else f"{self.name}_{other}"
        options = {
            k: v for k, v in self.options.items() if cfg.stage == 2 or k.startswith(REACH_STAGE_1)
        }
        return Stage(cfg, name, self.file, options, derived=True)

    @property
    def chain(self) -> list["Stage"]:
        """All the stages up to this one, in the order in which they run."""
        return [*(self.previous.chain if self.previous else []), self]

    @cached_property
    def settings(self) -> Settings:
        """All that decides this stage's weights, the earlier stages' settings included."""
        return weight_settings(*(stage.cfg for stage in self.chain))

    def text(self, formatted: bool = False) -> str:
        """The config as one file that inherits nothing. Formatting it takes about a second."""
        hidden = [name for name in self.cfg if name[0] == "_" or name in _NOT_OF_THE_EXPERIMENT]
        whole = {name: value for name, value in self.cfg.to_dict().items() if name not in hidden}
        return Config(whole, format_python_code=formatted).pretty_text

    def build_model(self, device: str = "cpu") -> Any:
        """The model, without its weights. On "meta" it takes no memory."""
        with DefaultScope.overwrite_default_scope("mmdet"), torch.device(device):
            return MODELS.build(deepcopy(self.cfg.model))

    def build_dataset(self, use: str) -> Any:
        """The "train", "val" or "test" set, read and checked."""
        with DefaultScope.overwrite_default_scope("mmdet"):
            return DATASETS.build(deepcopy(self.cfg[f"{use}_dataloader"].dataset))

    def records(self, use: str) -> list[Record]:
        """The labels of each of that set's images."""
        entries = getattr(self.build_dataset(use), "data_list", ())
        return [entry["record"] for entry in entries if "record" in entry]

    def files(self) -> Iterator[Path | str]:
        """The config, its ``load_from``, and the labels and images that are at hand."""
        yield from (self.file, checkpoint_file(self.cfg.get("load_from") or self.file))
        for use in (u for u in ("test", "val", "train") if self.cfg.get(f"{u}_dataloader")):
            with suppress(MissingData):
                for name, value in leaves(self.cfg[f"{use}_dataloader"].dataset):
                    if name.endswith(("labels", "objects")) and isinstance(value, str):
                        yield locate(value)
                for record in self.records(use):
                    yield from filter(None, (record.path, record.origin and record.origin.file))

    @cached_property
    def training_digests(self) -> tuple[str, list[str]] | None:
        """Hashes of the labels with ``load_from``, and of each image. None if not at hand."""
        try:
            dataset = self.build_dataset("train")
            digest = hashlib.sha256(getattr(dataset, "digest", "").encode())
            if self.cfg.get("load_from"):
                digest.update(checkpoint_file(self.cfg.load_from).read_bytes())
        except (MissingData, FileNotFoundError):
            return None  # A finished stage serves without the files that made it.
        return digest.hexdigest(), getattr(dataset, "picture_digests", [])

    @property
    def inputs(self) -> dict[int | str, str]:
        """Hashes of each stage's labels, under its number, and of its images."""
        inputs = self.previous.inputs if self.previous else {}
        if self.training_digests:
            labels, images = self.training_digests
            inputs |= {self.number: labels, f"{self.number}'s images": _hash(images)}
        return inputs

    @property
    def digest(self) -> str:
        """A few characters that differ when the settings or the inputs do."""
        return _hash([self.settings, list(self.inputs.values())])[:6]


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
