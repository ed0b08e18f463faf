"""The objects that carry a word, one each."""

from random import Random

from mmtocnn.scenes.colours import BLACK, STEEL, WHITE, paper_and_ink, pick, shade
from mmtocnn.scenes.street.lettering import MIN_HEIGHT, Lettering, plate_number, word
from mmtocnn.scenes.street.sprite import Sprite


def sign_board(rng: Random, scale: float) -> Sprite:
    """A framed board."""
    name = word(rng, max_height=28, max_width=96)
    paper, ink = paper_and_ink(rng)
    width, height = name.width + rng.uniform(14, 26), name.height + rng.uniform(13, 20)
    sprite = Sprite(width, height, scale)
    sprite.rectangle(sprite.box, shade(ink, 0.85), radius=3)
    sprite.rectangle((2, 2, width - 2, height - 2), paper, radius=2)
    sprite.write(name, width / 2, height / 2, ink)
    sprite.label("SignBoard", sprite.box)
    return sprite


def banner(rng: Random, scale: float) -> Sprite:
    """A strip of cloth with forked ends."""
    name = word(rng, max_height=22, max_width=80)
    paper, ink = paper_and_ink(rng)
    width, height = name.width + rng.uniform(28, 38), name.height + rng.uniform(10, 16)
    sprite = Sprite(width, height, scale)
    middle = height / 2
    sprite.polygon(
        [(0, 0), (width, 0), (width - 8, middle), (width, height), (0, height), (8, middle)], paper
    )
    sprite.write(name, width / 2, middle, ink)
    sprite.label("Banner", sprite.box)
    return sprite


def poster(rng: Random, scale: float) -> Sprite:
    """A landscape above a title."""
    name = word(rng, max_height=17, max_width=50)
    paper, ink = paper_and_ink(rng)
    width, foot = name.width + rng.uniform(10, 16), rng.uniform(24, 34)
    sprite = Sprite(width, foot + name.height + 11, scale)
    sprite.rectangle(sprite.box, paper)
    sprite.rectangle((3, 3, width - 3, foot), pick(rng, (0.3, 0.6), (0.8, 1)))
    sprite.disc(rng.uniform(10, width - 10), 11, 4, WHITE)
    peak = rng.uniform(0.3, 0.7) * width, 10
    sprite.polygon([(3, foot), peak, (width - 3, foot)], pick(rng, (0.4, 0.8), (0.4, 0.6)))
    sprite.write(name, width / 2, foot + 5 + name.height / 2, ink)
    sprite.label("Poster", sprite.box)
    return sprite


def stop_board(rng: Random, scale: float) -> Sprite:
    """A red octagon on a pole."""
    name = Lettering("STOP", rng.randint(MIN_HEIGHT, 14))
    side = name.width + 12
    sprite = _on_pole(rng, side, side, scale)
    for inset, colour in (0, WHITE), (2, pick(rng, (0.85, 1), (0.65, 0.8), hue=(0, 0.02))):
        low, high = inset, side - inset
        near, far = low + 0.29 * (high - low), high - 0.29 * (high - low)
        right = [(far, low), (high, near), (high, far), (far, high)]
        sprite.polygon(right + [(side - x, y) for x, y in reversed(right)], colour)
    sprite.write(name, side / 2, side / 2, WHITE)
    sprite.label("StopBoard", (0, 0, side, side))
    return sprite


def street_name(rng: Random, scale: float) -> Sprite:
    """A blue or green plate on a pole."""
    name = word(rng, max_height=18, max_width=60)
    width, height = name.width + 14, name.height + 13
    sprite = _on_pole(rng, width, height, scale)
    sprite.rectangle((0, 0, width, height), WHITE, radius=4)
    colour = pick(rng, (0.8, 1), (0.35, 0.55), hue=(0.38, 0.65))
    sprite.rectangle((1.5, 1.5, width - 1.5, height - 1.5), colour, radius=3)
    sprite.write(name, width / 2, height / 2, WHITE)
    sprite.label("StreetName", (0, 0, width, height))
    return sprite


def car_rear(rng: Random, scale: float) -> Sprite:
    """A car from behind, with its plate."""
    number = plate_number(rng)
    width, floor = number.width + rng.uniform(30, 36), number.height + 36
    sprite = Sprite(width, floor + 6, scale)
    paint, middle = pick(rng, (0.4, 0.9), (0.45, 0.85)), width / 2
    for left in 5, width - 17:
        sprite.rectangle((left, floor - 6, left + 12, floor + 6), BLACK, radius=2)
    sprite.polygon([(13, 0), (width - 13, 0), (width - 4, 20), (4, 20)], paint)
    sprite.polygon([(16, 3), (width - 16, 3), (width - 10, 17), (10, 17)], (60, 80, 100))
    sprite.rectangle((0, 18, width, floor), paint, radius=5)
    for left in 2, width - 9:
        sprite.rectangle((left, 23, left + 7, 31), (235, 60, 45), radius=2)
    plate = middle - number.width / 2 - 4, 24, middle + number.width / 2 + 4, floor - 4
    sprite.rectangle(plate, rng.choice([WHITE, (250, 215, 70)]), radius=2)
    sprite.write(number, middle, 28 + number.height / 2, BLACK)
    sprite.label("CarRear", sprite.box)
    sprite.label("CarPlate", plate)
    return sprite


def _on_pole(rng: Random, width: float, height: float, scale: float) -> Sprite:
    sprite = Sprite(width, height + rng.uniform(18, 36), scale)
    sprite.rectangle((width / 2 - 1.5, height / 2, width / 2 + 1.5, sprite.height), STEEL)
    return sprite
