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

    Attributes:
        threshold: the one for the weights as they are now, or None if none has been chosen.
    """

    threshold: float | None = None

    def after_load_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        """Take the checkpoint's threshold, if it was chosen under this config's settings."""
        meta = checkpoint.get("meta", {})
        other = differences(meta.get("threshold_settings", {}), threshold_settings(runner.cfg))
        self.threshold = None if other else meta.get("threshold")

    def before_train_iter(self, runner: Any, *args: Any, **kwargs: Any) -> None:
        """Forget it, since the weights are about to change."""
        self.threshold = None

    def after_val_epoch(self, runner: Any, metrics: dict) -> None:
        """Note what validation has chosen."""
        self.threshold = metrics.get("text/threshold")

    def before_save_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        """Store it with the settings that it suits."""
        if self.threshold is not None:
            settings = threshold_settings(runner.cfg)
            checkpoint["meta"].update(threshold=self.threshold, threshold_settings=settings)

    def before_test(self, runner: Any) -> None:
        """Hand it to the metrics that were given none. It is never chosen on the test set."""
        for metric in text_metrics(runner.test_evaluator):
            if metric.threshold is None and self.threshold is None and runner.val_loop:
                runner.logger.info("Choosing the threshold on the validation data")
                runner.val_loop.run()
            if metric.threshold is None:
                metric.threshold = self.threshold
