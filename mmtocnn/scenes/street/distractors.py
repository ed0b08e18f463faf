"""The objects whose patterns look like text and are not.

Where ``as_word`` is true each bears a sign's word, unlabelled, so that only the object tells.
"""

from random import Random

from mmtocnn.scenes.colours import BLACK, WHITE, pick, shade
from mmtocnn.scenes.street.lettering import distractor
from mmtocnn.scenes.street.sprite import Sprite


def windows(rng: Random, scale: float, as_word: bool) -> Sprite:
    """A window with a row of ornaments under a row of panes."""
    marks = distractor(rng, ("O", "D", "0", "I", "OI", "I0", "0D"), 17, as_word)
    width, height = marks.width + rng.uniform(12, 20), marks.height + 26
    sprite = Sprite(width, height, scale)
    glass = pick(rng, (0.3, 0.5), (0.4, 0.6), hue=(0.53, 0.62))
    sprite.rectangle((1, 0, width - 1, height), WHITE)
    sprite.rectangle((3, 13, width - 3, height - 4), glass)
    panes = max(2, round(width / 16))
    step = (width - 4) / panes
    for pane in range(panes):
        sprite.rectangle((3 + pane * step, 2, 1 + (pane + 1) * step, 11), shade(glass, 1.4))
    sprite.rectangle((0, height - 3, width, height), shade(WHITE, 0.65))
    sprite.mark(marks, width / 2, 17.5 + marks.height / 2, WHITE)
    sprite.label("Windows", sprite.box)
    return sprite


def railing(rng: Random, scale: float, as_word: bool) -> Sprite:
    """Bars between two rails, some of them with rings."""
    bars, step = rng.randint(5, 9), rng.uniform(6, 9)
    width, height = bars * step + 2, rng.uniform(18, 28)
    sprite = Sprite(width, height, scale)
    iron = rng.choice([BLACK, WHITE, pick(rng, (0.5, 0.9), (0.2, 0.4))])
    for bar in range(bars + 1):
        sprite.rectangle((bar * step, 0, bar * step + 2, height), iron)
    for top in 2, height - 5:
        sprite.rectangle((0, top, width, top + 1), iron)
    if rng.random() < 0.5 or as_word:
        rings = distractor(rng, ("O", "Oo"), 12, as_word)
        if rings.width < width:
            sprite.mark(rings, width / 2, height / 2 - 1, iron)
    sprite.label("Other", sprite.box)
    return sprite


def car_side(rng: Random, scale: float, as_word: bool) -> Sprite:
    """A car from the side, whose tyres are two letters O."""
    width, tyre = rng.uniform(66, 88), rng.uniform(7, 9)
    sprite = Sprite(width, 29 + tyre, scale)
    paint = pick(rng, (0.4, 0.9), (0.45, 0.85))
    back, front = rng.uniform(0.08, 0.2) * width, rng.uniform(0.8, 0.92) * width
    sprite.polygon([(back + 9, 0), (front - 11, 0), (front, 15), (back, 15)], paint)
    sprite.polygon(
        [(back + 11, 3), (front - 12, 3), (front - 5, 13), (back + 5, 13)], (60, 80, 100)
    )
    sprite.rectangle((width / 2 - 1, 1, width / 2 + 1, 15), paint)
    sprite.rectangle((0, 14, width, 30), paint, radius=5)
    for x in 0.22 * width, 0.78 * width:
        sprite.disc(x, 29, tyre, BLACK)
        sprite.disc(x, 29, 0.6 * tyre, shade(WHITE, 0.85))
    if as_word:
        sprite.mark(distractor(rng, (), 12, as_word), width / 2, 21, WHITE)
    sprite.label("CarSide", sprite.box)
    return sprite


def tree(rng: Random, scale: float, as_word: bool) -> Sprite:
    """A tree with a row of ring-shaped fruit."""
    fruit = distractor(rng, ("o", "oO"), 12, as_word)
    width = max(fruit.width + 12, rng.uniform(38, 52))
    crown = 0.8 * width
    sprite = Sprite(width, crown + rng.uniform(14, 24), scale)
    sprite.rectangle((width / 2 - 3, crown / 2, width / 2 + 3, sprite.height), (105, 72, 45))
    green = pick(rng, (0.55, 0.8), (0.4, 0.6), hue=(0.24, 0.38))
    for x, y, light in (0.5, 0.3, 1.15), (0.3, 0.5, 0.9), (0.7, 0.5, 1.0):
        sprite.disc(x * width, y * width, 0.3 * width, shade(green, light))
    sprite.mark(fruit, width / 2, 0.5 * width, pick(rng, (0.3, 0.7), (0.9, 1), hue=(0.05, 0.25)))
    sprite.label("TreePlant", sprite.box)
    return sprite
