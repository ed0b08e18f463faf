"""Keeping decoded images, since decoding one for a single crop takes longer than the rest."""

from collections.abc import Callable, Hashable

from numpy.typing import NDArray
from torch.utils.data import get_worker_info


class ImageCache:
    """Keeps the first images that fit. Under shuffling, evicting one for another gains nothing.

    Args:
        megabytes: for all of a loader's workers together.
    """

    def __init__(self, megabytes: int) -> None:
        self._limit, self._used = megabytes * 2**20, 0
        self._images: dict[Hashable, NDArray] = {}

    def get(self, key: Hashable, load: Callable[[], NDArray]) -> NDArray:
        """The image under ``key``, which the caller must leave unchanged."""
        if key in self._images:
            return self._images[key]
        image, worker = load(), get_worker_info()
        if (self._used + image.nbytes) * (worker.num_workers if worker else 1) <= self._limit:
            self._images[key] = image
            self._used += image.nbytes
        return image
