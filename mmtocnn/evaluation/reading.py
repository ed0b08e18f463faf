"""Reading F: how many of the labelled words were read, wherever their boxes are.

Label sets disagree on how tight a box is and on what a line is, so overlap rewards a detector for
fitting a set's habits. This score does not.
"""

import re
from collections import Counter
from collections.abc import Iterable

# Kana, Han and Hangul.
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_TOKEN = re.compile(f"(?=\\w)[{_CJK}]|[^\\W_{_CJK}]+")


def tokens(texts: Iterable[str]) -> Counter[str]:
    """The runs of letters or digits, case folded. Each CJK character is a token of its own."""
    return Counter(token for text in texts for token in _TOKEN.findall(text.casefold()))


def reading_f(labels: Iterable[Iterable[str]], results: Iterable[Iterable[str]]) -> float:
    """The F of the labels' and the results' bags of tokens, summed over the images."""
    matched = total = 0
    for wanted, found in zip(map(tokens, labels), map(tokens, results), strict=True):
        matched += (wanted & found).total()
        total += wanted.total() + found.total()
    return 2 * matched / total if total else 0.0
