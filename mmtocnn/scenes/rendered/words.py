"""From the pieces of text that a renderer reports to labelled words and lines."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mmtocnn.scenes.labels import MARGIN, Word, transformed

_LINE_GAP = 1.2  # A wider gap, in ems, ends a line.
_LEAST_EM = 6  # Pixels. Smaller text cannot be read.
_ALPHANUMERIC = re.compile(r"[^\W_]")


@dataclass
class Piece:
    """Characters without a space between them, in one style, before any transform.

    Attributes:
        em: the font's size in pixels.
        group: the index of its ``Group``.
        box: x1, y1, x2, y2 of its ink.
        baseline: its y, or the x of a vertical column's middle.
        tracking: extra pixels after each letter.
        glued: whether no space parts it from the piece before.
        stacked: whether its whole group is one word.
        outline: in place of the box, the points around a curved word.
    """

    text: str
    em: float
    group: int = 0
    box: Sequence[float] = (0, 0, 0, 0)
    baseline: float = 0
    vertical: bool = False
    tracking: float = 0
    glued: bool = False
    stacked: bool = False
    outline: Sequence[Sequence[float]] | None = None

    @property
    def span(self) -> Sequence[float]:
        """Where it starts and ends along its line."""
        return self.box[self.vertical :: 2]

    @property
    def is_mark(self) -> bool:
        """Whether it is only a dash, dot, bar or the like."""
        x1, y1, x2, y2 = self.box
        slight = min(x2 - x1, y2 - y1) < 0.4 * self.em or not set(self.text) & set("&$%#@€£¥§")
        return slight and not _ALPHANUMERIC.search(self.text)


@dataclass(frozen=True)
class Group:
    """A part of a page that no line leaves: the box that clips it, and its 3 x 3 transform."""

    clip: Sequence[float] = (-1e4, -1e4, 1e4, 1e4)
    matrix: Sequence[Sequence[float]] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


@dataclass
class Page:
    """(H, W, 3) RGB pixels, and the words in them."""

    pixels: NDArray[np.uint8]
    words: list[Word]


def words_of(pieces: Sequence[Piece], groups: Sequence[Group]) -> list[Word]:
    """The words that show, in the pieces' order. One that is cut or is a mark is don't-care."""
    whole = _joined(pieces)
    words = []
    for piece, line in zip(whole, _lines(whole), strict=True):
        group, margin, shown = groups[piece.group], MARGIN * piece.em, 1.0
        points = piece.outline
        if points is None:
            (x1, y1, x2, y2), (left, top, right, bottom) = piece.box, group.clip
            area = (x2 - x1) * (y2 - y1)
            x1, y1, x2, y2 = max(x1, left), max(y1, top), min(x2, right), min(y2, bottom)
            if x2 <= x1 or y2 <= y1:
                continue
            shown = (x2 - x1) * (y2 - y1) / area
            x1, y1, x2, y2 = x1 - margin, y1 - margin, x2 + margin, y2 + margin
            points = [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]
        dont_care = shown < 0.85 or piece.is_mark or piece.em < _LEAST_EM
        words.append(Word(piece.text, transformed(points, group.matrix), line, dont_care))
    return words


def _joined(pieces: Sequence[Piece]) -> list[Piece]:
    """Whole words: a change of style, as in ``<b>bold</b>,``, does not end one."""
    words: list[Piece] = []
    for piece in pieces:
        last = words[-1] if words and words[-1].group == piece.group else None
        if last and (
            piece.stacked
            or (
                piece.glued
                and abs(piece.baseline - last.baseline) < 0.5 * last.em
                and _gap(last, piece) < 0.4 * piece.em + piece.tracking
            )
        ):
            box = *map(min, last.box[:2], piece.box[:2]), *map(max, last.box[2:], piece.box[2:])
            words[-1] = replace(last, text=last.text + piece.text, box=box)
        else:
            words.append(piece)
    return words


def _gap(one: Piece, other: Piece) -> float:
    return max(other.span[0] - one.span[1], one.span[0] - other.span[1])


def _lines(words: Sequence[Piece]) -> list[int]:
    """Each word's line. A mark is a line of its own, but one between two words links them."""
    lines = list(range(len(words)))
    groups = defaultdict(list)
    for index, word in enumerate(words):
        groups[word.group, word.vertical].append(index)
    for members in groups.values():
        ends: list[tuple[Piece, int]] = []  # Each line's last piece so far, and its number.
        for index in sorted(members, key=lambda i: words[i].span[0]):
            word, mark = words[index], words[index].is_mark
            for place, (last, line) in enumerate(ends):
                if abs(word.baseline - last.baseline) < 0.3 * word.em and _continues(last, word):
                    ends[place] = word, line
                    lines[index] = index if mark else line
                    break
            else:
                if not mark:
                    ends.append((word, index))
    return lines


def _continues(last: Piece, word: Piece) -> bool:
    small, large = sorted((last.em, word.em))
    near = _gap(last, word) <= _LINE_GAP * small + 2 * word.tracking
    return near and large < 2 * small and not (last.is_mark and word.is_mark)
