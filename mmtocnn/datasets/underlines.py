"""Lines drawn under text, as on a form."""

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmdet.registry import TRANSFORMS

from mmtocnn.geometry.outlines import as_complex, as_points

_BITS = 4


@TRANSFORMS.register_module()
class RandomUnderlines(BaseTransform):
    """Rules in the text's own ink, which touch or cross its feet and run on past its ends.

    It needs the outlines of ``with_polygons``.

    Args:
        prob: how often an image gets any.
    """

    def __init__(self, prob: float = 0.12) -> None:
        self.prob = prob

    def transform(self, results: dict) -> dict:
        """Draw on the image."""
        if np.random.rand() >= self.prob:
            return results
        image, share = results["img"], np.random.uniform(0.15, 0.6)
        source = image.copy()
        for [outline], box in zip(results["gt_masks"], results["gt_bboxes"].numpy(), strict=True):
            points = as_complex(outline.reshape(-1, 2))
            direction = np.exp(1j * np.angle(points[1] - points[0]))
            level = as_points(points / direction)
            (left, top), (right, bottom) = level.min(axis=0), level.max(axis=0)
            x1, y1, x2, y2 = box.astype(int)
            pixels = source[y1:y2, x1:x2].reshape(-1, 3)
            if np.random.rand() > share or bottom - top > 40 or not len(pixels):
                continue
            greys = pixels.mean(axis=1)
            ink = pixels[abs(greys - np.median(greys)).argmax()]
            beyond = (bottom - top) * np.random.exponential(2, 2) * [-1, 1]
            foot = bottom + (bottom - top) * np.random.uniform(-0.2, 0.08)
            ends = as_points((beyond + np.array([left, right]) + 1j * foot) * direction)
            start, end = ((ends - 0.5) * 2**_BITS).astype(int).tolist()
            width = max(1, round((bottom - top) * np.random.uniform(0.02, 0.08)))
            cv2.line(image, start, end, ink.tolist(), width, cv2.LINE_AA, _BITS)
        return results
