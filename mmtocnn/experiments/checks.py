"""Faults of a config that would otherwise train or test in silence."""

import re
from difflib import get_close_matches
from typing import Any

from mmdet.registry import MODELS
from mmengine.config import Config

from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.engine.settings import differences, leaves, weight_settings
from mmtocnn.errors import InputError

# Not the shortest names, such as model and stage, to which a user's own variables come near.
_SETTINGS = (
    *(f"{use}_{part}" for use in ("train", "val", "test") for part in ("dataloader", "cfg")),
    *("val_evaluator", "test_evaluator", "optim_wrapper", "param_scheduler", "auto_scale_lr"),
    *("default_hooks", "custom_hooks", "randomness", "load_from", "work_dir", "ablations"),
    *("stage1_config", "stage1_overrides", "stage2_overrides", "new_weights"),
)
# The dicts that go to no constructor, or to one that takes any key, and the keys that are read.
_SAMPLER = "type num pos_fraction neg_pos_ub add_gt_as_proposals"
_TARGETS = "assigner sampler allowed_border pos_weight debug mask_size"
_PROPOSALS = "nms nms_pre max_per_img min_bbox_size min_score per_position score_thr"
_NESTED_KEYS = {
    "model.train_cfg": "rpn rpn_proposal rcnn",
    "model.train_cfg.rpn": _TARGETS,
    "model.train_cfg.rcnn": _TARGETS,
    "model.train_cfg.rpn.sampler": _SAMPLER,
    "model.train_cfg.rcnn.sampler": _SAMPLER,
    "model.train_cfg.rpn_proposal": _PROPOSALS,
    "model.test_cfg": "rpn rcnn side level",
    "model.test_cfg.rpn": _PROPOSALS,
    "model.test_cfg.rcnn": "nms score_thr max_per_img polygon_nms mask_thr_binary",
    "auto_scale_lr": "enable base_batch_size power",
    "optim_wrapper.paramwise_cfg": "custom_keys bias_lr_mult bias_decay_mult norm_decay_mult "
    "dwconv_decay_mult flat_decay_mult dcn_offset_lr_mult bypass_duplicate",
}
# What changes the meaning of a weight, and not its shape.
_DECODING = re.compile(
    r"model\.(.*\.(anchor_generator|bbox_coder)\.|data_preprocessor\.(mean|std|bgr_to_rgb)"
    r"|.*\.(featmap_strides|dilations|stride)$)"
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


def check_nested_names(cfg: Config) -> None:
    """Refuse a nested key that nothing reads. With parts from elsewhere, only a near miss."""
    model = cfg.get("model", {})
    parts = [model, *(model.get(head) for head in ("rpn_head", "roi_head", "bbox_head"))]
    classes = [MODELS.get(str(part.get("type"))) for part in parts if part]
    all_ours = all(getattr(found, "__module__", "").startswith("mmtocnn") for found in classes)
    for place, keys in _NESTED_KEYS.items():
        settings, known = cfg, keys.split()
        for name in place.split("."):
            settings = settings[name] if isinstance(settings.get(name), dict) else {}
        strict = all_ours and "type" not in settings and "paramwise" not in place
        for key in settings.keys() - known:
            if near := get_close_matches(key, known, n=1, cutoff=0 if strict else 0.8):
                raise InputError(
                    f"{cfg.filename}: {place}.{key} is no setting, and would be ignored. Write "
                    f"{near[0]}, or another of {', '.join(known)}."
                )


def check_decoding(cfg: Config, checkpoint: Checkpoint) -> None:
    """Refuse to run weights with other anchors, or the like, than they were trained for."""
    trained, asked = (
        {name: value for name, value in settings.items() if _DECODING.match(name)}
        for settings in (checkpoint.meta.get("settings", {}), weight_settings(cfg))
    )
    if trained and (other := differences(trained, asked)):
        raise InputError(
            f"{checkpoint.path}: was trained for another model than the config's ({other}), so "
            "its boxes would be wrong. Give the config that trained it."
        )


def check_neck(cfg: Config) -> None:
    """Refuse an hourglass that gives another count of maps than the RPN reads."""
    settings = dict(leaves(cfg.get("model"), "model"))
    maps = settings.get("model.neck.num_outs", 1)
    strides = settings.get("model.rpn_head.anchor_generator.strides")
    if settings.get("model.neck.type") == "HourglassNeck" and strides and len(strides) != maps:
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
