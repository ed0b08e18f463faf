"""A config and its checkpoint as a model that ``TextDetector`` can use."""

from pathlib import Path
from threading import Lock

import mmtocnn.plugin  # noqa: F401  First: it prepares mmcv.

# isort: split
import torch
from mmcv.image import rescale_size
from mmdet.structures import DetDataSample
from mmengine.device import get_device
from mmengine.structures import InstanceData

from mmtocnn.compat.configs import explaining_typos
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.engine.metric import text_of
from mmtocnn.errors import InputError
from mmtocnn.evaluation.curve import UNCHOSEN
from mmtocnn.experiments.checks import check_decoding
from mmtocnn.experiments.stages import Stage
from mmtocnn.experiments.train import read_stage
from mmtocnn.images import Picture
from mmtocnn.models import CompactTOCNN
from mmtocnn.structures import FoundText


def load_model(config: Path | str, checkpoint: Path | str) -> "TrainedModel":
    """A trained model in PyTorch, on the GPU if there is one.

    Example:
        >>> TextDetector(model=load_model("shop.py", "work_dirs/shop/final.pth"))
    """
    with explaining_typos(str(config)):
        return TrainedModel(read_stage(config), Checkpoint.read(checkpoint))


class TrainedModel:
    """Finds text as ``tools/test.py`` does. Threads take turns at it.

    Attributes:
        threshold: the checkpoint's, or 0.5 if its run chose none.
        level: the one that all its training sets label, or None.
    """

    def __init__(self, stage: Stage, checkpoint: Checkpoint) -> None:
        self.detector = stage.build_model()
        checkpoint.load_into(self.detector)
        check_decoding(stage.cfg, checkpoint)
        self.detector.to(get_device()).eval()
        self.stage, self._lock = stage, Lock()
        self.threshold: float = checkpoint.meta.get("threshold") or UNCHOSEN
        self.level: str | None = checkpoint.meta.get("dataset_meta", {}).get("level")

    @property
    def is_compact(self) -> bool:
        """Whether it gives words and lines on request, and can be exported."""
        return isinstance(self.detector, CompactTOCNN) and self.detector.multi_scale

    def find(self, picture: Picture, level: str, side: int | None) -> FoundText:
        """The picture's text. A model that is not compact knows only the level that it learned."""
        if not self.is_compact:
            return text_of(self.instances(picture, side))
        with self._lock, torch.no_grad():
            return self.detector.find(picture, level, side)

    def instances(self, picture: Picture, side: int | None = None) -> InstanceData:
        """What one forward pass finds of every class, in the picture's pixels."""
        scaled = rescale_size(picture.size, (side, side) if side else self._test_scale(picture))
        width, height = (max(1, length) for length in scaled)
        factors = width / picture.size[0], height / picture.size[1]
        shapes = dict(img_shape=(height, width), ori_shape=picture.size[::-1])
        sample = DetDataSample(metainfo=dict(scale_factor=factors, **shapes))
        bgr = torch.tensor(picture.resized((width, height))).permute(2, 0, 1).flip(0)
        with self._lock, torch.no_grad():
            [result] = self.detector.test_step(dict(inputs=[bgr], data_samples=[sample]))
        return result.pred_instances

    def _test_scale(self, picture: Picture) -> tuple[int, ...]:
        cfg = self.stage.cfg
        loader = cfg.get("test_dataloader") or cfg.get("val_dataloader")
        steps = [step for step in (loader.dataset.pipeline if loader else ()) if "scale" in step]
        if not steps:
            raise InputError(f"{cfg.filename}: its test pipeline has no scale. Give a side.")
        return tuple(steps[-1].scale or picture.size)
