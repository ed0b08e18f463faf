"""Text boxes in two lines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Protocol, overload, runtime_checkable

import numpy as np
from PIL import Image

from mmtocnn.errors import InputError
from mmtocnn.images import ImageSource, Picture, pages_of
from mmtocnn.inference.kernels import LEVELS
from mmtocnn.inference.parallel import map_in_order, usable_cores
from mmtocnn.inference.reading_order import in_reading_order
from mmtocnn.inference.runtime import SHIPPED_MODEL, ExportedModel
from mmtocnn.inference.session import DEVICES
from mmtocnn.structures import FoundText

_LEAST_SIDE = 32


@runtime_checkable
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
        level: ``"word"`` or ``"line"``. By default the one that the model was tuned for, or words.
        model: a file from ``mmtocnn export``, or what ``mmtocnn.load_model`` returns. By default
            the one in the package.
        threshold: the lowest score to keep. By default the one stored with the model.
        side: run once, with the picture's long side at this many pixels. By default the detector
            picks the scales.
        threads: how many an exported model may use. By default the process's cores.
        device: ``"cuda"`` runs an exported model with onnxruntime-gpu. By default ``"cpu"``.
    """

    def __init__(
        self,
        level: str | None = None,
        model: str | PathLike[str] | Model | None = None,
        threshold: float | None = None,
        side: int | None = None,
        threads: int | None = None,
        device: str | None = None,
    ) -> None:
        for name, choice, choices in ("level", level, LEVELS), ("device", device, DEVICES):
            if choice is not None and not (isinstance(choice, str) and choice in choices):
                raise InputError(f"{name} is {choice!r}. Use {' or '.join(map(repr, choices))}.")
        if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(f"threshold is {threshold!r}. Give a score from 0 to 1.")
        for name, value, least in ("side", side, _LEAST_SIDE), ("threads", threads, 1):
            if value is not None and not (isinstance(value, Integral) and value >= least):
                raise InputError(f"{name} is {value!r}. Give a whole number of at least {least}.")
        if model is None or isinstance(model, str | PathLike):
            path = SHIPPED_MODEL if model is None else Path(model)
            model = ExportedModel(path, threads, device or "cpu")
        elif not isinstance(model, Model):
            raise InputError(
                f"model is a {type(model).__name__}. Give the path of an exported model, or what "
                "load_model returns."
            )
        self.model, self.side, self.threads = model, side, threads
        self.level: str = level or getattr(model, "level", None) or "word"
        self.threshold = self.model.threshold if threshold is None else threshold

    @property
    def workers(self) -> int:
        """How many pictures are done at once. PyTorch spreads one over the cores by itself."""
        return self.threads or usable_cores() if isinstance(self.model, ExportedModel) else 1

    def __call__(self, image: ImageSource | Picture) -> FoundText:
        """The text in a path, a file's bytes, a PIL image or an RGB array.

        A file of several pages goes to ``batch``.
        """
        picture = image if isinstance(image, Picture) else Picture(image)
        return replace(self._predict(picture), page=picture.page, path=picture.path)

    @overload
    def batch(self, images: Iterable[ImageSource]) -> Iterator[FoundText]: ...

    @overload
    def batch(
        self, images: Iterable[ImageSource], return_errors: bool
    ) -> Iterator[FoundText | InputError]: ...

    def batch(
        self, images: Iterable[ImageSource], return_errors: bool = False
    ) -> Iterator[FoundText | InputError]:
        """The text of each image, or of each page of a document, in order and on every core.

        Args:
            images: of any sizes. Only a few are taken ahead of the results.
            return_errors: give a bad file's or page's ``InputError`` in place of its result, and
                go on. By default it is raised.
        """
        is_one_array = isinstance(images, np.ndarray) and images.ndim < 4
        if is_one_array or isinstance(images, str | bytes | PathLike | Image.Image):
            raise InputError("images: is one image. Give a list, or call the detector itself.")
        if not isinstance(images, Iterable):
            raise InputError(f"images: is a {type(images).__name__}. Give a list of images.")
        results = map_in_order(self, _pages(images), self.workers)
        return results if return_errors else map(_raise_if_error, results)

    def _predict(self, picture: Picture) -> FoundText:
        """The work on one picture, which a subclass may extend."""
        found = self.model.find(picture, self.level, self.side)
        return in_reading_order(found[found.scores >= self.threshold])


def _pages(images: Iterable[ImageSource]) -> Iterator[Picture | InputError]:
    for image in images:
        try:
            yield from pages_of(image)
        except InputError as error:
            yield error


def _raise_if_error(result: FoundText | InputError) -> FoundText:
    if isinstance(result, InputError):
        raise result
    return result
