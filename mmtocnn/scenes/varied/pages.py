"""Printed pages and screens: columns filled with paragraphs, tables, lists and figures."""

from dataclasses import replace
from itertools import count

from mmtocnn.scenes.colours import Colour, pick
from mmtocnn.scenes.varied import phrases
from mmtocnn.scenes.varied.patterns import chart, icon
from mmtocnn.scenes.varied.sheet import Pen, Sheet, viewed
from mmtocnn.scenes.varied.supplies import Supplies


def page(supplies: Supplies) -> Sheet:
    """Dark print on light paper: scanned, or photographed on something."""
    rng, side = supplies.rng, supplies.side
    paper, ink = pick(rng, (0, 0.1), (0.85, 1)), pick(rng, (0, 0.4), (0, 0.3))
    sheet = _filled(supplies, paper, ink, (9, 2, 2, 1, 0, 4, 1), rng.uniform(0.01, 0.1))
    if supplies.chance(0.5):
        return sheet
    scene = Sheet(supplies.picture(side, side))
    scene.lay(sheet, viewed(rng, sheet, rng.gauss(0, 6), 0.25) + side / 2)
    return scene


def screen(supplies: Supplies) -> Sheet:
    """A light or dark interface."""
    paper = pick(supplies.rng, (0, 0.1), (0.95, 1)) if supplies.chance(0.6) else supplies.colour()
    return _filled(supplies, paper, supplies.ink(paper, 90), (4, 2, 2, 4, 4, 1, 2), 0.02)


def _filled(
    supplies: Supplies, paper: Colour, ink: Colour, shares: tuple[int, ...], margin: float
) -> Sheet:
    rng, side = supplies.rng, supplies.side
    sheet, chinese = Sheet.blank(side, side, paper), supplies.chinese(0.2)
    size = round(supplies.between(12 if chinese else 10, 30))
    pen = Pen(supplies.fonts.pick(rng, chinese), size, ink, spacing=rng.uniform(0.85, 1.5))
    left, right, split = margin * side, (1 - margin) * side, rng.uniform(0.3, 0.6) * side
    two = supplies.chance(0.5) and size < side / 28
    for start, end in ((left, split - size), (split + size, right)) if two else ((left, right),):
        column = _Column(supplies, sheet, pen, paper, chinese, start, end, margin * side)
        blocks = column.paragraph, column.heading, column.table, column.items, column.bar
        while column.fits(3 * size):
            rng.choices([*blocks, column.fields, column.figure], shares)[0]()
            column.top += size * rng.uniform(0.3, 2)
    return sheet


