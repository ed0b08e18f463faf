"""What a crop gets from its whole picture: the object branch's input, and the carriers' map."""

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmdet.registry import TRANSFORMS
from numpy.typing import NDArray

from mmtocnn.datasets.image_cache import ImageCache
from mmtocnn.datasets.transforms import load_within, warped
from mmtocnn.formats.classes import CARRIERS, as_carriers
from mmtocnn.formats.record import Objects
from mmtocnn.geometry.intersection import box_areas
from mmtocnn.geometry.rectangles import BOX_CORNERS
from mmtocnn.inference.scene import CARRIER_CELL

UNKNOWN = 255
"""In the map of carriers of a picture whose objects are not labelled."""

_BITS = 4


@TRANSFORMS.register_module()
class LoadScene(BaseTransform):
    """Follows ``LoadRandomView``, and adds ``scene``, ``view`` and ``carriers``.

    The first is the whole RGB picture, at a slightly random scale and place. The second is the
    (2, 3) affine map from the crop onto it. The third has each cell's index in ``CARRIERS``.

    Args:
        side: as the model's ``scene_side``.
        dropout: how often the crop gets no context, as a close-up has none.
        cache_mb: memory for decoded images.
    """

    def __init__(self, side: int, dropout: float = 0.5, cache_mb: int = 0) -> None:
        self.side, self.dropout, self._cache = side, dropout, ImageCache(cache_mb)

    def transform(self, results: dict) -> dict:
        """Add the three arrays."""
        record, affine = results["record"], results["affine"]
        if np.random.rand() < self.dropout:
            scene, view = np.zeros((self.side, self.side, 3), np.uint8), np.eye(2, 3)
            view[:, 2] = 2 * self.side
        else:
            image, factors = load_within(record, (self.side, self.side), self._cache)
            zoom = np.random.uniform(0.8, 1.1)
            shift = (self.side - zoom * np.array(image.shape[1::-1])) * np.random.rand(2)
            scene = warped(image, np.eye(2) * zoom, shift, (self.side, self.side), fine=1)
            view = cv2.invertAffineTransform(affine) * np.multiply(factors, zoom)[:, None]
            view[:, 2] += shift
        carriers = _carrier_map(record.objects, affine, results["img_shape"])
        return results | dict(scene=scene, view=view.astype(np.float32), carriers=carriers)


def _carrier_map(objects: Objects | None, affine: NDArray, size: tuple[int, int]) -> NDArray:
    """Where boxes overlap, the smallest decides: a plate, and not its car."""
    shape = size[0] // CARRIER_CELL, size[1] // CARRIER_CELL
    canvas = np.full(shape, UNKNOWN if objects is None else CARRIERS.index("other"), np.uint8)
    if objects is not None:
        objects = as_carriers(objects)
        corners = (objects.boxes[:, BOX_CORNERS] @ affine[:, :2].T + affine[:, 2]) / CARRIER_CELL
        corners = ((corners - 0.5) * 2**_BITS).round().astype(np.int32)
        for index in np.argsort(-box_areas(objects.boxes)):
            label = CARRIERS.index(objects.classes[index])
            cv2.fillConvexPoly(canvas, corners[index], (label,), shift=_BITS)
    return canvas
