"""Real words in many languages, from the translations that come with the system's programs."""

import gettext
import re
from functools import cache
from pathlib import Path

from mmtocnn.scenes.rendered.typefaces import families

# Each language's share of the pages, under fontconfig's name for it.
_LATIN = dict(en=38, de=4, fr=4, es=4, pt=2, it=2, vi=2, pl=1.5, tr=1.5, cs=1, sv=1, id=1)
_OTHERS = {"zh-cn": 8, "zh-tw": 2.5, "ja": 6, "ko": 4, "ar": 4, "fa": 1, "he": 2, "ru": 3, "uk": 1}
_OTHERS |= dict(el=1.5, hi=2.5, bn=1.2, ta=1, th=2, te=0.4, kn=0.3, ml=0.3, gu=0.3, ka=0.3, km=0.2)
RIGHT_TO_LEFT = {"ar", "fa", "he"}
UNSPACED = {"zh-cn", "zh-tw", "ja"}
SQUARE = UNSPACED | {"ko"}
SEPARATE_LETTERS = {*_LATIN, *SQUARE, "ru", "uk", "el"}  # They may be tracked, stacked or bent.

_LOCALES, _DICTIONARY = Path("/usr/share/locale"), Path("/usr/share/dict/words")
_NOT_PROSE = re.compile(r"[%<>{}\\=|$\[\]*/@#\x00-\x1f\u200b-\u200f\u202a-\u202e\u00ad]|--")
_MOST_WORDS = 40_000


@cache
def languages() -> dict[str, float]:
    """The languages that this system has words and fonts for, and their shares."""
    return {
        language: share
        for language, share in (_LATIN | _OTHERS).items()
        if families(language, "display") and (language == "en" or len(words(language)) > 200)
    }


@cache
def words(language: str) -> list[str]:
    """Running text, split at its spaces."""
    name, _, region = ("de" if language == "en" else language).partition("-")
    folder = _LOCALES / (f"{name}_{region.upper()}" if region else name) / "LC_MESSAGES"
    found: list[str] = []
    for path in sorted(folder.glob("*.mo"), key=lambda p: (p.name.startswith("iso"), p.name)):
        try:
            with path.open("rb") as stream:
                messages = vars(gettext.GNUTranslations(stream))["_catalog"]
        except (OSError, ValueError, LookupError):
            continue  # Python is stricter about a catalogue's header than GNU gettext is.
        for original, translation in list(messages.items())[1:600]:
            text = original if language == "en" else translation
            if isinstance(text, str):
                runs = re.sub(r"\(_\w\)|[_&]", "", text).split()
                runs = [run for run in runs if not _NOT_PROSE.search(run)]
                found += [r for r in runs if language in _LATIN or not re.search("[A-Za-z]", r)]
        if len(found) > _MOST_WORDS:
            break
    return found


@cache
def dictionary() -> list[str]:
    """English words and names, if the system has a list."""
    listed = _DICTIONARY.read_text("utf-8").split() if _DICTIONARY.exists() else []
    return [word for word in listed if "'" not in word and len(word) < 11]
