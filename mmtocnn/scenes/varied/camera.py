"""What a camera does to a picture."""

import numpy as np
from PIL import Image, ImageFilter

from mmtocnn.scenes.varied.assets import Assets


def photographed(rng: Assets, image: Image.Image) -> Image.Image:
    """The RGB image under uneven light, with some blur, shake and noise."""
    if rng.chance(0.6):
        image = image.filter(ImageFilter.GaussianBlur(rng.between(0.4, 1.4)))
    if rng.chance(0.2):
        streak = np.zeros((5, 5))
        streak[2 + np.round(np.arange(-2, 3) * rng.uniform(-1, 1)).astype(int), np.arange(5)] = 1
        image = image.filter(ImageFilter.Kernel((5, 5), streak.ravel().tolist()))
    numbers = rng.numpy()
    cells = rng.randint(2, 6)
    lamps = numbers.uniform(rng.uniform(0.45, 1), 1.1, (cells, cells)).astype(np.float32)
    light = np.asarray(Image.fromarray(lamps).resize(image.size, Image.Resampling.BILINEAR))
    haze = rng.uniform(0, 0.35) * rng.chance(0.4)
    grain = numbers.standard_normal(light.shape, np.float32) * rng.uniform(0, 6) + haze * 150
    values = np.asarray(image) * (light * (1 - haze))[..., None] + grain[..., None]
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))
