"""Which of a config's settings decide a result, so that runs can be matched by them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from mmengine.config import Config

Settings = dict[str, Any]
"""Plain values under dotted names, as ``--cfg-options`` spells them."""

_DECIDE_THE_WEIGHTS = re.compile(
    r"(stage|model(?!\.test_cfg)|train_dataloader|train_cfg|optim_wrapper|param_scheduler"
    r"|auto_scale_lr|randomness|custom_hooks|default_hooks\.distill|load_from)\b"
)
_DECIDE_THE_THRESHOLD = re.compile(r"(model\.test_cfg|val_dataloader\.dataset|val_evaluator)\b")
# How a result is computed, and not which. A run may move between machines.
_IRRELEVANT = re.compile(
    r"model\.(precision|data_preprocessor\.non_blocking)|train_cfg\.val_(interval|begin)"
    r"|train_dataloader\.(num_workers|persistent_workers|pin_memory|prefetch_factor)|.*\.cache_mb"
    r"|train_dataloader\.collate_fn\..*"
)
_SAME_AS_UNSET = [
    ("model.neck.fusion", "sum"),
    ("model.norm_momentum", 0.01),
    ("model.data_preprocessor.type", "DetDataPreprocessor"),
    ("model.data_preprocessor.type", "CropPreprocessor"),
    ("optim_wrapper.constructor", "AutoAmpConstructor"),
]
_PACKING_STEPS = ("PackDetInputs", "PackKernelTargets", "PackWithRecord")


def weight_settings(*stages: Config) -> Settings:
    """All that decides the last stage's weights. An earlier one's begin with ``previous.``."""
    return {
        "previous." * depth + name: value
        for depth, cfg in enumerate(reversed(stages))
        for name, value in _select(cfg, _DECIDE_THE_WEIGHTS).items()
    }


def threshold_settings(cfg: Config) -> Settings:
    """All that decides which score threshold suits given weights."""
    return _select(cfg, _DECIDE_THE_THRESHOLD)


def differences(stored: Settings, expected: Settings) -> str:
    """How a checkpoint's settings differ from a config's, in words. Empty if they do not."""
    found, expected = _relevant(stored), _relevant(expected)
    names = [name for name in expected | found if found.get(name) != expected.get(name)]
    shown = [f"{n} is {found.get(n)!r} there and {expected.get(n)!r} here" for n in names[:3]]
    return "; ".join(shown) + (f"; and {len(names) - 3} more" if len(names) > 3 else "")


def _relevant(settings: Settings) -> Settings:
    packing = tuple(n.removesuffix("type") for n, v in settings.items() if v in _PACKING_STEPS)
    return {
        name: value
        for name, value in settings.items()
        if not _IRRELEVANT.fullmatch(own := name.replace("previous.", ""))
        and (own, value) not in _SAME_AS_UNSET
        and value != []
        and not name.startswith(packing)
    }


def _select(cfg: Config, wanted: re.Pattern) -> Settings:
    return _relevant({name: v for name, v in leaves(cfg.to_dict()) if wanted.match(name)})


def leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """The values of nested dicts and lists of dicts, under dotted names."""
    if isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value):
        value = dict(enumerate(value))
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from leaves(item, f"{name}.{key}" if name else key)
    elif value is not None:
        # Through JSON, so that a tuple equals a list and a checkpoint holds plain values only.
        yield name, json.loads(json.dumps(value, default=str))
