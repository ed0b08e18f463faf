"""A photograph with signs, plates, bare lettering and distractors laid on it."""

from dataclasses import replace

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageFilter, ImageStat

from mmtocnn.scenes import phrases
from mmtocnn.scenes.colours import BLACK, WHITE, Colour
from mmtocnn.scenes.labels import Outlined
from mmtocnn.scenes.varied.assets import Assets
from mmtocnn.scenes.varied.distractors import distractor, icon
from mmtocnn.scenes.varied.sheet import Pen, Sheet, viewed

_TRIES = 6
_CLASSES = {"board": "SignBoard", "plate": "CarPlate"}


def photograph(rng: Assets) -> tuple[Sheet, list[Outlined]]:
    """The whole scene, and its signs and plates. Nothing in it hides anything else's words."""
    side = rng.side
    scene, taken = Sheet(rng.picture(side, side)), shapely.Polygon()
    objects: list[Outlined] = []
    largest = side / rng.choice([4, 7, 10, 16, 22])
    for _ in range(rng.randint(4, 14)):
        centre = np.array([rng.uniform(0.1, 0.9), rng.uniform(0.05, 0.95)]) * side
        size = round(rng.between(max(11, largest / 5), max(12, largest)))
        (kind,) = rng.choices(("board", "bare", "plate", "distractor"), (9, 6, 2, 3))
        if kind == "bare":
            box = (*(centre - size * 2).clip(0), *(centre + size * 2).clip(max=side))
            behind = ImageStat.Stat(scene.image.crop(box))
            sheet = _lettering(rng, size, behind.mean, busy=max(behind.stddev) > 35)
        elif kind == "board":
            sheet = _lettering(rng, size, rng.colour(), board=True)
        else:
            sheet = _plate(rng, size) if kind == "plate" else distractor(rng)
        sheet = _worn(rng, sheet, size)
        spread = rng.choices((2, 12, 45, 90), (5, 3, 2, 1))[0]
        corners = viewed(rng, sheet, rng.uniform(-spread, spread), rng.choice([0, 0.3, 0.6]))
        for _ in range(1 if kind == "bare" else _TRIES):
            outline = shapely.Polygon(corners + centre)
            shown = shapely.clip_by_rect(outline, 0, 0, side, side).area / outline.area
            if shown > 0.75 and not outline.intersects(taken):
                scene.lay(sheet, corners + centre)
                taken = taken.union(outline)
                if kind in _CLASSES:
                    objects.append((_CLASSES[kind], corners + centre))
                break
            centre = np.array([rng.random(), rng.random()]) * side
    return scene, objects


def _worn(rng: Assets, sheet: Sheet, size: int) -> Sheet:
    """The sheet, perhaps narrower or wider, faded, or out of focus."""
    if rng.chance(0.4):
        corners = sheet.corners * (rng.between(0.6, 1.3), 1)
        stretched = Sheet(Image.new("RGBA", (max(1, round(corners[2, 0])), sheet.image.height)))
        stretched.lay(sheet, corners)
        sheet = stretched
    if rng.chance(0.15):
        radius = size * rng.uniform(0.02, 0.06)
        sheet.image = sheet.image.filter(ImageFilter.GaussianBlur(radius))
    if rng.chance(0.25):
        cells = rng.randint(2, 12)
        opacity = bytes(rng.choices(range(150, 256), k=cells**2))
        veil = Image.frombytes("L", (cells, cells), opacity).resize(sheet.image.size)
        sheet.image.putalpha(ImageChops.multiply(sheet.image.getchannel("A"), veil))
    return sheet


