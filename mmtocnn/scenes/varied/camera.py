"""What a camera or a scanner does to a picture."""

import numpy as np
from PIL import Image, ImageFilter

from mmtocnn.scenes.varied.supplies import Supplies


def photographed(supplies: Supplies, image: Image.Image) -> Image.Image:
    """The RGB image under uneven light, with some blur, shake and noise."""
    rng = supplies.rng
    if supplies.chance(0.6):
        image = image.filter(ImageFilter.GaussianBlur(supplies.between(0.4, 1.4)))
    if supplies.chance(0.2):
        streak = np.zeros((5, 5))
        streak[2 + np.round(np.arange(-2, 3) * rng.uniform(-1, 1)).astype(int), np.arange(5)] = 1
        image = image.filter(ImageFilter.Kernel((5, 5), streak.ravel().tolist()))
    numbers = np.random.default_rng(rng.getrandbits(64))
    cells = rng.randint(2, 6)
    lamps = numbers.uniform(rng.uniform(0.45, 1), 1.1, (cells, cells)).astype(np.float32)
    light = np.asarray(Image.fromarray(lamps).resize(image.size, Image.Resampling.BILINEAR))
    haze = rng.uniform(0, 0.35) * supplies.chance(0.4)
    grain = numbers.standard_normal(light.shape, np.float32) * rng.uniform(0, 6) + haze * 150
    values = np.asarray(image) * (light * (1 - haze))[..., None] + grain[..., None]
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def scanned(supplies: Supplies, image: Image.Image) -> Image.Image:
    """The page as from a fax or a copier: grey, with ragged strokes and specks."""
    rng = supplies.rng
    numbers = np.random.default_rng(rng.getrandbits(64))
    grey = np.asarray(image.convert("L").filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.6))))
    grain = numbers.standard_normal(grey.shape, np.float32) * rng.uniform(0, 14)
    values = (grey + grain - np.median(grey) * rng.uniform(0.7, 0.85)) * rng.uniform(2, 6) + 128
    values[numbers.random(grey.shape) < supplies.between(1e-5, 3e-3)] = 0
    return Image.fromarray(values.clip(0, 255).astype(np.uint8)).convert("RGB")
