"""The installed fonts, by language and style, as fontconfig reports them."""

import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Literal

from mmtocnn.errors import InputError

type Style = Literal["sans", "serif", "mono", "hand", "comic", "old", "display", "segment"]

_STYLES: dict[Style, str] = {
    "sans": "^(?!.*Mono).*(Sans|Carlito|Lato|Roboto|Inter$|URW Gothic|NanumGothic|NanumSquare"
    "|Micro Hei|Garuda|Loma|Lohit|KacstOne|Nachlieli|Cabin$|Kufi)",
    "serif": "Serif|Caladea|Roman|P052|C059|Bookman|Libertine O|Garamond|Vollkorn|Old Standard"
    "|Amiri$|Naskh|Myeongjo|Norasi|Kinnari|Frank|David|KaitiM|Didot",
    "mono": "Mono|Courier|Typewriter|OCR|Inconsolata|3270|Typist|Glass TTY|DotGothic|Compagnon",
    "hand": "dkg|Breip|Because|Dancing|Ecolier|femke|Humor|Kristi|Rufscript|Steve|Delphine|Kaushan"
    "|Purisa|kiloji|Klee|Yusei|Nanum (Pen|Brush)|WenKai|Kouzan|Z003|Havana|Ktav"
    "|Nafees|Nastaliq|Domestic|Abecedario|Ani$|Journal|Lemonada",
    "comic": "Comic|Humor|Tomson|Because|Purisa|Yusei|CJK|Steve|Domestic|BM ",
    "old": "Old Standard|Garamond|Goudy|Essays|Blankenburg|Fust|Zainer|Jessen|Rusch|Spira|Isabella"
    "|Typewriter|C059|Serif CJK|Amiri$|Frank|Caslon|Fraktur",
    "display": "",
    "segment": "^DSEG(7|14)",
}
# Fonts that have pictures, rules or flourishes in the letters' places, or misshape some scripts.
_UNREADABLE = re.compile(
    "Symbol|D050|Dingbat|Math|Emoji|Awesome|Icon|Keyboard|Initials|Weather|lignes|Pautada|Punt"
    "|Guiada|7SEGG|Joscelyn|Seto|Caladings|Colored|Alfa.beta|Ellhnikh|PHON|unifur|Ornament|Music"
    "|Barcode|Arrows|KacstQurn|^cm|^ms[ab]m|^esint|^wasy",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Face:
    """A font file, its family's name and the languages that it can write."""

    path: Path
    family: str
    languages: frozenset[str]


@cache
def installed() -> list[Face]:
    """Every scalable font of the system."""
    command = ["fc-list", ":scalable=true", "-f", r"%{file}\t%{family[0]}\t%{lang}\n"]
    try:
        listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        raise InputError("fc-list: is not on PATH. Install fontconfig to render scenes.") from None
    rows = (row.split("\t") for row in sorted(set(listed.splitlines())))
    return [Face(Path(path), family, frozenset(tags.split("|"))) for path, family, tags in rows]


@cache
def families(language: str, style: Style) -> list[list[str]]:
    """Names of families, by folder: a package of 400 is chosen no more than a package of one."""
    folders = defaultdict(set)
    for face in installed():
        writes = language in face.languages and not face.family.startswith("DSEG")
        suits = writes or style == "segment"
        if suits and re.search(_STYLES[style], face.family, re.IGNORECASE):
            folders[face.path.parent].add(face.family)
    named = [sorted(n for n in names if not _UNREADABLE.search(n)) for names in folders.values()]
    return list(filter(None, named))


def pick_family(rng: Random, language: str, style: Style) -> str:
    """A family in that style, or failing that any that writes the language."""
    return rng.choice(rng.choice(families(language, style) or families(language, "display")))
