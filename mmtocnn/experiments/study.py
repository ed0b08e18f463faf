"""Several experiments over several seeds, with the stages that they share trained once."""

import gc
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mmtocnn.compat.configs import explaining_typos, find_config
from mmtocnn.engine.settings import threshold_settings
from mmtocnn.errors import InputError
from mmtocnn.evaluation.bootstrap import counts_by_image
from mmtocnn.evaluation.comparison import Comparison
from mmtocnn.evaluation.study_table import Runs, format_study, study_rows
from mmtocnn.experiments.ablations import scored_alike
from mmtocnn.experiments.fit import check_data, train_stages
from mmtocnn.experiments.stages import Stage
from mmtocnn.experiments.test import Outputs, score_checkpoint
from mmtocnn.experiments.train import read_stage
from mmtocnn.files import check_outputs, replacing

_USES = dict(val="Validation", test="Test")


def plan(
    configs: Sequence[str],
    seeds: Sequence[int],
    on: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    stages: bool = False,
) -> dict[str, list[Stage]]:
    """Each experiment's last stage, once for each seed.

    Args:
        on: a config to which each of ``configs`` is applied as an ablation.
        stages: list each experiment's earlier stages too, scored on its sets.
    """
    if len(set(seeds)) < len(seeds):
        raise InputError(f"--seeds is {list(seeds)}. Name each seed once.")
    experiments: dict[str, list[Stage]] = {}
    paths = [find_config(config).resolve() for config in configs]
    for config, path in zip(configs, paths, strict=True):
        name = config if sum(other.stem == path.stem for other in paths) > 1 else path.stem
        if paths.count(path) > 1:
            raise InputError(f"{config}: is listed twice. Name each experiment once.")
        for seed in seeds:
            options = dict(overrides or {})
            if on:
                options["ablations"] = [*np.ravel(options.get("ablations", [])).tolist(), str(path)]
            options |= {"randomness.seed": seed, "stage1_overrides.randomness.seed": seed}
            last = read_stage(on or path, options)
            last = replace(last, name=f"{last.name}_seed{seed}")
            last.cfg.pop("work_dir", None)
            experiments.setdefault(name, []).append(last)
            for step in last.chain[-2::-1] if stages else ():
                earlier = replace(step, cfg=scored_alike(step.cfg, last.cfg))
                experiments.setdefault(f"{name}, stage {step.number}", []).append(earlier)
    return experiments


def run_study(
    experiments: Mapping[str, Sequence[Stage]], root: Path, uses: Sequence[str] = tuple(_USES)
) -> str:
    """Train and score what is not done yet, write ``study.md`` and ``study.json``, give the first.

    Args:
        uses: ``"val"``, ``"test"`` or both.
    """
    for name, runs in experiments.items():
        with explaining_typos(name):
            _check(runs[0], root, uses)
    files = (file for runs in experiments.values() for file in runs[0].files())
    check_outputs([root / "study.md", root / "study.json"], files, overwrite=True)
    scores: dict[tuple[str, str], list[dict]] = {}
    # Seed by seed, so that a study that is cut short has compared everything once.
    for runs in zip(*experiments.values(), strict=True):
        for name, stage in zip(experiments, runs, strict=True):
            with explaining_typos(name):
                final = train_stages(stage, root)
                for use in uses:
                    scores.setdefault((name, use), []).append(_scored(stage, final, use))
    tables = {
        use: study_rows([_runs(name, scores[name, use]) for name in experiments]) for use in uses
    }
    for use, rows in tables.items():
        for row in rows:
            row["detections"] = [score["detections"] for score in scores[row["experiment"], use]]
    text = "\n\n".join(f"## {_USES[use]}\n\n{format_study(rows)}" for use, rows in tables.items())
    for file, content in ("study.md", text), ("study.json", json.dumps(tables, indent=2)):
        with replacing(root / file) as stream:
            stream.write(f"{content}\n".encode())
    return text


def _check(stage: Stage, root: Path, uses: Sequence[str]) -> None:
    """Find what would stop an experiment now, and not after the hours of those before it."""
    branches = [step.build_model("meta").backbone.object_branch for step in stage.chain]
    if len({tuple(p.shape for p in branch.parameters()) for branch in branches}) > 1:
        raise InputError(
            f"{stage.name}: its stage 1 has another object branch than the stage that follows. "
            "Use a stage1_config of the same model."
        )
    for use in uses:
        if not stage.cfg.get(f"{use}_dataloader"):
            raise InputError(f"{stage.file}: has no {use}_dataloader, so it cannot be compared.")
    check_data(stage, root, uses)


def _runs(name: str, scores: Sequence[dict]) -> Runs:
    return Runs(name, scores[0]["basis"], np.array([score["counts"] for score in scores]))


def _scored(stage: Stage, final: Path, use: str) -> dict:
    """A run's counts by image, kept beside its weights under all that they depend on."""
    cfg, dataset = stage.cfg.to_dict(), stage.build_dataset(use)
    labels = dataset.digest
    facts = [labels, cfg[f"{use}_dataloader"], cfg[f"{use}_evaluator"], final.stat().st_mtime_ns]
    facts += [threshold_settings(stage.cfg), stage.build_dataset("val").digest]
    facts += dataset.picture_digests
    key = hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()
    kept = final.with_name(f"{use}-{key[:12]}.json")
    detections = kept.with_suffix(".jsonl")
    if not kept.exists():
        scored = score_checkpoint(stage, final, final.parent, Outputs(detections), use == "val")
        if not scored:
            raise InputError(f"{stage.file}: a study needs a TextMetric in {use}_evaluator.")
        metric, threshold = scored[0]
        protocol = metric.protocols[0]
        counts = counts_by_image(Comparison(metric.labels, metric.detections, protocol), threshold)
        content = dict(basis=f"{protocol} {labels}", counts=counts.tolist())
        with replacing(kept) as stream:
            stream.write(json.dumps(content).encode())
        gc.collect()
    return {**json.loads(kept.read_bytes()), "detections": str(detections)}
