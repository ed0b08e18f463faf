"""Kinds of picture that text detectors are known to fail on, through the shipped model."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from mmtocnn import TextDetector, TextReader

LINES = [
    "The ferry leaves the harbour at eleven,",
    "and calls at both of the islands.",
    "Tickets are sold on board, or at",
    "the window by the north bridge.",
]


@pytest.fixture(scope="module")
def reader():
    return TextReader()


class Page:
    def __init__(self, size, paper="white"):
        self.image, self.boxes = Image.new("RGB", size, paper), []
        self.draw = ImageDraw.Draw(self.image)

    def write(self, corner, text, size, font="DejaVuSans.ttf"):
        font = ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", font), size)
        self.draw.text(corner, text, "black", font)
        self.boxes.append(self.draw.textbbox(corner, text, font))
        return self

    def assert_found(self, level):
        """Nine boxes in ten are mostly covered by one detection each, and few others are made."""
        boxes = shapely.box(*np.transpose(self.boxes))[:, None]
        found = shapely.polygons(TextDetector(level)(self.image).polygons)
        covers = shapely.area(shapely.intersection(boxes, found)) > 0.7 * shapely.area(boxes)
        covers &= covers.sum(axis=0) == 1
        assert covers.any(axis=1).mean() >= 0.9
        assert (~covers.any(axis=0)).sum() <= 0.1 * len(boxes)


@pytest.mark.parametrize("level", ["word", "line"])
def test_small_print_on_a_large_screen(level):
    page = Page((3440, 1440), "#f4f4f4")
    for n, word in enumerate(
        ["Settings", "Download", "Window", "Cancel", "History", "Printer"] * 2
    ):
        page.write((60 + 1100 * (n % 3), 40 + 370 * (n // 3)), word, 14)
    page.assert_found(level)


@pytest.mark.parametrize(("text", "size"), [("R", (600, 640)), ("STOP", (1500, 640))])
def test_huge_characters(text, size):
    Page(size).write((90, 30), text, 480).assert_found("word")


@pytest.mark.parametrize("level", ["word", "line"])
def test_lone_digits_in_a_table(level):
    page = Page((700, 500))
    for row, column in np.ndindex(8, 4):
        left, top = 30 + 160 * column, 40 + 50 * row
        page.draw.rectangle((left, top, left + 160, top + 50), outline="black")
        page.write((left + 70, top + 14), str((3 * row + column) % 10), 20)
    page.assert_found(level)


def test_minus_signs_are_read(reader):
    page, amounts = Page((420, 300)), ["-12.50", "-7", "-1,480.00", "-0.25", "-93"]
    for row, amount in enumerate(amounts):
        page.write((250, 30 + 45 * row), amount, 18)
    assert reader(page.image).texts == amounts


def test_dot_matrix_print():
    dots = Page((110, 30)).write((8, 8), "EXPIRY 2031", 11, "DejaVuSansMono.ttf")
    page = Page((660, 180))
    for y, x in np.argwhere(np.asarray(dots.image.convert("L")) < 150) * 6:
        page.draw.ellipse((x, y, x + 4, y + 4), "black")
    page.boxes = np.multiply(dots.boxes, 6)
    page.assert_found("line")


def test_seven_segment_digits(reader):
    page = Page((520, 260), "#a9b89b")
    ends = dict(a="0010", b="1011", c="1112", d="0212", e="0102", f="0001", g="0111")
    for n, lit in enumerate(["abged", "afgcd", "abcdefg", "bcfg"]):
        for segment in lit:
            start, end = np.reshape([*map(int, ends[segment])], (2, 2)) * (55, 55) + (
                80 + 95 * n,
                70,
            )
            gap = (end - start) // 11
            page.draw.line([*(start + gap), *(end - gap)], "#20241e", 10)
    assert [text.replace(" ", "") for text in reader(page.image).texts] == ["2584"]


def test_a_seal_is_outlined_and_read_straight(reader):
    seal, text = Image.new("L", (520, 520), 255), "HARBOUR AUTHORITY"
    for n, letter in enumerate(text):
        layer = Page((520, 520)).write((247, 62), letter, 42, "DejaVuSansMono-Bold.ttf").image
        seal.paste(0, mask=layer.convert("L").point(lambda v: 255 - v).rotate(80 - 10 * n, 3))
    ImageDraw.Draw(seal).ellipse((35, 35, 485, 485), outline=0, width=6)
    found = reader(seal)
    assert "".join(found.texts).replace(" ", "") == text.replace(" ", "")
    assert found.curved.all()


@pytest.mark.parametrize("level", ["word", "line"])
def test_a_qr_code_and_a_barcode_are_not_text(level):
    page, rng = Page((800, 420)).write((40, 30), "Parcel", 30), np.random.default_rng(0)
    cells = rng.random((29, 29)) < 0.5
    for y, x in (0, 0), (0, 22), (22, 0):
        cells[max(y - 1, 0) : y + 8, max(x - 1, 0) : x + 8] = True
        cells[y : y + 7, x : x + 7] = abs(np.mgrid[-3:4, -3:4]).max(axis=0) == 2
    page.image.paste(Image.fromarray(cells).resize((203, 203), 0), (40, 140))
    page.image.paste(Image.fromarray(rng.random((1, 110)) < 0.5).resize((330, 120), 0), (400, 180))
    page.assert_found(level)


@pytest.mark.parametrize("degrees", [0, 40, 90, 135, 180, 270])
def test_a_turned_page_is_read_in_order(reader, degrees):
    page = Page((620, 260))
    for row, line in enumerate(LINES):
        page.write((40, 40 + 44 * row), line, 26)
    turned = page.image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert [text.split()[:2] for text in reader(turned).texts] == [s.split()[:2] for s in LINES]


def test_every_word_lies_in_one_line(detector, typeset):
    image, boxes = typeset((700, 300), 18, 30)
    words, lines = detector(image), TextDetector("line")(image)
    middles = shapely.points(words.polygons.mean(axis=1))[:, None]
    inside = shapely.contains(shapely.polygons(lines.polygons), middles)
    assert inside.sum(axis=1).tolist() == [1] * len(words)
    assert words.lines.tolist() == inside.argmax(axis=1).tolist()
    assert len(lines) == len(set((boxes[:, 1] - 8) // 30))


@pytest.mark.parametrize("angle", [45, -35])
def test_a_dense_page_at_a_slant_is_read_whole(reader, angle):
    page, line = Page((900, 900)), "The quick brown fox jumps over the lazy dog"
    for row in range(12):
        page.write((220, 250 + 32 * row), line, 20)
    turned = page.image.rotate(angle, Image.Resampling.BICUBIC, fillcolor="white")
    assert reader(turned).texts == [line] * 12
