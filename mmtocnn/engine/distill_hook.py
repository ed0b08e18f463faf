"""Giving a model in tuning its starting weights as a teacher, and scenes to be taught on."""

from copy import deepcopy
from typing import Any

import numpy as np
import torch
from mmdet.registry import HOOKS
from mmdet.structures import DetDataSample
from mmengine.hooks import Hook
from mmengine.model import is_model_wrapper

from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.scenes.varied import VariedGenerator


@HOOKS.register_module()
class DistillHook(Hook):
    """Sets a ``TunedTOCNN``'s ``teacher`` to the weights of ``load_from``, in a resumed run too.

    Args:
        replay: how many generated scenes join each batch, unlabelled. A few pictures of one kind
            hold too little other text for the teacher to show how it is found.
    """

    def __init__(self, replay: int = 2) -> None:
        self.replay = replay
        self._generator: VariedGenerator | None = None

    def before_train(self, runner: Any) -> None:
        """Hand over a function and not a module, which checkpoints and DDP would take along."""
        model = runner.model.module if is_model_wrapper(runner.model) else runner.model
        if hasattr(model, "teacher") and (start := runner.cfg.get("load_from")):
            teacher = deepcopy(model).eval()
            Checkpoint.read(start).load_into(teacher, "", runner.cfg.get("new_weights", ()))
            model.teacher, self._generator = torch.no_grad()(teacher.outputs), VariedGenerator()

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any) -> None:
        """Add scenes of the first image's size, which depend on the seed and the step alone."""
        if not self._generator:
            return
        _, height, width = data_batch["inputs"][0].shape
        side = max(height, width, self._generator.min_size)
        first = (batch_idx * runner.world_size + runner.rank) * self.replay
        for index in range(first, first + self.replay):
            scene, _ = self._generator.make_scene(runner.seed, index, side)
            bgr = torch.tensor(np.asarray(scene)[:height, :width]).permute(2, 0, 1).flip(0)
            facts = dict(img_path="a generated scene", labelled_classes=[])
            data_batch["inputs"] = [*data_batch["inputs"], bgr]
            data_batch["data_samples"].append(DetDataSample(metainfo=facts))
