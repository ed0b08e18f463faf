"""Random changes to an image's colours and sharpness, which move no label."""

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmdet.registry import TRANSFORMS
from numpy.typing import NDArray


@TRANSFORMS.register_module()
class RandomLighting(BaseTransform):
    """Text stays text in any colours, dim or washed out, and a little out of focus.

    Args:
        recolour: how often the channels are shuffled.
        invert: how often light and dark change places.
        blur: how often the image is blurred or shaken.
    """

    def __init__(self, recolour: float = 0.3, invert: float = 0.1, blur: float = 0.15) -> None:
        self.recolour, self.invert, self.blur = recolour, invert, blur

    def transform(self, results: dict) -> dict:
        """Replace the image."""
        image = cv2.LUT(cv2.transform(results["img"], self._mixing()), self._tones())
        if np.random.rand() < self.blur:
            image = cv2.filter2D(image, -1, _smear())
        results["img"] = image
        return results

    def _mixing(self) -> NDArray[np.float64]:
        saturation = np.clip(np.random.uniform(-0.1, 1.6), 0, None)
        mixing = saturation * np.eye(3) + (1 - saturation) / 3
        if np.random.rand() < self.recolour:
            mixing = np.random.permutation(mixing)
        return mixing * np.random.uniform(0.92, 1.08, (3, 1))

    def _tones(self) -> NDArray[np.uint8]:
        tones = np.linspace(0, 1, 256) ** np.exp(np.random.normal(0, 0.22))
        contrast = np.random.triangular(0.4, 1, 1.3)
        tones = tones * contrast + np.random.rand() * (1 - contrast)
        if np.random.rand() < self.invert:
            tones = 1 - tones
        return (tones.clip(0, 1) * 255).round().astype(np.uint8)


def _smear() -> NDArray[np.float64]:
    """A Gaussian kernel that is longer in one random direction."""
    steps = np.arange(-3, 4)
    points = (steps + 1j * steps[:, None]) * np.exp(1j * np.random.uniform(0, np.pi))
    along, across = np.random.uniform(0.6, 1.8), np.random.uniform(0.4, 0.9)
    kernel = np.exp(-((points.real / along) ** 2 + (points.imag / across) ** 2) / 2)
    return kernel / kernel.sum()
