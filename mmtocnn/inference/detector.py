"""Text boxes in two lines."""

from collections.abc import Iterable, Iterator
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from mmtocnn.errors import InputError
from mmtocnn.images import ImageSource, Picture
from mmtocnn.inference.kernels import LEVELS
from mmtocnn.inference.reading_order import reading_order
from mmtocnn.inference.runtime import SHIPPED_MODEL, ExportedModel
from mmtocnn.structures import FoundText

_LEAST_SIDE = 32


class Model(Protocol):
    """A trained model, exported or in PyTorch."""

    threshold: float

    def find(self, picture: Picture, level: str, side: int | None) -> FoundText:
        """The picture's text, whatever its scores."""


class TextDetector:
    """Finds the words or the lines of a picture. Threads may share one.

    Example:
        >>> found = TextDetector(level="line")("street.jpg")
        >>> found.polygons, found.scores, found.boxes

    Args:
        level: ``"word"`` or ``"line"``.
        model: a file from ``mmtocnn export``, or what ``mmtocnn.load_model`` returns. By default
            the one in the package.
        threshold: the lowest score to keep. By default the one stored with the model.
        side: look once, with the picture's long side at this many pixels. By default the size
            follows the picture, with a closer look if it holds fine print.
        threads: how many an exported model may use. By default the process's cores, up to 8.
    """

    def __init__(
        self,
        level: str = "word",
        model: str | PathLike[str] | Model | None = None,
        threshold: float | None = None,
        side: int | None = None,
        threads: int | None = None,
    ) -> None:
        if level not in LEVELS:
            raise InputError(f"level is {level!r}. Use 'word' or 'line'.")
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"threshold is {threshold}. Give a score from 0 to 1.")
        for name, value, least in ("side", side, _LEAST_SIDE), ("threads", threads, 1):
            if value is not None and not (isinstance(value, Integral) and value >= least):
                raise InputError(f"{name} is {value!r}. Give a whole number of at least {least}.")
        if model is None or isinstance(model, str | PathLike):
            model = ExportedModel(SHIPPED_MODEL if model is None else Path(model), threads)
        self.model, self.level, self.side = model, level, side
        self.threshold = self.model.threshold if threshold is None else threshold

    def __call__(self, image: ImageSource) -> FoundText:
        """The text in a path, an image file's bytes, a PIL image or an RGB array."""
        found = self.model.find(Picture(image), self.level, self.side)
        found = found[found.scores >= self.threshold]
        return FoundText.concatenate([found[reading_order(found.polygons)]])

    def batch(self, images: Iterable[ImageSource]) -> Iterator[FoundText]:
        """The text of each image in turn. The images may differ in size."""
        is_one_array = isinstance(images, np.ndarray) and images.ndim < 4
        if is_one_array or isinstance(images, str | bytes | PathLike | Image.Image):
            raise InputError("images: is one image. Give a list, or call the detector itself.")
        return map(self, images)
