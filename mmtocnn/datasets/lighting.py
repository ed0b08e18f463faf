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
        jpeg: how often it gets noise, and then the blocks and ringing of a poor JPEG.
    """

    def __init__(
        self, recolour: float = 0.3, invert: float = 0.1, blur: float = 0.15, jpeg: float = 0.0
    ) -> None:
        self.recolour, self.invert, self.blur, self.jpeg = recolour, invert, blur, jpeg

    def transform(self, results: dict) -> dict:
        """Replace the image."""
        image = cv2.LUT(cv2.transform(results["img"], self._mixing()), self._tones())
        if np.random.rand() < self.blur:
            image = cv2.filter2D(image, -1, _smear())
        if self.jpeg and np.random.rand() < self.jpeg:
            image = _compressed(image)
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


def _compressed(image: NDArray) -> NDArray:
    rng = np.random.default_rng(np.random.randint(2**31))
    noise, strength = rng.integers(256, size=image.shape[:2], dtype=np.uint8), rng.uniform(0, 0.1)
    image = cv2.addWeighted(image, 1, cv2.merge([noise] * 3), strength, -128 * strength)
    encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def _smear() -> NDArray[np.float64]:
    """A Gaussian kernel that is longer in one random direction."""
    steps = np.arange(-3, 4)
    points = (steps + 1j * steps[:, None]) * np.exp(1j * np.random.uniform(0, np.pi))
    along, across = np.random.uniform(0.6, 1.8), np.random.uniform(0.4, 0.9)
    kernel = np.exp(-((points.real / along) ** 2 + (points.imag / across) ** 2) / 2)
    return kernel / kernel.sum()
