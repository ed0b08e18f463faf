"""The score threshold: chosen on validation data, stored with the weights, used in the test."""

from typing import Any

from mmdet.registry import HOOKS
from mmengine.hooks import Hook

from mmtocnn.engine.metric import TextMetric
from mmtocnn.engine.settings import differences, threshold_settings


def text_metrics(evaluator: Any) -> list[TextMetric]:
    """Those of an evaluator's metrics that take a threshold."""
    return [metric for metric in evaluator.metrics if isinstance(metric, TextMetric)]


@HOOKS.register_module()
class ThresholdHook(Hook):
    """Carries the threshold from validation into checkpoints, and from those into tests.

    Args:
        min_images: with fewer validation images, loaded weights keep the threshold that they
            came with, since one chosen on a handful is mostly luck.

    Attributes:
        threshold: the one for the weights as they are now, or None if that is still open.
        kept: whether it is the loaded weights' own, for want of validation images.
    """

    def __init__(self, min_images: int = 20) -> None:
        self.min_images, self.kept = min_images, False
        self.threshold: float | None = None
        self._own: float | None = None

    def after_load_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        """Take the checkpoint's threshold, if it was settled under this config's settings."""
        meta = checkpoint.get("meta", {})
        self._own = meta.get("threshold")
        if not differences(meta.get("threshold_settings", {}), threshold_settings(runner.cfg)):
            self.threshold, self.kept = self._own, meta.get("threshold_kept", False)

    def before_val_epoch(self, runner: Any) -> None:
        """Keep the metrics from choosing on too few images."""
        count = len(runner.val_dataloader.dataset)
        choosing = [m for m in text_metrics(runner.val_evaluator) if m.choose_threshold]
        for metric in choosing:
            self.kept = self._own is not None and count < self.min_images
            if self.kept:
                metric.choose_threshold, metric.threshold = False, self._own
                runner.logger.info(
                    f"The threshold stays {self._own:.3f}: choosing another takes "
                    f"{self.min_images} validation images, and there are {count}."
                )

    def before_train_iter(self, runner: Any, *args: Any, **kwargs: Any) -> None:
        """Forget it, since the weights are about to change."""
        self.threshold = None

    def after_val_epoch(self, runner: Any, metrics: dict) -> None:
        """Note what validation has chosen."""
        self.threshold = metrics.get("text/threshold")

    def before_save_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        """Store it with the settings that it suits."""
        meta = checkpoint["meta"]
        meta.update(threshold=self._own if self.threshold is None else self.threshold)
        if self.threshold is not None:
            meta.update(threshold_settings=threshold_settings(runner.cfg), threshold_kept=self.kept)

    def before_test(self, runner: Any) -> None:
        """Hand it to the metrics that were given none. It is never chosen on the test set."""
        for metric in text_metrics(runner.test_evaluator):
            if metric.threshold is None and self.threshold is None and runner.val_loop:
                runner.logger.info("Settling the threshold on the validation data")
                runner.val_loop.run()
            if metric.threshold is None:
                metric.threshold = self._own if self.threshold is None else self.threshold