def _lettering(
    rng: Assets, size: int, paper: Colour | list, board: bool = False, busy: bool = False
) -> Sheet:
    """A few lines, on a board of the colour ``paper`` or bare for a backdrop of that colour."""
    ink = rng.ink(paper, 90 if busy else 55)
    chinese = rng.chinese(0.35)
    outline = rng.ink(ink) if rng.chance(0.6 if busy else 0.22) else None
    depth = (rng.uniform(-0.1, 0.1), rng.uniform(-0.05, 0.1)) if rng.chance(0.5) else None
    lines = []
    for number in range(rng.choices((1, 2, 3, 6), (5, 3, 2, 1))[0]):
        if not number or rng.chance(0.5):
            chinese = chinese and (not number or rng.chance(0.6))
            widest = rng.choice([0.4, 0.8, 1.5]) if chinese else rng.choice([0.2, 0.3, 0.6])
            tracking = rng.uniform(0, widest) * rng.chance(0.4 if chinese else 0.25)
            own_size = max(10, round(size * rng.uniform(0.45, 1))) if number else size
            weight = rng.uniform(0.01, 0.03) * rng.chance(0.35)
            font, spacing = rng.fonts.pick(rng, chinese), rng.uniform(0.8, 1.3)
            pen = Pen(font, own_size, ink, tracking, outline, weight, depth, spacing)
        words = phrases.title(rng, chinese, 1 if size > rng.side / 8 else 4)
        while len(words) > 1 and pen.line_width(words) > 0.9 * rng.side:
            words.pop()
        lines.append((words, pen))
    downwards = rng.chance(0.12 if chinese else 0.015)
    margin, leading = size * rng.uniform(0.3, 0.9 if board else 0.4), rng.uniform(1.0, 1.6)
    indent = size * 1.6 * (board and not downwards and rng.chance(0.25))
    if downwards:
        word = words[0] if chinese else words[0].upper()
        width, height = pen.size * 1.0, pen.size * (0.2 + len(word) * (1.05 + pen.tracking))
    else:
        width = max(pen.line_width(words) for words, pen in lines)
        height = sum(pen.size * leading for _, pen in lines)
    extent = width + 2 * margin + indent, height + 2 * margin
    sheet = _board(rng, extent, tuple(paper), ink) if board else Sheet.blank(*extent, ink, False)
    if downwards:
        sheet.write_down(word, margin + width / 2, margin, pen)
        return sheet
    if indent:
        icon(rng, sheet, margin, margin, size, ink)
    top, align = margin, rng.choice([0, 0.5, 0.5])
    for words, pen in lines:
        left = margin + indent + align * (width - pen.line_width(words))
        sheet.write(words, left, top + pen.size * (leading / 2 + 0.35), pen, sheet.image.width)
        top += pen.size * leading
    return sheet


def _board(rng: Assets, extent: tuple[float, float], paper: tuple, ink: Colour) -> Sheet:
    sheet = Sheet.blank(*extent, paper)
    if rng.chance(0.4):  # Dirt, reflections or a faint picture.
        stain = rng.picture(*sheet.image.size).convert("RGBA")
        sheet = Sheet(Image.blend(sheet.image, stain, rng.uniform(0.05, 0.3)))
    if rng.chance(0.5):
        box = 1, 1, sheet.image.width - 2, sheet.image.height - 2
        stroke = rng.randint(1, 3)
        sheet.draw.rounded_rectangle(box, int(min(extent) / 10), None, ink, stroke)
    return sheet


def _plate(rng: Assets, size: int) -> Sheet:
    paper, ink = rng.choice(
        [(WHITE, BLACK), (WHITE, (20, 40, 120)), ((245, 200, 40), BLACK), ((20, 60, 170), WHITE)]
    )
    chinese, words = rng.chinese(0.25), phrases.plate(rng)
    if chinese:
        words[0] = phrases.chinese_word(rng, 2)[0] + words[0]
    pen = Pen(rng.fonts.pick(rng, chinese), size, ink, rng.uniform(0, 0.12))
    band, tall = size * 0.45 * rng.chance(0.4), rng.chance(0.4)
    extent = pen.line_width(words) + size * 0.6 + band, size * (2.0 if tall else 1.25)
    sheet = _board(rng, extent, paper, ink)
    if band:
        sheet.draw.rectangle((0, 0, band, extent[1]), (20, 60, 170))
    sheet.write(
        words, size * 0.3 + band, extent[1] - size * (0.4 if tall else 0.27), pen, extent[0]
    )
    if tall and size > 24:
        small = replace(pen, size=round(size * 0.4))
        sheet.write(phrases.title(rng, False, 2), size + band, size * 0.55, small, extent[0])
    return sheet
