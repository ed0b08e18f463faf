"""What age, copiers, hands and phones do to a page. Each step changes it in place."""

import cv2
import numpy as np
from numpy.typing import NDArray

from mmtocnn.scenes.labels import transformed
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.words import Page


def _clouds(rng: Assets, cells: float) -> NDArray[np.float32]:
    """(side, side) smooth noise, from about 0 to 1, that changes that often along a side."""
    coarse = rng.numpy().random((max(2, round(cells)),) * 2, np.float32)
    return np.asarray(cv2.resize(coarse, (rng.side, rng.side), interpolation=cv2.INTER_CUBIC))


def _bytes(values: NDArray) -> NDArray[np.uint8]:
    return values.clip(0, 255).astype(np.uint8)


def _lit(page: Page, light: NDArray, tint: tuple[float, ...] = (1, 1, 1)) -> None:
    factors = cv2.merge([light * share for share in tint])
    page.pixels = np.asarray(cv2.multiply(page.pixels, factors, dtype=cv2.CV_8U))


def wobble(rng: Assets, page: Page) -> None:
    """Bend strokes by a pixel or two, so that no two letters are alike, and let lines wander."""
    fine, reach, wave = rng.side / rng.uniform(7, 14), rng.uniform(1.5, 3.2), rng.uniform(2, 12)
    drift = (_clouds(rng, rng.uniform(3, 7)) - 0.5) * wave
    steps = np.arange(rng.side, dtype=np.float32)
    xs = steps + (_clouds(rng, fine) - 0.5) * reach
    ys = steps[:, None] + (_clouds(rng, fine) - 0.5) * reach + drift
    page.pixels = np.asarray(
        cv2.remap(page.pixels, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    )
    for word in page.words:
        x, y = word.points.clip(0, rng.side - 1).astype(int).T
        word.points[:, 1] -= drift[y, x]


def fade(rng: Assets, page: Page) -> None:
    """Thin the ink in patches, as a worn ribbon or a thermal printer does."""
    kept = (
        1
        - rng.uniform(0.2, 0.5) * _clouds(rng, rng.side / rng.between(2, 14))
        - 0.2 * _clouds(rng, 5)
    )
    np.invert(page.pixels, out=page.pixels)
    _lit(page, kept)
    np.invert(page.pixels, out=page.pixels)


def age(rng: Assets, page: Page) -> None:
    """Yellow and stain the paper, and let its other side show through."""
    grey = cv2.cvtColor(page.pixels, cv2.COLOR_RGB2GRAY)
    verso = cv2.GaussianBlur(
        np.roll(255 - grey[:, ::-1], rng.randint(3, 30), 0), (0, 0), rng.uniform(1.2, 2.2)
    )
    stains = (_clouds(rng, rng.uniform(4, 14)) - 0.75).clip(0, 0.1) * rng.uniform(0, 2.5)
    light = 1 - stains - rng.uniform(0, 0.2) * _clouds(rng, 4) - 0.08 * _clouds(rng, rng.side / 3)
    light -= verso * np.float32(rng.uniform(0, 0.25) / 255)
    yellow = rng.uniform(0, 0.3)
    _lit(page, light, (1, 1 - yellow / 3, 1 - yellow))


def photocopy(rng: Assets, page: Page) -> None:
    """Black and white, with ragged strokes, specks and streaks."""
    grey = cv2.GaussianBlur(
        cv2.cvtColor(page.pixels, cv2.COLOR_RGB2GRAY), (0, 0), rng.uniform(0.3, 0.8)
    )
    grain = (_clouds(rng, rng.side / rng.uniform(1, 2.5)) - 0.5) * rng.uniform(10, 70)
    level = rng.uniform(140, 185) + (_clouds(rng, 4) - 0.5) * 30
    values = (grey + grain - level) * rng.between(2, 10) + 128
    for _ in range(round(rng.between(1, 900))):
        centre = rng.randrange(rng.side), rng.randrange(rng.side)
        cv2.circle(values, centre, rng.choice([0, 0, 0, 1, 1, 2]), (0,), -1)
    for _ in range(rng.choice([0, 0, 1, 3])):
        values[:, rng.randrange(rng.side)] = rng.choice([60, 255])
    page.pixels = np.asarray(cv2.cvtColor(_bytes(values), cv2.COLOR_GRAY2RGB))


def tilt(rng: Assets, page: Page) -> None:
    """Lay the page on a photograph, in perspective."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * rng.side
    moved = corners + rng.numpy().normal(0, rng.side * rng.uniform(0.02, 0.08), (4, 2))
    turn = cv2.getRotationMatrix2D(
        (rng.side / 2, rng.side / 2), rng.gauss(0, 4), rng.uniform(0.85, 1.1)
    )
    moved = moved @ turn[:, :2].T + turn[:, 2]
    matrix = cv2.getPerspectiveTransform(corners, moved.astype(np.float32))
    ground = np.full_like(page.pixels, rng.colour())
    if rng.photographs:
        ground = np.array(rng.choice(rng.photographs).part(rng, rng.side, rng.side))
    cv2.warpPerspective(
        page.pixels, matrix, (rng.side,) * 2, ground, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT
    )
    page.pixels = ground
    for word in page.words:
        word.points = transformed(word.points, matrix)
    rng.objects = [(name, transformed(points, matrix)) for name, points in rng.objects]


def photograph(rng: Assets, page: Page) -> None:
    """Uneven light, the edge of a shadow, soft focus and noise."""
    shadow = ((_clouds(rng, 3) - 0.55) * rng.between(4, 40)).clip(0, 1) * rng.uniform(0, 0.4)
    light = 1.03 - rng.uniform(0.05, 0.35) * _clouds(rng, rng.uniform(2, 6)) - shadow
    light += (_clouds(rng, rng.side / 1.5) - 0.5) * rng.uniform(0, 0.1)
    page.pixels = np.asarray(cv2.GaussianBlur(page.pixels, (0, 0), rng.uniform(0.3, 0.9)))
    _lit(page, light, (rng.uniform(0.9, 1), rng.uniform(0.93, 1), rng.uniform(0.82, 1)))
