"""The fonts on this machine that can write Latin or Chinese text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from string import ascii_letters, digits

from matplotlib import get_data_path
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FT2Font
from PIL import ImageFont

from mmtocnn.errors import InputError

_CHINESE_SAMPLE = "".join(map(chr, (0x7684, 0x8FD9, 0x95E8, 0x8F66, 0x56FD)))
_LETTERED = re.compile(
    "alpha|numer|format|language|text|cc.|roman|function|temperature|google|currency|size|order"
    "|definition|sort|translate|syllabary|ideogram|ab[-ju]|math|box$|[0-9]"
)


class Fonts:
    """Font files by family, so that one with forty weights is chosen no more than one with one.

    Args:
        folders: where to look. By default the system's folders, and Matplotlib's DejaVu.

    Attributes:
        icons: each icon font's path and characters.
    """

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        paths = findSystemFonts([str(folder) for folder in folders] or None)
        if not folders:
            paths += map(str, Path(get_data_path(), "fonts", "ttf").glob("DejaVu*.ttf"))
        self.icons: list[tuple[str, str]] = []
        latin, chinese = defaultdict(list), defaultdict(list)
        for path in sorted(set(paths)):
            try:
                face = FT2Font(path)
            except (OSError, RuntimeError):
                continue
            if not face.scalable:
                continue
            if not _has(face, ascii_letters + digits + ".,-:"):
                if icons := _icons(face):
                    self.icons.append((path, icons))
                continue
            family = face.family_name.split()[0]
            if _has(face, _CHINESE_SAMPLE):
                chinese[face.family_name].append(path)
                latin[family].append(path)
            elif not _is_symbols(face):
                latin[family].append(path)
        if not latin:
            raise InputError(
                f"{', '.join(map(str, folders))}: holds no .ttf or .otf font with Latin letters."
            )
        self.latin, self.chinese = list(latin.values()), list(chinese.values())

    def pick(self, rng: Random, chinese: bool = False) -> str:
        """A font's path."""
        return rng.choice(rng.choice(self.chinese if chinese else self.latin))


@lru_cache(maxsize=256)
def sized(path: str, size: int) -> ImageFont.FreeTypeFont:
    """A font at ``size`` pixels to the em."""
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=100_000)
def can_write(path: str, character: str) -> bool:
    """Whether a font has a character."""
    return _has(_face(path), character)


@lru_cache(maxsize=32)
def _face(path: str) -> FT2Font:
    return FT2Font(path)


def _is_symbols(face: FT2Font) -> bool:
    """Whether it has pictures in the letters' places. Matplotlib calls nameless glyphs uniN."""
    name = face.get_glyph_name(face.get_char_index(ord("a")))
    return name != "a" and not name.startswith("uni")


def _icons(face: FT2Font) -> str:
    """An icon font's private characters, less those that are named as letters or digits."""
    private = {code: glyph for code, glyph in face.get_charmap().items() if 0xE000 <= code < 0xF900}
    if len(private) < max(100, face.num_glyphs / 3):
        return ""
    names = {code: face.get_glyph_name(glyph) for code, glyph in private.items()}
    return "".join(chr(code) for code, name in names.items() if not _LETTERED.search(name))


def _has(face: FT2Font, characters: str) -> bool:
    return all(face.get_char_index(ord(character)) for character in characters)
