"""Choosing a scene's objects, and placing them so that none hides another."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from PIL import Image

from mmtocnn.formats.corners import from_box
from mmtocnn.formats.record import Objects, Record
from mmtocnn.scenes.generator import SceneGenerator, scene_name
from mmtocnn.scenes.street import carriers, distractors
from mmtocnn.scenes.street.backdrop import SIDE, street
from mmtocnn.scenes.street.sprite import Box, Sprite

Maker = Callable[..., Sprite]

_ON_WALLS = (carriers.sign_board, carriers.banner, carriers.poster, distractors.windows)
_ON_ROADS = (carriers.car_rear, distractors.car_side)
# An object that is listed twice is chosen twice as often.
_CARRIERS: tuple[Maker, ...] = (
    *(carriers.sign_board, carriers.car_rear) * 2,
    carriers.banner,
    carriers.poster,
    carriers.stop_board,
    carriers.street_name,
)
_DISTRACTORS: tuple[Maker, ...] = (
    *(distractors.windows,) * 2,
    distractors.railing,
    distractors.car_side,
    distractors.tree,
)
_SHARE_OF_WORD_COUNTS = (0.05, 0.2, 0.35, 0.25, 0.15)
_GAP = 2
_TRIES = 12


def make_scene(
    seed: int, index: int, size: int = SIDE, word_distractors: bool = False
) -> tuple[Image.Image, Record]:
    """A square RGB picture of ``size`` pixels and its labels, fixed by ``seed`` and ``index``.

    Args:
        word_distractors: objects that carry no text bear the same words, unlabelled.
    """
    rng = Random(f"{seed}/{index}")
    scene = _Scene(rng, size, word_distractors)
    (words,) = rng.choices(range(len(_SHARE_OF_WORD_COUNTS)), _SHARE_OF_WORD_COUNTS)
    # One distractor goes in before the street fills up.
    scene.add(_CARRIERS, min(words, 1))
    scene.add(_DISTRACTORS, 1)
    scene.add(_CARRIERS, words - 1)
    scene.add(_DISTRACTORS, rng.randint(1, 3))
    return scene.picture, scene.record(scene_name(seed, index))


class StreetGenerator(SceneGenerator):
    """The scenes of ``make_scene``."""

    default_size, min_size, suffix = SIDE, 96, ".png"

    def __init__(self, word_distractors: bool = False) -> None:
        self.word_distractors = word_distractors
        self.kind = "context" if word_distractors else "street"

    def make_scene(self, seed: int, index: int, size: int) -> tuple[Image.Image, Record]:
        return make_scene(seed, index, size, self.word_distractors)


class _Scene:
    def __init__(self, rng: Random, size: int, word_distractors: bool) -> None:
        self._rng, self._word_distractors = rng, word_distractors
        self._scale = size / SIDE
        self._taken: list[Box] = []
        self._words: list[tuple[str, Box]] = []
        self._objects: list[tuple[str, Box]] = []
        self.picture = Image.new("RGB", (size, size))
        backdrop, self._walls, self._ground = street(rng, self._scale)
        self._paste(backdrop, 0, 0)

    def add(self, makers: Sequence[Maker], count: int) -> None:
        """Add ``count`` objects, or as many as there is room for."""
        for _ in range(count):
            for maker in self._rng.sample(makers, 4):
                if self._place(maker):
                    break

    def record(self, name: str) -> Record:
        words = np.array([from_box(box) for _, box in self._words], dtype=np.float64)
        return Record(
            name=name,
            polygons=words.reshape(-1, 4, 2),
            dont_care=np.zeros(len(words), dtype=bool),
            texts=[text for text, _ in self._words],
            size=self.picture.size,
            objects=Objects(
                boxes=np.array([box for _, box in self._objects], dtype=np.float64),
                classes=[kind for kind, _ in self._objects],
                crowd=np.zeros(len(self._objects), dtype=bool),
            ),
        )

    def _place(self, maker: Maker) -> bool:
        sprite = maker(
            self._rng, self._scale, *([self._word_distractors] if maker in _DISTRACTORS else [])
        )
        for _ in range(_TRIES):
            left, top, right, bottom = self._room(maker, sprite)
            if sprite.width > right - left or sprite.height > bottom - top:
                continue
            x = self._rng.uniform(left, right - sprite.width)
            y = self._rng.uniform(top, bottom - sprite.height)
            box = x, y, x + sprite.width, y + sprite.height
            if all(_apart(box, other) for other in self._taken):
                self._taken.append(box)
                self._paste(sprite, round(x * self._scale), round(y * self._scale))
                return True
        return False

    def _room(self, maker: Maker, sprite: Sprite) -> Box:
        """Where the whole of an object may lie: on a wall, or with its foot on the ground."""
        if maker in _ON_WALLS:
            return self._rng.choice(self._walls)
        near, far = (26, SIDE) if maker in _ON_ROADS else (4, 13)
        bottom = min(self._ground + far, SIDE - _GAP)
        return _GAP, self._ground + near - sprite.height, SIDE - _GAP, bottom

    def _paste(self, sprite: Sprite, x: int, y: int) -> None:
        picture = sprite.render()
        self.picture.paste(picture, (x, y), picture)
        for labels, own in (self._words, sprite.words), (self._objects, sprite.objects):
            labels += [(name, (x1 + x, y1 + y, x2 + x, y2 + y)) for name, (x1, y1, x2, y2) in own]


def _apart(a: Box, b: Box) -> bool:
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) >= _GAP
