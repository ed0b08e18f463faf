"""A drawing that carries its own labels."""

from math import ceil

from PIL import Image, ImageDraw

from mmtocnn.scenes.colours import Colour
from mmtocnn.scenes.street.lettering import Lettering

Box = tuple[float, float, float, float]
"""x1, y1, x2, y2."""

# Pillow draws shapes with hard edges, so they are drawn larger and then reduced.
_OVERSAMPLING = 2


class Sprite:
    """A transparent canvas, drawn on in units and labelled in pixels.

    Attributes:
        width: in units.
        height: in units.
        words: each word's text and its box in pixels.
        objects: each object's class and its box in pixels.
    """

    def __init__(self, width: float, height: float, scale: float) -> None:
        """``scale`` is the number of pixels in a unit."""
        self.width, self.height = width, height
        self.words: list[tuple[str, Box]] = []
        self.objects: list[tuple[str, Box]] = []
        self._scale = scale
        self._fine = scale * _OVERSAMPLING
        size = ceil(width * scale) * _OVERSAMPLING, ceil(height * scale) * _OVERSAMPLING
        self._canvas = Image.new("RGBA", size)
        self._draw = ImageDraw.Draw(self._canvas)
        self._inks: list[tuple[Colour, tuple[int, int], Image.Image]] = []

    @property
    def box(self) -> Box:
        """The whole canvas, in units."""
        return 0, 0, self.width, self.height

    def rectangle(self, box: Box, colour: Colour, radius: float = 0) -> None:
        """Fill a rectangle, with corners rounded to ``radius``."""
        corners = [round(value * self._fine) for value in box]
        self._draw.rounded_rectangle(corners, round(radius * self._fine), colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        """Fill a circle."""
        box = x - radius, y - radius, x + radius, y + radius
        self._draw.ellipse([value * self._fine for value in box], colour)

    def polygon(self, points: list[tuple[float, float]], colour: Colour) -> None:
        """Fill a polygon."""
        self._draw.polygon([(x * self._fine, y * self._fine) for x, y in points], colour)

    def mark(self, lettering: Lettering, x: float, y: float, colour: Colour) -> Box:
        """Put unlabelled lettering above all shapes, centred on (x, y). Returns its pixels."""
        mask = lettering.mask(self._scale)
        left = round(x * self._scale - mask.width / 2)
        top = round(y * self._scale - mask.height / 2)
        self._inks.append((colour, (left, top), mask))
        return left, top, left + mask.width, top + mask.height

    def write(self, lettering: Lettering, x: float, y: float, colour: Colour) -> None:
        """Like ``mark``, and label the lettering as a word."""
        self.words.append((lettering.text, self.mark(lettering, x, y, colour)))

    def label(self, name: str, box: Box) -> None:
        """Label a box as an object of the class ``name``."""
        x1, y1, x2, y2 = (round(value * self._scale) for value in box)
        self.objects.append((name, (x1, y1, x2, y2)))

    def render(self) -> Image.Image:
        """The finished RGBA picture."""
        picture = self._canvas.reduce(_OVERSAMPLING)
        for colour, corner, mask in self._inks:
            picture.paste(colour, corner, mask)
        return picture
