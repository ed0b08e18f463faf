"""One picture under a model's two networks: the objects' runs once, and the text's on any part."""

from math import ceil
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mmtocnn.formats.classes import CARRIERS
from mmtocnn.geometry.outlines import extents_of
from mmtocnn.images import Picture
from mmtocnn.inference.kernels import decode
from mmtocnn.inference.tiles import PAD, padded, run_tiled
from mmtocnn.structures import FoundText

CARRIER_CELL = 16
_CLEAREST_HEIGHT = 24.0  # Of a text, in the pass that best shows what it is on.


class Networks(Protocol):
    """A compact model on NumPy's arrays. Images are (H, W, 3) RGB, as ``padded`` gives them.

    Attributes:
        scene_side: the long side at which the object branch sees the whole picture, or 0 in a
            model that takes no context from it.
    """

    scene_side: int

    def object_maps(self, image: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
        """The object features, and (classes, 2, h, w) maps of text and then of each carrier."""

    def text_maps(self, image: NDArray[np.uint8], *context: NDArray) -> list[NDArray[np.float32]]:
        """The (maps, 2, H / 2, W / 2) of text, and any (carriers, H / 16, W / 16) logits.

        Args:
            context: the object features, and the (2, 3) affine map from this image to theirs.
        """


class _CarrierMap(NamedTuple):
    region: NDArray
    factors: NDArray
    logits: NDArray


class Scene:
    """Runs passes over a picture, and remembers what they say of carriers.

    The first pass must take the whole picture, since the object branch shares its pixels.
    """

    def __init__(self, networks: Networks, picture: Picture) -> None:
        self.networks, self.picture = networks, picture
        self._objects: list[NDArray] = []
        self._carriers: list[_CarrierMap] = []
        scale = networks.scene_side / max(picture.size)
        self._size = np.maximum(1, np.multiply(picture.size, scale).round()).astype(int)

    def run(self, region: NDArray, size: tuple[int, int]) -> NDArray:
        """The text maps of the region x1, y1, x2, y2 at that width and height."""
        image = self.picture.resized(size, tuple(region.tolist()))
        if self.networks.scene_side and not self._objects:
            whole = Picture(image).resized(tuple(self._size.tolist()))
            self._objects = self.networks.object_maps(padded(whole))
        factors, to_scene = (region[2:] - region[:2]) / size, self._size / self.picture.size

        def network(tile: NDArray[np.uint8], corner: tuple[int, int]) -> list[NDArray]:
            view = np.c_[np.diag(factors), region[:2] + corner * factors] * to_scene[:, None]
            context = (self._objects[0], view.astype(np.float32)) if self._objects else ()
            return self.networks.text_maps(tile, *context)

        maps, *carriers = run_tiled(network, image)
        self._carriers += [_CarrierMap(region, factors, logits) for logits in carriers]
        return maps

    def objects(self, carriers: tuple[str, ...]) -> FoundText:
        """The rectangles and scores of the objects of these kinds, in the picture's pixels."""
        if not self._objects:
            return FoundText()
        maps = self._objects[1]
        cell = ceil(self._size[1] / PAD) * PAD // maps.shape[2]
        planes = (maps[1 + CARRIERS.index(name)] for name in carriers)
        found = (decode(logits, heights, None, cell) for logits, heights in planes)
        return FoundText.concatenate(found).scaled(self.picture.size / self._size)

    def carrier_chances(self, found: FoundText) -> NDArray[np.float64] | None:
        """(N, carriers) probabilities, alike within a line. None from a model without carriers."""
        if not self._carriers:
            return None
        half = found.outlines.shape[1] // 2
        points = (found.outlines[:, 1 : half - 1] + found.outlines[:, -2:half:-1]) / 2
        heights = np.minimum(*extents_of(found.outlines)).clip(1)
        sums = np.zeros((found.lines.max(initial=0) + 1, len(CARRIERS)))
        for region, factors, logits in self._carriers:
            inside = ((points >= region[:2]) & (points <= region[2:])).all(axis=2)
            cells = (points - region[:2]) / factors / CARRIER_CELL
            x, y = cells.clip(0, np.subtract(logits.shape[:0:-1], 1)).astype(int).T
            chances = np.exp(logits[:, y, x].clip(-30, 30)).T
            chances /= chances.sum(axis=2, keepdims=True)
            weights = 1 / (1 + np.log2(heights / factors.mean() / _CLEAREST_HEIGHT) ** 4)
            np.add.at(sums, found.lines, np.einsum("npc,np,n->nc", chances, inside, weights))
        return (sums / sums.sum(axis=1, keepdims=True).clip(1e-12))[found.lines]
