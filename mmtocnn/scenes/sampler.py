"""Random choices of sizes and colours."""

from collections.abc import Sequence
from math import exp, log
from random import Random

import numpy as np

from mmtocnn.scenes.colours import Colour, pick


class Sampler(Random):
    """A seeded source of random numbers that also draws sizes and colours."""

    def chance(self, share: float) -> bool:
        """True that often."""
        return self.random() < share

    def between(self, low: float, high: float) -> float:
        """A size, each doubling of which is as likely as the next."""
        return exp(self.uniform(log(low), log(high)))

    def weighted[T](self, weights: dict[T, float]) -> T:
        """One of the keys, each as often as its weight."""
        return self.choices(list(weights), list(weights.values()))[0]

    def colour(self) -> Colour:
        """Near white, near black, or any."""
        saturation, value = self.choice(
            [((0, 0.15), (0.8, 1)), ((0, 0.5), (0, 0.3)), ((0.3, 1), (0.3, 1))]
        )
        return pick(self, saturation, value)

    def ink(self, paper: Sequence[float], contrast: float = 60) -> Colour:
        """A colour whose luma differs from that of ``paper`` by ``contrast``, at most 120."""
        while True:
            colour = self.colour()
            if abs(np.subtract(colour, paper[:3]) @ [0.3, 0.59, 0.11]) >= contrast:
                return colour

    def numpy(self) -> np.random.Generator:
        """A source of whole arrays, seeded from this one."""
        return np.random.default_rng(self.getrandbits(64))
