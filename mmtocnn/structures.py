"""The one type of a prediction."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmtocnn.geometry.outlines import outlines_of_quads, padded
from mmtocnn.images import ImageSource, Picture
from mmtocnn.images.crops import straightened

CROP_MARGIN = 0.2
_TALL = 1.5  # A crop this much taller than wide is a line that runs downwards.


@dataclass(frozen=True, eq=False)
class FoundText:
    """The text of one picture, in pixels of the picture as displayed.

    Index it as you would an array: ``found[found.scores > 0.9]``, ``found[:3]``, ``found[0]``.

    Attributes:
        polygons: (N, 4, 2) x, y, clockwise from the text's top left.
        scores: (N,) up to 1.
        outlines: (N, K, 2) which follow curved text: half along the top, and half back along the
            bottom. By default they lie on the polygons.
        lines: (N,) the index of each word's line. By default each is a line of its own.
        carriers: N names of what the text is on, from a model that tells.
        texts: N strings, from ``TextReader``.
        page: the page's number in a file that has pages, counted from 1.
        path: the file, if it was given by its path.
    """

    polygons: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 4, 2)))
    scores: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    outlines: NDArray[np.float64] = None  # type: ignore[assignment]
    lines: NDArray[np.intp] = None  # type: ignore[assignment]
    carriers: list[str] | None = None
    texts: list[str] | None = None
    page: int | None = None
    path: Path | None = None

    def __post_init__(self) -> None:
        if self.outlines is None:
            object.__setattr__(self, "outlines", outlines_of_quads(self.polygons))
        if self.lines is None:
            object.__setattr__(self, "lines", np.arange(len(self)))

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, index: Any) -> "FoundText":
        kept = np.atleast_1d(np.arange(len(self))[index])
        carriers, texts = (
            names and [names[n] for n in kept] for names in (self.carriers, self.texts)
        )
        arrays = self.polygons[kept], self.scores[kept], self.outlines[kept], self.lines[kept]
        return FoundText(*arrays, carriers, texts, self.page, self.path)

    @classmethod
    def concatenate(cls, parts: Iterable["FoundText"]) -> "FoundText":
        """The shapes and scores of all, each as a line of its own."""
        rows = [(part.polygons, part.scores, part.outlines) for part in (cls(), *parts)]
        polygons, scores, outlines = map(np.concatenate, zip(*rows, strict=True))
        return cls(polygons, scores, outlines)

    @property
    def boxes(self) -> NDArray[np.float64]:
        """(N, 4) x1, y1, x2, y2 of the upright box around each polygon."""
        return np.concatenate([self.polygons.min(axis=1), self.polygons.max(axis=1)], axis=1)

    @property
    def curved(self) -> NDArray[np.bool_]:
        """(N,) true where the outline leaves the polygon."""
        return abs(self.outlines - outlines_of_quads(self.polygons)).max(axis=(1, 2)) > 0.5

    @property
    def regions(self) -> NDArray[np.float64]:
        """(N, K, 2) each outline where it curves, else the polygon padded with its last corner."""
        if self.outlines.shape == self.polygons.shape or not (curved := self.curved).any():
            return self.polygons
        longer = np.pad(self.polygons, ((0, 0), (0, self.outlines.shape[1] - 4), (0, 0)), "edge")
        return np.where(curved[:, None, None], self.outlines, longer)

    def scaled(self, factors: Any, shift: Any = 0) -> "FoundText":
        """The same text with x and y multiplied by ``factors``, and then moved by ``shift``."""
        polygons, outlines = (points * factors + shift for points in (self.polygons, self.outlines))
        return replace(self, polygons=polygons, outlines=outlines)

    def clipped(self, size: tuple[int, int]) -> "FoundText":
        """The same text with every point moved inside a picture of that width and height."""
        polygons = self.polygons.clip(0, size)
        curved, straight = self.outlines.clip(0, size), outlines_of_quads(polygons)
        outlines = np.where(self.curved[:, None, None], curved, straight)
        return replace(self, polygons=polygons, outlines=outlines)

    def crops(
        self, image: ImageSource | Picture, turn_tall: bool = False, margin: float = CROP_MARGIN
    ) -> list[NDArray[np.uint8]]:
        """Each text, cut out of the picture that it was found in, upright and unbent, in RGB.

        Args:
            turn_tall: give a tall crop a quarter turn anticlockwise, as PaddleOCR's
                recognisers expect.
            margin: what to add around the text, as a share of its height.
        """
        picture = image if isinstance(image, Picture) else Picture(image, self.page)
        crops = []
        for outline, curved in zip(
            padded(self.outlines, margin).clip(0, picture.size), self.curved, strict=True
        ):
            crop = straightened(picture.whole, outline, curved)
            tall = turn_tall and crop.shape[0] >= _TALL * crop.shape[1]
            crops.append(np.ascontiguousarray(np.rot90(crop)) if tall else crop)
        return crops

    def to_supervision(self) -> Any:
        """As ``supervision.Detections``, with the polygons as its oriented boxes."""
        import supervision

        return supervision.Detections(
            xyxy=self.boxes,
            confidence=self.scores,
            class_id=np.zeros(len(self), dtype=int),
            data={"xyxyxyxy": self.polygons, "class_name": np.full(len(self), "text")},
        )
