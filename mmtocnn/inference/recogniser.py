"""PP-OCRv6's small recogniser, which is PaddleOCR's work and comes in the ``rapidocr`` package."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mmtocnn.errors import InputError
from mmtocnn.inference.session import Session

_FILE = Path("models", "PP-OCRv6_rec_small.onnx")
_HEIGHT, _LEAST_WIDTH = 48, 96
_MOST_WIDTH = 6400  # About 300 letters. Time and memory grow with its square.


class Recogniser:
    """Reads one line a crop, in Chinese, Japanese and the languages of the Latin alphabet.

    Args:
        threads, device: as for ``TextDetector``.
    """

    def __init__(self, threads: int | None = None, device: str = "cpu") -> None:
        package = find_spec("rapidocr")  # Only its file is needed, and importing it takes long.
        path = package and package.origin and Path(package.origin).parent / _FILE
        if not path or not path.is_file():
            raise InputError(
                "reading needs PP-OCRv6's recogniser from rapidocr, which is not installed. In the "
                'checkout, run: pip install ".[read]"'
            )
        self._session = Session(path.read_bytes(), threads, device)
        self._characters = ["", *self._session.metadata["character"].splitlines(), " "]

    def __call__(self, crops: Sequence[NDArray[np.uint8]]) -> tuple[list[str], list[float]]:
        """The string in each (H, W, 3) RGB crop, and its score from 0 to 1."""
        results = [self._read(crop) for crop in crops]
        return [text for text, _ in results], [score for _, score in results]

    def _read(self, crop: NDArray[np.uint8]) -> tuple[str, float]:
        width = min(-(-_HEIGHT * crop.shape[1] // crop.shape[0]), _MOST_WIDTH)
        rgb = np.asarray(Image.fromarray(crop).resize((width, _HEIGHT), Image.Resampling.BILINEAR))
        batch = np.zeros((1, 3, _HEIGHT, max(width, _LEAST_WIDTH)), np.float32)
        batch[0, ..., :width] = rgb.transpose(2, 0, 1)[::-1] / 127.5 - 1
        [[chances]] = self._session.run({"x": batch})
        # Connectionist temporal classification: drop repeats, and then blanks.
        best = chances.argmax(axis=1)
        steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        text = "".join(self._characters[index] for index in best[steps])
        return text.strip(), float(chances[steps, best[steps]].mean()) if len(steps) else 0.0
