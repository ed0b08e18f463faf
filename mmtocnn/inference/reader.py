"""Text as strings in two lines."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from unicodedata import bidirectional

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.geometry.outlines import as_complex, outlines_of_quads
from mmtocnn.images import Picture
from mmtocnn.inference.detector import Model, TextDetector
from mmtocnn.inference.reading_order import in_reading_order
from mmtocnn.inference.recogniser import Recogniser
from mmtocnn.structures import FoundText

Recognise = Callable[[list[NDArray[np.uint8]]], tuple[Sequence[str], Sequence[float]]]
"""Takes N RGB crops, each of one level line, to N strings and their N scores from 0 to 1."""

LEAST_SCORE = 0.5
_DOUBTFUL_SCORE, _CLEARLY_BETTER = 0.9, 0.1
_PROBES = 3
_TALL = 1.5


class TextReader(TextDetector):
    """Finds the lines of a picture and reads them. What cannot be read is left out.

    Example:
        >>> TextReader()("street.jpg").texts

    Args:
        level: ``"line"``, or ``"word"``.
        model, threshold, side, threads, device: as for ``TextDetector``.
        recogniser: any function from a list of RGB crops to their strings and their scores. By
            default PP-OCRv6 small, which the ``read`` extra installs.
    """

    def __init__(
        self,
        level: str | None = None,
        model: str | PathLike[str] | Model | None = None,
        threshold: float | None = None,
        side: int | None = None,
        threads: int | None = None,
        device: str | None = None,
        recogniser: Recognise | None = None,
    ) -> None:
        super().__init__(level or "line", model, threshold, side, threads, device)
        if recogniser is not None and not callable(recogniser):
            raise InputError(f"recogniser is a {type(recogniser).__name__}. Give a function.")
        self.recogniser = recogniser or Recogniser(threads, device or "cpu")

    def _predict(self, picture: Picture) -> FoundText:
        found = super()._predict(picture)
        crops = found.crops(picture)
        # Quarter turns anticlockwise. A tall crop may be a column, a turned line, or one digit.
        turns = np.array([crop.shape[0] >= _TALL * crop.shape[1] for crop in crops], dtype=int)
        texts, scores = self._recognise(crops, turns)

        def try_turns(others: NDArray, plausible: NDArray, margin: float) -> None:
            again = np.flatnonzero(plausible)
            readings = self._recognise([crops[n] for n in again], others[again])
            for n, text, score in zip(again, *readings, strict=True):
                if score > scores[n] + margin:
                    texts[n], scores[n], turns[n] = text, score, others[n]

        tall = turns == 1
        if self._is_upside_down(crops, turns, scores):
            try_turns(turns + 2, np.ones(len(crops), bool), -_CLEARLY_BETTER)
        else:
            # Text that runs another way than the rest may be upside down by itself.
            flows = as_complex(found.polygons[:, 1] - found.polygons[:, 0]) * 1j**turns
            odd = tall | (abs(np.angle(flows * flows.sum().conjugate())) > np.pi / 4)
            try_turns(turns + 2, odd & (scores < _DOUBTFUL_SCORE), _CLEARLY_BETTER)
        try_turns(0 * turns, tall & (scores < _DOUBTFUL_SCORE), 0)

        found = replace(_turned(found, turns), texts=texts)
        found = found[(scores >= LEAST_SCORE) & np.array([bool(text) for text in texts], bool)]
        classes = Counter(map(bidirectional, "".join(found.texts or ())))
        return in_reading_order(found, right_to_left=classes["R"] + classes["AL"] > classes["L"])

    def _is_upside_down(self, crops: list[NDArray], turns: NDArray, scores: NDArray) -> bool:
        """Whether the longest lines read clearly better the other way up."""
        lengths = np.array([max(crop.shape[:2]) / min(crop.shape[:2]) for crop in crops])
        longest = [n for n in np.argsort(-lengths)[:_PROBES] if lengths[n] > _TALL]
        if not longest or scores[longest].mean() > _DOUBTFUL_SCORE:
            return False
        _, turned = self._recognise([crops[n] for n in longest], turns[longest] + 2)
        return bool(turned.mean() > max(_DOUBTFUL_SCORE, scores[longest].mean() + _CLEARLY_BETTER))

    def _recognise(self, crops: list[NDArray], turns: NDArray) -> tuple[list[str], NDArray]:
        turned = [np.ascontiguousarray(np.rot90(*pair)) for pair in zip(crops, turns, strict=True)]
        answer = self.recogniser(turned) if turned else ([], [])
        try:
            texts, scores = answer
            if len(texts) == len(scores) == len(crops) and all(isinstance(t, str) for t in texts):
                return list(texts), np.array(scores, dtype=float)
        except (TypeError, ValueError):
            pass
        raise InputError(
            f"recogniser: gave {answer!r:.80} for {len(crops)} crops. It must return a list of "
            "their strings, and a list of their scores."
        )


def _turned(found: FoundText, turns: NDArray) -> FoundText:
    """The shapes from the corner at which reading showed the text to begin.

    One turn says nothing, since a column of upright characters takes it too.
    """
    polygons, outlines = found.polygons.copy(), found.outlines.copy()
    for n in np.flatnonzero(turns > 1):
        polygons[n] = np.roll(polygons[n], -turns[n], axis=0)
        flipped = np.roll(outlines[n], len(outlines[n]) // 2, axis=0)
        outlines[n] = flipped if turns[n] == 2 else outlines_of_quads(polygons[n])
    return replace(found, polygons=polygons, outlines=outlines)
