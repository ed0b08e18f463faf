"""Scoring a checkpoint, and writing what it found."""

import json
import os
from contextlib import closing
from dataclasses import dataclass
from inspect import signature
from pathlib import Path

import mmtocnn.plugin  # noqa: F401  First: it prepares mmcv.

# isort: split
from mmengine.dist import is_main_process
from PIL import Image

from mmtocnn.compat.configs import SHIPPED, read_config
from mmtocnn.engine.metric import TextMetric
from mmtocnn.engine.threshold_hook import ThresholdHook, text_metrics
from mmtocnn.errors import InputError
from mmtocnn.evaluation import (
    draw_matches,
    evaluate,
    format_scores,
    precision_recall_curve,
    write_curve,
    write_report,
)
from mmtocnn.evaluation.curve import UNCHOSEN
from mmtocnn.evaluation.curve_file import CURVE_SUFFIXES
from mmtocnn.evaluation.report import REPORT_SUFFIXES
from mmtocnn.experiments.stages import Stage
from mmtocnn.experiments.train import build_runner
from mmtocnn.files import replacing
from mmtocnn.formats import Record, read_labels
from mmtocnn.formats.results import RESULT_SUFFIXES, Result, write_results
from mmtocnn.images.drawing import encode_image
from mmtocnn.workflows.console import say
from mmtocnn.workflows.detect.ledger import Ledger

DRAWINGS = "scored"


@dataclass(frozen=True)
class Outputs:
    """What to write besides the scores. All of it follows the first protocol, but the curve.

    Attributes:
        results: the detections that reach the threshold, in the format that the suffix names.
        pictures: a folder for each image with its hits, misses and false alarms.
        report: an HTML page.
        curve: every protocol's precision-recall curve.
    """

    results: Path | None = None
    pictures: Path | None = None
    report: Path | None = None
    curve: Path | None = None

    def __post_init__(self) -> None:
        # Before the test, which may take an hour.
        for path, suffixes in (
            (self.results, RESULT_SUFFIXES),
            (self.curve, CURVE_SUFFIXES),
            (self.report, REPORT_SUFFIXES),
        ):
            if path and path.suffix.lower() not in suffixes:
                raise InputError(f"{path}: end the name in one of {', '.join(suffixes)}.")

    def drawing(self, label: Record) -> tuple[Path, str]:
        """Where an image is drawn, and what tells it from another image of the same name."""
        assert self.pictures
        flat_name = label.name.replace("/", "_").replace("\\", "_")
        way = os.path.relpath(label.path or label.name, self.pictures)
        return self.pictures / f"{flat_name}.scored.jpg", way


def use_other_test_set(stage: Stage, name: str) -> None:
    """Swap the stage's test set for a shipped one, or for the labels at a path."""
    dataset, shipped = stage.cfg.test_dataloader.dataset, SHIPPED / f"_base_/datasets/{name}.py"
    for key in signature(read_labels).parameters:  # Such as images, which were the old set's.
        if f"test_dataloader.dataset.{key}" not in stage.options:
            dataset.pop(key, None)
    dataset.labels = name
    if Path(name).name == name and shipped.is_file():
        cfg = read_config(shipped)
        dataset.labels = cfg.test_dataloader.dataset.labels
        if "test_evaluator.protocols" not in stage.options:
            stage.cfg.test_evaluator.protocols = cfg.test_evaluator.protocols


def score_checkpoint(
    stage: Stage,
    checkpoint: Path,
    work_dir: Path | None = None,
    outputs: Outputs = Outputs(),
    on_validation: bool = False,
    launcher: str | None = None,
) -> list[tuple[TextMetric, float]]:
    """Print the scores, and leave them with the detections beside the run's log.

    Returns:
        In the first process each text metric, and its threshold.
    """
    runner = build_runner(stage, work_dir, load_from=checkpoint, launcher=launcher)
    metrics = text_metrics(runner.val_evaluator if on_validation else runner.test_evaluator)
    given = any(metric.threshold is not None for metric in metrics)
    results = runner.val() if on_validation else runner.test()
    scored = []
    for metric in metrics if is_main_process() else ():
        threshold = results[f"{metric.prefix}/threshold"]
        part = "validation" if on_validation else "test"
        origin = "as given" if given else "chosen on validation data"
        if not given and any(isinstance(h, ThresholdHook) and h.kept for h in runner.hooks):
            origin = "the model's own, since there are few validation images"
        if not given and threshold == UNCHOSEN:
            origin = "the default, since no validation label was found"
        print(f"\n{len(metric.labels)} {part} images, threshold {threshold:.3f} ({origin})")
        _write(metric, threshold, Path(runner.log_dir), outputs)
        scored.append((metric, threshold))
    return scored


def _write(metric: TextMetric, threshold: float, folder: Path, outputs: Outputs) -> None:
    labels, detections, protocols = metric.labels, metric.detections, metric.protocols
    scores = {name: evaluate(labels, detections, name, threshold) for name in protocols}
    print(format_scores(scores))
    summary = {"threshold": threshold, **{name: score.as_dict() for name, score in scores.items()}}
    with replacing(folder / "scores.json") as stream:
        stream.write(json.dumps(summary, indent=2).encode())
    kept = [
        Result.of(found[found.scores >= threshold], label.name, label.path, label.orientation)
        for label, found in zip(labels, detections, strict=True)
    ]
    for path in filter(None, (folder / "detections.jsonl", outputs.results)):
        write_results(path, kept)
    if outputs.curve:
        curves = {name: precision_recall_curve(labels, detections, name) for name in protocols}
        write_curve(outputs.curve, curves)
    if outputs.report:
        write_report(outputs.report, labels, detections, protocols[0], threshold)
    if outputs.pictures:
        with closing(Ledger(outputs.pictures, DRAWINGS)) as ledger:
            for label, found in zip(labels, detections, strict=True):
                path, source = outputs.drawing(label)
                drawn = Image.fromarray(draw_matches(label, found, protocols[0], threshold))
                ledger.write(path.name, source, "", {path: encode_image(drawn, ".jpg")})
    say("Wrote " + ", ".join(str(path) for path in (folder, *vars(outputs).values()) if path))
