"""A flat drawing that knows where its words are, and can be laid on another in perspective."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from mmtocnn.scenes.colours import Colour
from mmtocnn.scenes.fonts import can_write, sized
from mmtocnn.scenes.labels import MARGIN, Word, transformed


@dataclass(frozen=True)
class Pen:
    """How text is written.

    Attributes:
        size: pixels to the em.
        tracking: extra space after each letter, in ems.
        outline: the colour of a rim around the letters.
        weight: how much each stroke is thickened on either side, in ems.
        depth: x and y in ems, to which the rim is drawn out as a shadow or a raised letter's side.
        spacing: a factor on the gap between words.
    """

    font: str
    size: int
    colour: Colour
    tracking: float = 0.0
    outline: Colour | None = None
    weight: float = 0.0
    depth: tuple[float, float] | None = None
    spacing: float = 1.0

    def written(self, word: str) -> str:
        """A word without the characters that the font lacks."""
        return "".join(c for c in word if can_write(self.font, c))

    def width(self, word: str) -> float:
        """How far a word advances."""
        return sized(self.font, self.size).getlength(word) + self.tracking * self.size * len(word)

    @property
    def space(self) -> float:
        """The gap between words."""
        plain = max(self.width(" "), self.size * 0.25) + self.tracking * self.size
        return plain * self.spacing + 2 * self.weight * self.size

    @property
    def rim(self) -> list[list[int]]:
        """The offsets at which the letters are repeated in the outline's colour."""
        if self.depth:
            return (np.linspace(0, self.depth, 4)[1:] * self.size).round().astype(int).tolist()
        reach = max(1, self.size // 20)
        return [[x, y] for x in (-reach, reach) for y in (-reach, reach)]

    def line_width(self, words: list[str]) -> float:
        """The width of words on one line."""
        return sum(map(self.width, words)) + self.space * (len(words) - 1)


class Sheet:
    """An RGBA image with its words."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image.convert("RGBA")
        self.draw = ImageDraw.Draw(self.image)
        self.words: list[Word] = []

    @classmethod
    def blank(cls, width: float, height: float, colour: Colour, opaque: bool = True) -> "Sheet":
        """A plain sheet. A clear one should have its ink's colour, which then has no dark edge."""
        return cls(Image.new("RGBA", (round(width), round(height)), (*colour, 255 * opaque)))

    def write(self, words: Iterable[str], x: float, baseline: float, pen: Pen, end: float) -> float:
        """Write a line, up to the first word that would pass ``end``. Returns where it ends."""
        line, space = object(), pen.space
        for word in filter(None, map(pen.written, words)):
            width = pen.width(word)
            if x + width > end:
                break
            pieces = list(word) if pen.tracking else [word]
            offsets = np.cumsum([0, *map(pen.width, pieces[:-1])])
            inks = [
                self._ink(p, x + o, baseline, pen) for p, o in zip(pieces, offsets, strict=True)
            ]
            self._label(word, inks, pen, line)
            x += width + space
        return x

    def write_down(self, word: str, x: float, top: float, pen: Pen) -> None:
        """Write one upright character under the other, centred on ``x``."""
        word, step = pen.written(word), pen.size * (1.05 + pen.tracking)
        inks = [
            self._ink(letter, x - pen.width(letter) / 2, top + pen.size + n * step, pen)
            for n, letter in enumerate(word)
        ]
        self._label(word, inks, pen, object())

    def _ink(self, text: str, x: float, baseline: float, pen: Pen) -> tuple[int, int, int, int]:
        font, stroke = sized(pen.font, pen.size), round(pen.weight * pen.size)
        left, top, right, bottom = map(int, font.getbbox(text, anchor="ls", stroke_width=stroke))
        mask = Image.new("L", (right - left + 1, bottom - top + 1))
        ImageDraw.Draw(mask).text((-left, -top), text, 255, font, "ls", stroke_width=stroke)
        x, y = round(x) + left, round(baseline) + top
        if pen.outline:
            for dx, dy in pen.rim:
                self.image.paste((*pen.outline, 255), (x + dx, y + dy), mask)
        self.image.paste((*pen.colour, 255), (x, y), mask)
        box = mask.getbbox() or (0, 0, 1, 1)
        return x + box[0], y + box[1], x + box[2], y + box[3]

    def _label(self, text: str, inks: Sequence[tuple[int, ...]], pen: Pen, line: object) -> None:
        lefts, tops, rights, bottoms = zip(*inks, strict=True)
        margin = MARGIN * pen.size
        x1, y1 = min(lefts) - margin, min(tops) - margin
        x2, y2 = max(rights) + margin, max(bottoms) + margin
        self.words.append(Word(text, np.array([[x1, y1], [x2, y1], [x2, y2], [x1, y2]]), line))

    @property
    def corners(self) -> NDArray[np.float64]:
        """(4, 2) clockwise from the top left."""
        return np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]) * self.image.size

    def lay(self, other: "Sheet", corners: NDArray[np.float64]) -> None:
        """Put another sheet, with its words, on this one so that it has these (4, 2) corners."""
        low = np.floor(corners.min(axis=0)).clip(min=0).astype(int)
        high = np.minimum(np.ceil(corners.max(axis=0)), self.image.size).astype(int)
        if (high <= low).any():
            return
        back = _homography(corners - low, other.corners).ravel()[:8].tolist()
        width, height = (high - low).tolist()
        warped = other.image.transform(
            (width, height), Image.Transform.PERSPECTIVE, back, Image.Resampling.BILINEAR
        )
        self.image.alpha_composite(warped, (int(low[0]), int(low[1])))
        forth = _homography(other.corners, corners)
        for word in other.words:
            self.words.append(Word(word.text, transformed(word.points, forth), word.line))


def viewed(rng: Random, sheet: Sheet, degrees: float, slant: float) -> NDArray[np.float64]:
    """The sheet's (4, 2) corners about the origin, turned and seen askew by up to ``slant``."""
    points = sheet.corners - sheet.corners.mean(axis=0)
    lean = np.array([rng.uniform(-slant, slant), rng.uniform(-slant, slant) / 2])
    depth = 1 + points @ lean / max(sheet.image.size)
    shear = [[1 - abs(lean[0]) / 2, rng.uniform(-slant, slant) / 3], [0, 1]]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points / depth[:, None] @ shear @ [[cos, sin], [-sin, cos]]


def _homography(source: NDArray[np.float64], target: NDArray[np.float64]) -> NDArray[np.float64]:
    rows = []
    for (x, y), (u, v) in zip(source, target, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.append(np.linalg.solve(rows, target.ravel()), 1).reshape(3, 3)
