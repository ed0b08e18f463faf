"""Text that does not run straight: on curves, in seals, in columns, and made of dots."""

from functools import cache
from html import escape, unescape
from math import cos, pi, sin
from typing import cast

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mmtocnn.scenes.rendered import corpus
from mmtocnn.scenes.rendered.artwork import drawing, icon
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import Box, css, div, fitted, placed, tag
from mmtocnn.scenes.rendered.typefaces import installed

# Families that make good bitmaps, and the size in pixels at which they do.
_BITMAP_SIZES = {"DejaVu Sans Mono": 10, "DejaVu Sans": 9, "Liberation Mono": 11, "DotGothic16": 16}


def _along(rng: Assets, points: list[tuple[float, float]], size: float, most: int) -> str:
    """SVG text on a path, no higher than ``size``."""
    language = rng.language
    if language not in corpus.SEPARATE_LETTERS:
        rng.language = "en"
    text = " ".join(rng.title(2, rng.chance(0.7)) for _ in range(rng.randint(1, most)))
    rng.language = language
    name, path = f"p{rng.getrandbits(40)}", "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
    words = tag(f'textPath href="#{name}" startOffset="50%"', text)
    style = {"text_anchor": "middle", "direction": "ltr", "fill": "currentColor", "stroke": "none"}
    spacing = f"{rng.choice([0, 0.05, 0.2])}em"
    opening = f'text data-fit-path="{rng.uniform(0.8, 0.96):.2f}"'
    return f'<path id="{name}" d="{path}" stroke="none"/>' + tag(
        opening, words, font_size=size, letter_spacing=spacing, **style
    )


def _arc(x: float, y: float, radius: float, start: float, end: float) -> list[tuple[float, float]]:
    """Points between two angles, which are clockwise from the top."""
    return [(x + radius * sin(t), y - radius * cos(t)) for t in np.linspace(start, end, 60)]


def curved(rng: Assets, box: Box, **style: object) -> str:
    """Words on an arch, a bowl or a wave."""
    size = min(box.height * rng.uniform(0.25, 0.45), box.width / 5)
    width = box.width - 2 * size
    rise = min(box.height - 1.5 * size, width * 0.45) * rng.uniform(0.5, 1)
    turns = np.linspace(-1, 1, 60)
    if rng.chance(0.25):
        heights = np.sin(turns * pi) * min(rise, width / 5) / 2
    else:
        reach = rng.uniform(0.7, 1.3)
        heights = rise * ((1 - np.cos(turns * reach)) / (1 - cos(reach)) - 0.5)
        heights, turns = heights * rng.choice([1, 1, -1]), np.sin(turns * reach) / sin(reach)
    xs, ys = box.width / 2 + turns * width / 2, box.height / 2 + 0.35 * size + heights
    shapes = _along(rng, list(zip(xs, ys, strict=True)), size, 2)
    return placed(box, drawing(box.width, box.height, shapes), direction="ltr", **style)


def seal(rng: Assets, box: Box, **style: object) -> str:
    """A round stamp or badge, with words around its rim."""
    side = min(box.width, box.height) * 0.96
    r, size, reach = side / 2, side * rng.uniform(0.1, 0.15), rng.uniform(1.2, 2.1)
    shapes = (
        f'<circle cx="{r}" cy="{r}" r="{r - 2}" stroke-width="{side * rng.uniform(0.005, 0.03)}"/>'
    )
    if rng.chance(0.5):
        shapes += f'<circle cx="{r}" cy="{r}" r="{r - size * 1.75}"/>'
    shapes += _along(rng, _arc(r, r, r - size * 1.3, -reach, reach), size, 3)
    if rng.chance(0.7):
        shapes += _along(
            rng, _arc(r, r, r - size * 0.55, -reach - 0.25, reach + 0.25 - 2 * pi), size, 1
        )
    middle = fitted(Box(0, 0, side, side).inset(side * 0.33), rng.choice([icon(rng), rng.title(1)]))
    turn = f'div data-turn="rotate({rng.uniform(-30, 30) * rng.chance(0.6):.1f}deg)"'
    square = Box(box.left + (box.width - side) / 2, box.top + (box.height - side) / 2, side, side)
    return placed(square, [drawing(side, side, shapes), middle], turn, direction="ltr", **style)


def upright_column(rng: Assets, columns: int = 1) -> str:
    """Upright characters, one under the other."""
    if rng.language in corpus.SQUARE:
        lines = [div(rng.title(4).replace(" ", "")[:9]) for _ in range(columns)]
        return div(lines, writing_mode="vertical-rl", text_orientation="upright")
    letters = [div(escape(letter)) for letter in unescape(rng.title(1, True))[:8] if letter != " "]
    return tag("div data-stack", letters, text_align="center", line_height="1")


@cache
def _bitmap_fonts() -> list[ImageFont.FreeTypeFont]:
    faces = [f for f in installed() if f.family in _BITMAP_SIZES]
    upright = [
        f for f in faces if not any(x in f.path.name for x in ("Oblique", "Italic", "Light"))
    ]
    fonts = [ImageFont.truetype(face.path, _BITMAP_SIZES[face.family]) for face in upright]
    return fonts or [cast(ImageFont.FreeTypeFont, ImageFont.load_default(10))]


class DotMatrix:
    """Writes Latin text in dots, as a pin printer or an LED sign does, ``size`` pixels high."""

    def __init__(self, rng: Assets, size: float) -> None:
        self.font = rng.choice(_bitmap_fonts())
        self.size, self.dot = size, rng.uniform(0.65, 1.05)
        self.cap, self.stretch = rng.choice(["round", "round", "square"]), rng.uniform(0.9, 1.3)

    def __call__(self, text: str) -> str:
        """The HTML of a line."""
        words = map(self._word, unescape(text).split())
        return tag("span", words, font_size=self.size, word_spacing=".3em", white_space="nowrap")

    def _word(self, word: str) -> str:
        bitmap = Image.new("1", (20 * len(word) + 8, 32))
        ImageDraw.Draw(bitmap).text((4, 22), word, 1, self.font, "ls")
        ys, xs = np.nonzero(np.asarray(bitmap))
        if not len(xs):
            return ""
        down = self.size / self.font.size
        across, below = down * self.stretch, (ys.max() - 21) * down
        xs, ys = (xs - xs.min() + 0.5) * across, (ys - ys.min() + 0.5) * down
        dots = "".join(f"M{x:.1f} {y:.1f}h.01" for x, y in zip(xs, ys, strict=True))
        return tag(
            f'svg data-word="{escape(word)}"',
            f'<path d="{dots}" stroke="currentColor" stroke-linecap="{self.cap}"/>',
            width=xs.max() + across / 2,
            height=ys.max() + down / 2,
            stroke_width=css(down * self.dot),
            margin_bottom=-below,
        )