class _Column:
    """Each block is drawn at ``top``, and moves that down."""

    def __init__(
        self,
        supplies: Supplies,
        sheet: Sheet,
        pen: Pen,
        paper: Colour,
        chinese: bool,
        left: float,
        right: float,
        top: float,
    ) -> None:
        self.supplies, self.rng, self.sheet = supplies, supplies.rng, sheet
        self.pen, self.paper, self.chinese = pen, paper, chinese
        self.left, self.right, self.top = left, right, top
        self.leading = pen.size * self.rng.uniform(1.25 if chinese else 1.12, 1.7)

    def fits(self, height: float) -> bool:
        return self.top + height < self.sheet.image.height

    def _rows(self, most: int, height: float) -> list[float]:
        """The tops of up to ``most`` rows that fit."""
        tops = [self.top + n * height for n in range(most) if self.fits((n + 1) * height)]
        self.top += len(tops) * height
        return tops

    def _write(self, words: list[str], left: float, middle: float, pen: Pen, end: float) -> float:
        return self.sheet.write(words, left, middle + 0.35 * pen.size, pen, end)

    def paragraph(self) -> None:
        words = (phrases.prose(self.rng, self.chinese) for _ in count())
        tops = self._rows(self.rng.randint(2, 9), self.leading)
        for top in tops:
            end = self.rng.uniform(self.left, self.right) if top == tops[-1] else self.right
            self.sheet.write(words, self.left, top + self.pen.size, self.pen, end)

    def heading(self) -> None:
        size = round(self.pen.size * self.supplies.between(1.2, 3.5))
        font = self.supplies.fonts.pick(self.rng, self.chinese)
        pen = Pen(font, size, self.supplies.ink(self.paper, 80))
        for top in self._rows(1, size * 1.4):
            words = phrases.title(self.rng, self.chinese)
            self._write(words, self.left, top + size * 0.7, pen, self.right)

    def table(self) -> None:
        size, ruled = self.pen.size, self.supplies.chance(0.6)
        columns = max(1, min(self.rng.randint(2, 6), int((self.right - self.left) / size / 6)))
        width, height = (self.right - self.left) / columns, size * self.rng.uniform(1.5, 2.3)
        for top in self._rows(self.rng.randint(2, 8), height):
            for number in range(columns):
                left = self.left + number * width
                if ruled:
                    box = left, top, left + width, top + height
                    self.sheet.draw.rectangle(box, None, self.pen.colour)
                words = [phrases.number(self.rng)] if number % 2 else self._label()
                self._write(
                    words, left + size / 2, top + height / 2, self.pen, left + width - 2 * size
                )

    def items(self) -> None:
        size, height = self.pen.size, self.pen.size * self.rng.uniform(1.4, 2.8)
        pen = replace(self.pen, colour=self.supplies.ink(self.paper, 70))
        underlined = self.supplies.chance(0.2)
        for top in self._rows(self.rng.randint(2, 6), height):
            middle, left = top + height / 2, self.left + 1.8 * size
            icon(self.supplies, self.sheet, self.left, middle - size / 2, size, pen.colour)
            end = self._write(self._label(5), left, middle, pen, self.right) - pen.space
            if underlined and end > left:
                y = middle + size / 2
                self.sheet.draw.line((left, y, end, y), pen.colour)

    def bar(self) -> None:
        """A menu, or a row of buttons."""
        size, colour = self.pen.size, self.supplies.colour()
        pen = replace(self.pen, colour=self.supplies.ink(colour, 80))
        height, gap = size * self.rng.uniform(1.6, 3), size * self.rng.choice([0, 0.7])
        for top in self._rows(1, height):
            left = self.left
            while (end := left + pen.line_width(words := self._label()) + 2.5 * size) < self.right:
                self.sheet.draw.rounded_rectangle(
                    (left, top, end, top + height), int(gap / 2), colour
                )
                self._write(words, left + 1.25 * size, top + height / 2, pen, end)
                left = end + gap

    def fields(self) -> None:
        """The rows of a form or a receipt: a name, and a value that may stand on a rule."""
        size, dash = self.pen.size, self.rng.choice([0, 0, 0.1, 0.6, 1])
        at_right = self.supplies.chance(0.5)
        for top in self._rows(self.rng.randint(2, 8), self.leading * self.rng.uniform(1, 1.5)):
            middle, words = top + self.leading / 2, self._label(3)
            left = self._write(words, self.left, middle, self.pen, self.right) + 2 * size
            words = [phrases.number(self.rng)] if at_right else self._label()
            start = max(left, self.right - self.pen.line_width(words) - 1) if at_right else left
            self._write(words, start, middle, self.pen, self.right)
            y, step = middle + size * 0.5, size // 2
            for x in range(round(left - size), round(self.right), step) if dash else ():
                self.sheet.draw.line((x, y, x + step * dash, y), self.pen.colour)

    def figure(self) -> None:
        height = round(self.rng.uniform(0.06, 0.3) * self.sheet.image.height)
        width = round((self.right - self.left) * self.rng.uniform(0.4, 1))
        for top in self._rows(1, height):
            if self.supplies.chance(0.6):
                picture = self.supplies.picture(width, height)
                self.sheet.image.paste(picture, (round(self.left), round(top)))
            else:
                box = self.left, top, self.left + width, top + height
                chart(self.supplies, self.sheet, box, self.pen.colour)

    def _label(self, most: int = 2) -> list[str]:
        return phrases.title(self.rng, self.chinese, most)
