"""What one scene draws with: its random numbers, fonts, colours and photographs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log
from random import Random

import numpy as np
from PIL import Image, ImageOps

from mmtocnn.scenes.colours import Colour, pick
from mmtocnn.scenes.varied.backgrounds import Background
from mmtocnn.scenes.varied.fonts import Fonts

_LEAST_CONTRAST = 60


@dataclass(frozen=True)
class Supplies:
    """Random choices for a scene whose side is ``side`` pixels."""

    rng: Random
    side: int
    fonts: Fonts
    photographs: Sequence[Background]

    def chance(self, share: float) -> bool:
        """True that often."""
        return self.rng.random() < share

    def chinese(self, share: float) -> bool:
        """True that often, if any font can write Chinese."""
        return self.chance(share) and bool(self.fonts.chinese)

    def between(self, low: float, high: float) -> float:
        """A size, each doubling of which is as likely as the next."""
        return exp(self.rng.uniform(log(low), log(high)))

    def colour(self) -> Colour:
        """Near white, near black, or any."""
        saturation, value = self.rng.choice(
            [((0, 0.15), (0.8, 1)), ((0, 0.5), (0, 0.3)), ((0.3, 1), (0.3, 1))]
        )
        return pick(self.rng, saturation, value)

    def ink(self, paper: Sequence[float], contrast: float = _LEAST_CONTRAST) -> Colour:
        """A colour that can be read on ``paper``."""
        while True:
            colour = self.colour()
            if abs(np.subtract(colour, paper[:3]) @ [0.3, 0.59, 0.11]) >= contrast:
                return colour

    def picture(self, width: int, height: int) -> Image.Image:
        """A part of a photograph, or without any, clouds of colour."""
        rng = self.rng
        if not self.photographs:
            cells = rng.randint(2, 24)
            noise = Image.frombytes("RGB", (cells, cells), rng.randbytes(3 * cells**2))
            return noise.resize((width, height), Image.Resampling.BICUBIC)
        part = rng.choice(self.photographs).part(rng, width, height)
        return ImageOps.mirror(part) if self.chance(0.5) else part
