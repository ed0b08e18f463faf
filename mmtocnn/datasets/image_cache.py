"""Keeping decoded images, since decoding one for a single crop takes longer than the rest."""

import hashlib
import mmap
import multiprocessing
import os
import struct
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HEADER = struct.Struct("16s3q")  # A key's hash, and its image's shape.


class ImageCache:
    """Keeps the first images that fit. Under shuffling, evicting one for another gains nothing.

    Forked loader workers share it. They append images to one block of memory, whose pages the
    system provides only as they are written.
    A run's processes together take two fifths of the machine's memory at most.
    """

    def __init__(self, megabytes: int) -> None:
        self._megabytes, self._read = megabytes, 0
        most = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 2 // 5
        most //= int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        self._memory = mmap.mmap(-1, max(1, min(megabytes * 2**20, most)))
        self._used = multiprocessing.Value("q", 0)
        self._images: dict[bytes, NDArray] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return ImageCache, (self._megabytes,)

    def get(self, key: object, load: Callable[[], NDArray[np.uint8]]) -> NDArray[np.uint8]:
        """The (H, W, C) image under ``key``, which the caller must leave unchanged."""
        name = hashlib.blake2b(repr(key).encode(), digest_size=16).digest()
        if name not in self._images:
            self._catch_up()
        if name in self._images:
            return self._images[name]
        image = load()
        with self._used.get_lock():
            start = self._used.value + _HEADER.size
            if start + image.size <= len(self._memory):
                _HEADER.pack_into(self._memory, self._used.value, name, *image.shape)
                np.ndarray(image.shape, np.uint8, self._memory, start)[:] = image
                self._used.value = start + image.size
        return image

    def _catch_up(self) -> None:
        used = self._used.value
        while self._read < used:
            name, *shape = _HEADER.unpack_from(self._memory, self._read)
            self._images[name] = np.ndarray(
                shape, np.uint8, self._memory, self._read + _HEADER.size
            )
            self._read += _HEADER.size + prod(shape)
