"""Words, and rows of marks that only look like words."""

from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

from PIL import Image, ImageDraw, ImageFont

MIN_HEIGHT = 12
MAX_ASPECT = 5.0
_FONT_SIZE = 56

# fmt: off
_WORDS = (
    "art", "bakery", "bank", "bar", "beach", "bikes", "books", "bread", "bus", "cafe", "cakes",
    "cash", "city", "club", "dance", "east", "exit", "fair", "farm", "ferry", "film", "fish",
    "free", "fresh", "fruit", "fuel", "games", "gate", "gifts", "gym", "hair", "hats", "hotel",
    "jazz", "keys", "lane", "lunch", "main", "maps", "market", "menu", "metro", "music", "new",
    "news", "north", "open", "park", "pasta", "pets", "pizza", "plaza", "post", "quay", "rent",
    "river", "sale", "shoes", "shop", "show", "south", "spa", "sport", "store", "sushi", "taxi",
    "tea", "tower", "toys", "vote", "wash", "way", "west", "wine", "yard", "yoga",
)
# fmt: on


@dataclass(frozen=True, slots=True)
class Lettering:
    """A string at a size. The height is that of its ink, in the scene's units."""

    text: str
    height: int

    @property
    def width(self) -> float:
        """The width of its ink."""
        ink = _ink(self.text)
        return self.height * min(ink.width / ink.height, MAX_ASPECT)

    def mask(self, scale: float) -> Image.Image:
        """Its ink at ``scale`` pixels a unit, reaching all four edges of the mask."""
        size = round(self.width * scale), round(self.height * scale)
        return _ink(self.text).resize(size, Image.Resampling.BICUBIC)


def word(rng: Random, max_height: int, max_width: float) -> Lettering:
    """A word of the kind seen on signs, which fits the limits."""
    height = rng.randint(MIN_HEIGHT, max_height)
    case = str.upper if rng.random() < 0.7 else str.title
    words = (Lettering(case(text), height) for text in rng.sample(_WORDS, len(_WORDS)))
    return next(lettering for lettering in words if lettering.width <= max_width)


def plate_number(rng: Random) -> Lettering:
    """Letters, then digits."""
    letters = rng.choices("ABCEFGHKMNPRSTVXYZ", k=rng.randint(1, 2))
    return Lettering("".join(letters + rng.choices("23456789", k=2)), rng.randint(MIN_HEIGHT, 15))


def distractor(rng: Random, patterns: tuple[str, ...], max_height: int, as_word: bool) -> Lettering:
    """One of ``patterns``, repeated to a word's size; or with ``as_word``, a sign's word."""
    if as_word:
        return word(rng, max_height, max_width=50)
    row = (rng.choice(patterns) * 5)[: rng.randint(3, 5)]
    return Lettering(row, rng.randint(MIN_HEIGHT, max_height))


@lru_cache(maxsize=512)
def _ink(text: str) -> Image.Image:
    canvas = Image.new("L", (_FONT_SIZE * (len(text) + 1), 2 * _FONT_SIZE))
    left = _FONT_SIZE / 4
    for character in text:
        glyph, advance = _glyph(character)
        canvas.paste(255, (round(left), 0), glyph)
        left += advance
    return canvas.crop(canvas.getbbox())


@cache
def _glyph(character: str) -> tuple[Image.Image, float]:
    """One character in bold, and how far the next one starts from it."""
    font = ImageFont.load_default(_FONT_SIZE)
    glyph = Image.new("L", (2 * _FONT_SIZE, 2 * _FONT_SIZE))
    ImageDraw.Draw(glyph).text((8, 8), character, fill=255, font=font, stroke_width=1)
    return glyph, font.getlength(character) + 3
