"""An exported model on ONNX Runtime."""

from base64 import b64decode
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.images import Picture
from mmtocnn.inference.multi_scale import find_text
from mmtocnn.inference.session import Session
from mmtocnn.structures import FoundText

FORMAT = 2
SHIPPED_MODEL = Path(__file__).parents[1] / "weights" / "tocnn_compact.onnx"
INPUTS = "image", "features", "view"
OBJECT_NETWORK = "object_network"
"""The key under which a file's metadata holds its second ONNX model, in Base64."""


class ExportedModel:
    """A file that ``mmtocnn export`` wrote. Several threads may use it at once.

    Attributes:
        threshold: the lowest score that counts, as chosen on validation data.
        level: the level that it was tuned for, if it was tuned for one.
        carriers: those that it was taught. A model of format 1 has none.
        scene_side: see ``mmtocnn.inference.scene.Networks``.
    """

    def __init__(
        self, path: Path | str = SHIPPED_MODEL, threads: int | None = None, device: str = "cpu"
    ) -> None:
        if not Path(path).is_file():
            raise InputError(f"{path}: there is no such model file. Check the path.")
        self._session = Session(Path(path).read_bytes(), threads, device)
        not_ours = f"{path}: is not a whole model from `mmtocnn export`. Export it again."
        try:
            facts = self._session.metadata
        except InputError:
            raise
        except Exception as error:  # The runtime's errors share no other base.
            raise InputError(not_ours) from error
        if "mmtocnn_format" not in facts:
            raise InputError(not_ours)
        if int(facts["mmtocnn_format"]) > FORMAT:
            raise InputError(f"{path}: was written by a later mmtocnn. Upgrade to read it.")
        self.threshold = float(facts["threshold"])
        self.level = facts.get("level")
        self.carriers = facts.get("carriers", "").split()
        self.scene_side = int(facts.get("scene_side", 0))
        self._objects = Session(b64decode(facts.get(OBJECT_NETWORK, "")), threads, device)

    def object_maps(self, image: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
        """As ``Networks.object_maps``."""
        return self._objects.run({INPUTS[0]: image})

    def text_maps(self, image: NDArray[np.uint8], *context: NDArray) -> list[NDArray[np.float32]]:
        """As ``Networks.text_maps``."""
        return self._session.run(dict(zip(INPUTS, (image, *context), strict=False)))

    def find(self, picture: Picture, level: str, side: int | None) -> FoundText:
        """The picture's words or lines, whatever their scores."""
        return find_text(self, picture, level, side)
