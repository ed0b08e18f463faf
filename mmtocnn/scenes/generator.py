"""The interface of every generator."""

from abc import ABC, abstractmethod
from typing import ClassVar

from PIL import Image

from mmtocnn.formats.record import Record


class SceneGenerator(ABC):
    """Makes square pictures with their labels.

    Attributes:
        kind: its name for ``--kind``.
        assets: a count of the fonts and photographs that it draws with, if they can vary.
        suffix: of the image files.
    """

    kind: str
    assets = ""
    default_size: ClassVar[int]
    min_size: ClassVar[int]
    suffix: ClassVar[str] = ".jpg"

    @abstractmethod
    def make_scene(self, seed: int, index: int, size: int) -> tuple[Image.Image, Record]:
        """An RGB picture of ``size`` pixels and its labels, fixed by ``seed`` and ``index``."""

    def close(self) -> None:  # noqa: B027
        """Release what it holds."""


def scene_name(seed: int, index: int) -> str:
    """The name of a scene's record and image."""
    return f"{seed}_{index:06d}"
