"""What the object branch does for one picture."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from mmtocnn.experiments.trained import TrainedModel  # First: it prepares mmcv.

# isort: split
from mmtocnn import TextDetector
from mmtocnn.datasets.text_dataset import TEXT_CLASS, class_names
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.engine.metric import rectangles_of
from mmtocnn.errors import InputError
from mmtocnn.evaluation.comparison import Comparison
from mmtocnn.experiments.run_folder import find_stage1
from mmtocnn.experiments.stages import Stage
from mmtocnn.formats.record import Record
from mmtocnn.images import Picture, draw_polygons

_PANEL_SIDE, _TITLE = 800, 28


@dataclass(frozen=True)
class View:
    """A picture's objects, and its text with and without their features, as (N, 4, 2) polygons."""

    picture: Picture
    objects: NDArray[np.float64]
    classes: list[str]
    with_objects: NDArray[np.float64]
    withheld: NDArray[np.float64]

    @property
    def changes(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which texts withholding loses, and which of its own are new, at IoU 0.5."""
        before, after = (
            [Record("", polygons, np.zeros(len(polygons), bool), [""] * len(polygons))]
            for polygons in (self.with_objects, self.withheld)
        )
        outcome = Comparison(before, after, "icdar2015").at(None)
        return outcome.label_credit == 0, outcome.detection_credit == 0

    def lines(self) -> list[str]:
        """What each of the three panels shows."""
        counts = ", ".join(f"{n} {name}" for name, n in Counter(self.classes).most_common())
        lost, new = (int(changed.sum()) for changed in self.changes)
        return [
            f"Stage 1's objects: {counts or 'none'}",
            f"Text with the object features: {len(self.with_objects)}",
            f"Without them: {len(self.withheld)} ({lost} lost, {new} new)",
        ]

    def drawn(self) -> NDArray[np.uint8]:
        """The three panels side by side. Text that the other panel lacks is red."""
        scale = _PANEL_SIDE / max(self.picture.size)
        width, height = (max(1, round(side * scale)) for side in self.picture.size)
        image = self.picture.resized((width, height))
        panels = [draw_polygons(image, self.objects * scale, "yellow", self.classes)]
        for polygons, changed in zip((self.with_objects, self.withheld), self.changes, strict=True):
            same = draw_polygons(image, polygons[~changed] * scale, "lime")
            panels.append(draw_polygons(same, polygons[changed] * scale, "red"))
        step = max(width, _PANEL_SIDE // 2) + 8
        sheet = Image.new("RGB", (3 * step - 8, height + _TITLE), "white")
        titles = ["Stage 1's objects", *self.lines()[1:]]
        for number, (panel, title) in enumerate(zip(panels, titles, strict=True)):
            sheet.paste(Image.fromarray(panel), (number * step, _TITLE))
            ImageDraw.Draw(sheet).text((number * step + 4, 3), title, "black", font_size=18)
        return np.asarray(sheet)


def compare_with_withheld(
    image: Path,
    stage: Stage,
    checkpoint: Path,
    stage1: Path | None,
    level: str,
    threshold: float | None,
    object_threshold: float,
) -> View:
    """Run stage 1, and a later stage twice.

    Args:
        stage1: its checkpoint, or None to look for the finished run that ``checkpoint`` came from.
        threshold: the lowest score of a text, or None for the model's.
        object_threshold: that of an object.
    """
    picture, first = Picture(image), stage.chain[0]
    if first.number != 1 or stage.number == 1:
        raise InputError(f"{stage.file}: give the config of a stage 2 or 3 that has a stage 1.")
    later = Checkpoint.read(checkpoint)
    model = TrainedModel(stage, later)
    weights = Checkpoint.read(stage1) if stage1 else find_stage1(later)
    if not weights:
        raise InputError(f"{checkpoint}: its stage 1 was not found. Name it by --stage1.")
    instances = TrainedModel(first, weights).instances(picture)
    instances = instances[(instances.scores >= object_threshold) & (instances.labels != TEXT_CLASS)]
    names = class_names(first.cfg.train_dataloader.dataset.get("object_classes", ()))
    texts = []
    for withheld in False, True:
        model.detector.backbone.withhold_objects = withheld
        texts.append(TextDetector(level, model, threshold)(image).polygons)
    classes = [names[label - 1] for label in instances.labels.tolist()]
    return View(picture, rectangles_of(instances).polygons, classes, *texts)
