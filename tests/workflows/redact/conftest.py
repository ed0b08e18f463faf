import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from mmtocnn.workflows.redact import Redactor


@pytest.fixture(scope="session")
def redactor():
    return Redactor(threads=1)


@pytest.fixture(scope="session")
def card():
    """Make a small picture with one word. Returns it, and the mask of the word's ink."""

    def card(place=(12, 10), paper=(230, 200, 90), ink=(60, 60, 160), mode="RGB"):
        letters = Image.new("L", (176, 128))
        ImageDraw.Draw(letters).text(place, "Secret", 255, ImageFont.load_default(22))
        image = Image.new(mode, letters.size, paper)
        image.paste(ink, mask=letters)
        return image, np.asarray(letters) > 0

    return card


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
