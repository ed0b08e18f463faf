"""Cutting a text out of a picture."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mmtocnn.geometry.outlines import sides_of


def straightened(image: Image.Image, outline: NDArray, curved: bool) -> NDArray[np.uint8]:
    """The (H, W, 3) pixels within a (K, 2) outline, with its top made level and straight."""
    top, bottom = sides_of(outline)
    if not curved:
        top, bottom = top[[0, -1]], bottom[[0, -1]]
        box = *top[0], *bottom[1]
        skew = abs(np.r_[top[1], bottom[0]] - np.take(box, [2, 1, 0, 3])).max()
        if skew < 1 and (bottom[1] - top[0] > 2).all():  # Level, so nothing need be resampled.
            return np.array(image.crop(box))
    steps = np.linalg.norm(np.diff(top + bottom, axis=0), axis=1) / 2
    edges = np.r_[0, steps.cumsum()].round().astype(int).tolist()
    width, height = max(1, edges[-1]), max(1, round(np.linalg.norm(bottom - top, axis=1).max()))
    mesh = [
        ((left, 0, right, height), [*top[n], *bottom[n], *bottom[n + 1], *top[n + 1]])
        for n, (left, right) in enumerate(pairwise([*edges[:-1], width]))
        if right > left
    ]
    crop = image.transform((width, height), Image.Transform.MESH, mesh, Image.Resampling.BICUBIC)
    return np.array(crop)
