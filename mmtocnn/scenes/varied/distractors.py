"""Marks that are not text: railings, windows and icons."""

from mmtocnn.scenes.colours import Colour
from mmtocnn.scenes.fonts import sized
from mmtocnn.scenes.varied.assets import Assets
from mmtocnn.scenes.varied.sheet import Sheet


def distractor(rng: Assets) -> Sheet:
    """Bars, panes, rings or dashes, in one row or several."""
    colour = rng.colour()
    height = rng.between(7, 50)
    kind = rng.choice(["railing", "windows", "rings", "dashes"])
    step = height * (rng.uniform(0.25, 0.7) if kind == "railing" else rng.uniform(0.8, 1.5))
    columns, rows = rng.randint(4, 14), rng.choice([1, 1, 2, 4])
    pitch, stroke = height * rng.uniform(1.2, 2), max(1, round(height * rng.uniform(0.05, 0.16)))
    opaque = rng.chance(0.4)
    sheet = Sheet.blank(
        step * columns + 4, pitch * rows + 4, rng.ink(colour) if opaque else colour, opaque
    )
    filled = colour if rng.chance(0.5) else None
    for top in (2 + row * pitch for row in range(rows)):
        for left in (2 + column * step for column in range(columns)):
            box = left, top, left + step * 0.7, top + height
            if kind == "railing":
                sheet.draw.line((left, top, left, top + height), colour, stroke)
            elif kind == "windows":
                sheet.draw.rectangle(box, filled, colour, stroke)
                sheet.draw.line((left, top + height / 3, box[2], top + height / 3), colour, stroke)
            elif kind == "rings":
                sheet.draw.ellipse((*box[:3], top + step * 0.7), filled, colour, stroke)
            else:
                sheet.draw.line((left, top + height, box[2], top), colour, stroke)
        for y in (top, top + height * 0.85) if kind == "railing" else ():
            sheet.draw.line((0, y, sheet.image.width, y), colour, stroke)
    return sheet


def icon(rng: Assets, sheet: Sheet, x: float, y: float, side: float, ink: Colour) -> None:
    """Draw a small symbol in the square whose top left is (x, y)."""
    box = (x, y, x + side, y + side)
    fill, stroke = rng.choice([ink, None]), max(1, round(side / 10))
    kind = rng.randrange(4)
    if rng.fonts.icons and rng.chance(0.7):
        font, characters = rng.choice(rng.fonts.icons)
        face = sized(font, max(1, round(side)))
        sheet.draw.text((x + side / 2, y + side / 2), rng.choice(characters), ink, face, "mm")
    elif kind == 0:
        sheet.draw.ellipse(box, rng.colour(), ink, stroke)
    elif kind == 1:
        sheet.draw.rounded_rectangle(box, int(side / 5), fill, ink, stroke)
    elif kind == 2:
        arrow = [(0, 0.4), (0.55, 0.4), (0.55, 0.1), (1, 0.5), (0.55, 0.9), (0.55, 0.6), (0, 0.6)]
        order = rng.choice([1, -1])
        sheet.draw.polygon(
            [(x + p[::order][0] * side, y + p[::order][1] * side) for p in arrow], ink
        )
    else:
        circle = x + side / 2, y + side / 2, side / 2
        sheet.draw.regular_polygon(circle, rng.randint(3, 6), rng.randrange(90), fill, ink)
