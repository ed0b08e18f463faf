"""Faults of a config that would otherwise train or test in silence."""

import re
from difflib import get_close_matches
from typing import Any

from mmengine.config import Config

from mmtocnn.errors import InputError

# Not the shortest names, such as model and stage, to which a user's own variables come near.
_SETTINGS = (
    *(f"{use}_{part}" for use in ("train", "val", "test") for part in ("dataloader", "cfg")),
    *("val_evaluator", "test_evaluator", "optim_wrapper", "param_scheduler", "auto_scale_lr"),
    *("default_hooks", "custom_hooks", "randomness", "load_from", "work_dir", "ablations"),
    *("stage1_config", "stage1_overrides", "stage2_overrides", "new_weights"),
)


def check_names(cfg: Config) -> None:
    """Refuse a top-level name that is nearly a setting's, since nothing would read it."""
    for name in cfg:
        # A setting's name with more after it, such as val_dataloader_b, is a variable.
        is_variable = re.match(rf"_|({'|'.join(_SETTINGS)})[_0-9]", name)
        near = get_close_matches(name, _SETTINGS, n=1, cutoff=0.85)
        if near and name not in _SETTINGS and not is_variable:
            raise InputError(
                f"{cfg.filename}: {name} is no setting, and would be ignored. Write {near[0]}, or "
                "start the name with _ if it is a variable of your own."
            )


def check_neck(cfg: Config) -> None:
    """Refuse an hourglass that gives another count of maps than the RPN reads."""
    neck, rpn = (cfg.get("model", {}).get(part) or {} for part in ("neck", "rpn_head"))
    maps, strides = neck.get("num_outs", 1), rpn.get("anchor_generator", {}).get("strides")
    if neck.get("type") == "HourglassNeck" and strides and len(strides) != maps:
        raise InputError(
            f"{cfg.filename}: model.neck.num_outs is {maps}, but the RPN has {len(strides)} "
            "strides. Make them equal."
        )


def check_classes(cfg: Config, dataset: Any) -> None:
    """Refuse heads that have another count of classes than the training set."""
    classes = dataset.metainfo.get("classes")
    head = "roi_head.bbox_head" if "roi_head" in cfg.model else "bbox_head"
    count = cfg.model.get("roi_head", cfg.model).get("bbox_head", {}).get("num_classes")
    if count and cfg.model.get("object_head"):
        head = f"{head}.num_classes plus model.object_head"
        count += cfg.model.object_head.num_classes
    if classes and count and len(classes) != count:
        raise InputError(
            f"{cfg.filename}: model.{head}.num_classes is {count}, but the data set has "
            f"{len(classes)} classes, text included. Make them equal."
        )
