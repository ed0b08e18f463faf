"""Short ways to write the HTML of a page."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mmtocnn.scenes.sampler import Sampler

type Content = str | Iterable[str]


class Box(NamedTuple):
    """A rectangle in pixels."""

    left: float
    top: float
    width: float
    height: float

    @property
    def corners(self) -> NDArray[np.float64]:
        """(4, 2) clockwise from the top left."""
        return np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]) * self[2:] + self[:2]

    def inset(self, margin: float) -> "Box":
        """The box without a margin on each side."""
        x, y, width, height = self
        return Box(x + margin, y + margin, width - 2 * margin, height - 2 * margin)


def css(value: object) -> str:
    """A CSS value: a number is in pixels, and a tuple is a colour."""
    if isinstance(value, tuple):
        return f"rgba({','.join(map(str, value))})"
    return f"{value:.2f}px" if isinstance(value, int | float) else str(value)


def tag(opening: str, content: Content = "", /, **style: object) -> str:
    """An element. ``opening`` is its name and attributes; a style that is None is left out."""
    rules = ";".join(f"{k.replace('_', '-')}:{css(v)}" for k, v in style.items() if v is not None)
    inner = content if isinstance(content, str) else " ".join(content)
    return f'<{opening} style="{rules}">{inner}</{opening.split()[0]}>'


def div(content: Content = "", /, **style: object) -> str:
    """A block."""
    return tag("div", content, **style)


def row(content: Content, /, **style: object) -> str:
    """Items side by side."""
    return div(content, **{"display": "flex", "align_items": "center", "gap": ".6em"} | style)


def placed(box: Box, content: Content = "", opening: str = "div", /, **style: object) -> str:
    """A block at a fixed place in its parent."""
    return tag(opening, content, position="absolute", **box._asdict(), **style)


def fitted(
    box: Box, content: Content, fill: float = 0.9, turn: str = "", /, **style: object
) -> str:
    """Unwrapped lines, sized to fill a box once transformed by ``turn``. Size them in ems."""
    opening = f'div data-fit="{fill:.2f}"' + (f' data-turn="{turn}"' if turn else "")
    inner = tag(opening, content, font_size=40, white_space="nowrap", flex="none", **style)
    return placed(box, inner, display="flex", align_items="center", justify_content="center")


def split(rng: Sampler, box: Box, count: int, wide: float = 1) -> list[Box]:
    """That many boxes that tile ``box``, about ``wide`` times as wide as high."""
    boxes = [box]
    while len(boxes) < count:
        [chosen] = rng.choices(range(len(boxes)), [(b.width * b.height) ** 2 for b in boxes])
        (x, y, w, h), share = boxes.pop(chosen), rng.uniform(0.3, 0.7)
        if w > h * wide * rng.uniform(0.7, 1.4):
            boxes += [Box(x, y, w * share, h), Box(x + w * share, y, w * (1 - share), h)]
        else:
            boxes += [Box(x, y, w, h * share), Box(x, y + h * share, w, h * (1 - share))]
    return boxes
