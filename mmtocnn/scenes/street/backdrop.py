"""The empty street: sky, buildings, pavement and road."""

from itertools import pairwise
from random import Random

from mmtocnn.scenes.colours import WHITE, pick, shade
from mmtocnn.scenes.street.sprite import Box, Sprite

SIDE = 192
"""A scene's width and height in units. At the default size a unit is a pixel."""


def street(rng: Random, scale: float) -> tuple[Sprite, list[Box], float]:
    """The street, the walls of its buildings and the height at which they stand, in units."""
    sprite = Sprite(SIDE, SIDE, scale)
    ground = rng.uniform(122, 146)
    sprite.rectangle(sprite.box, pick(rng, (0.15, 0.45), (0.85, 1), hue=(0.53, 0.62)))
    for _ in range(2):
        x, y = rng.uniform(0, SIDE), rng.uniform(4, 30)
        for offset, radius in (-9, 5), (0, 8), (9, 6):
            sprite.disc(x + offset, y - radius / 2, radius, WHITE)

    splits = [rng.uniform(60, SIDE - 60)] if rng.random() < 0.6 else []
    walls: list[Box] = []
    for start, end in pairwise([0.0, *splits, SIDE]):
        left, top, right = start + rng.uniform(0, 5), rng.uniform(2, 30), end - rng.uniform(0, 5)
        plaster = pick(rng, (0.12, 0.45), (0.6, 0.85), hue=rng.choice([(0, 0.14), (0, 1)]))
        sprite.rectangle((left, top, right, ground), plaster)
        for course in range(round(top), round(ground), rng.randint(7, 16)):
            sprite.rectangle((left, course, right, course + 0.5), shade(plaster, 0.94))
        sprite.rectangle((left, top, right, top + 3), shade(plaster, 0.65))
        sprite.label("Building", (left, top, right, ground))
        walls.append((left + 2, top + 5, right - 2, ground - 4))

    kerb = ground + rng.uniform(12, 20)
    asphalt = pick(rng, (0, 0.1), (0.35, 0.5))
    sprite.rectangle((0, ground, SIDE, kerb), shade(asphalt, 1.65))
    sprite.rectangle((0, kerb, SIDE, SIDE), asphalt)
    line = (kerb + SIDE) / 2
    for dash in range(-rng.randrange(36), SIDE, 36):
        sprite.rectangle((dash, line, dash + 18, line + 1), shade(WHITE, 0.85))
    return sprite, walls, ground
