from pathlib import Path
from random import Random

import numpy as np
import pytest
import shapely
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from mmtocnn import TextDetector

FONTS = Path(get_data_path(), "fonts", "ttf")
WORDS = "harbour station eleven market garden bridge window north letter of the and 2048".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def detector():
    return TextDetector()


@pytest.fixture(scope="session")
def typeset():
    """Fill a white picture with rows of words. Returns it, and their boxes in reading order."""

    def typeset(size, font_size, leading, margin=8, font="DejaVuSans.ttf"):
        image, rng, boxes = Image.new("RGB", size, "white"), Random(0), []
        draw, font = ImageDraw.Draw(image), ImageFont.truetype(FONTS / font, font_size)
        for top in range(margin, size[1] - margin - font_size, leading):
            left = margin
            while left + font.getlength(word := rng.choice(WORDS)) < size[0] - margin:
                draw.text((left, top), word, "black", font)
                boxes.append(draw.textbbox((left, top), word, font))
                left += font.getlength(word + " ")
        return image, np.array(boxes)

    return typeset


@pytest.fixture(scope="session")
def sign():
    """Three words on two lines."""
    image = Image.new("RGB", (480, 320), "white")
    font = ImageFont.truetype(FONTS / "DejaVuSans-Bold.ttf", 44)
    ImageDraw.Draw(image).text((40, 70), "NORTH GATE\nHARBOUR", "black", font, spacing=40)
    return image


@pytest.fixture(scope="session")
def hits():
    """For each true box, how many found polygons match it at IoU 0.5."""

    def hits(boxes, found):
        truth, shapes = shapely.box(*boxes.T), shapely.polygons(found.polygons)
        ours, theirs = shapely.STRtree(shapes).query(truth)
        shared = shapely.area(shapely.intersection(truth[ours], shapes[theirs]))
        iou = shared / shapely.area(shapely.union(truth[ours], shapes[theirs]))
        return np.bincount(ours[iou > 0.5], minlength=len(boxes))

    return hits
