"""Text as strings in two lines."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from unicodedata import bidirectional

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.images import Picture
from mmtocnn.inference.detector import Model, TextDetector
from mmtocnn.inference.reading_order import in_reading_order
from mmtocnn.inference.recogniser import Recogniser
from mmtocnn.structures import FoundText

Recognise = Callable[[list[NDArray[np.uint8]]], tuple[Sequence[str], Sequence[float]]]
"""Takes N RGB crops, each of one level line, to N strings and their N scores from 0 to 1."""

LEAST_SCORE = 0.5
_DOUBTFUL_SCORE, _CLEARLY_BETTER = 0.9, 0.1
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
        texts, scores = self._read(found, found.crops(picture))
        found = replace(found, texts=texts)[(scores >= LEAST_SCORE) & np.array(texts, dtype=bool)]
        classes = Counter(map(bidirectional, "".join(found.texts or ())))
        return in_reading_order(found, right_to_left=classes["R"] + classes["AL"] > classes["L"])

    def _read(self, found: FoundText, crops: list[NDArray]) -> tuple[list[str], NDArray]:
        """Each crop's best reading. A doubtful one is tried another way up, where plausible."""
        tall = np.array([crop.shape[0] >= _TALL * crop.shape[1] for crop in crops], dtype=bool)
        tops = found.polygons[:, 1] - found.polygons[:, 0]
        turned = tops[:, 0] < abs(tops[:, 1])
        # Quarter turns anticlockwise. A tall crop may be a column, one digit, or a turned line.
        texts, scores = self._recognise(crops, tall.astype(int))
        for turns, plausible in (
            (np.where(tall, 0, 2), tall | turned),
            (np.full(len(crops), 3), tall),
        ):
            again = np.flatnonzero(plausible & (scores < _DOUBTFUL_SCORE))
            others = self._recognise([crops[n] for n in again], turns[again])
            for n, text, score in zip(again, *others, strict=True):
                if score > scores[n] + _CLEARLY_BETTER:
                    texts[n], scores[n] = text, score
        return texts, scores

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
