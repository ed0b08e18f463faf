"""Telling from a set's transcriptions whether its labels are words or lines."""

import unicodedata
from collections.abc import Sequence

from mmtocnn.errors import InputError
from mmtocnn.formats.record import Record

_LEAST_TEXTS = 5  # Fewer different ones may be class names, such as "text" and "plate".
# The share of transcriptions with a space: at least this in a set of lines, at most this of words.
_IN_LINES, _IN_WORDS = 0.25, 0.05
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def infer_level(records: Sequence[Record], place: str) -> str:
    """``"word"`` or ``"line"``, or an error that asks for it."""
    if any(any(record.attributes.get("line", ())) for record in records):
        return "word"
    texts = {text.strip() for r in records for text in r.only(~r.dont_care).texts} - {""}
    spaced = sum(len(text.split()) > 1 for text in texts)
    unspaced = sum(unicodedata.name(text[0], "").startswith(_UNSPACED_SCRIPTS) for text in texts)
    if len(texts) >= _LEAST_TEXTS:
        if spaced >= _IN_LINES * len(texts):
            return "line"
        if spaced + unspaced <= _IN_WORDS * len(texts):
            return "word"
    raise InputError(
        f"{place}: its transcriptions do not tell whether each box holds a word or a whole line. "
        'Add level="word" or level="line" beside these labels in the config.'
    )
