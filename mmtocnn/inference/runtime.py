"""An exported model on ONNX Runtime."""

import os
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.images import Picture
from mmtocnn.inference.search import search
from mmtocnn.structures import FoundText

FORMAT = 1
SHIPPED_MODEL = Path(__file__).parents[1] / "weights" / "tocnn_compact.onnx"
INPUT, OUTPUT = "image", "maps"

_ERRORS_ONLY = 3
_MOST_THREADS = 8  # The network is too small to keep more busy.


class ExportedModel:
    """A file that ``mmtocnn export`` wrote. Several threads may use it at once.

    Attributes:
        threshold: the lowest score that counts, as chosen on validation data.
    """

    def __init__(self, path: Path | str = SHIPPED_MODEL, threads: int | None = None) -> None:
        if not Path(path).is_file():
            raise InputError(f"{path}: there is no such model file. Check the path.")
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        # Left to itself, the runtime takes the machine's cores and not the process's.
        options.intra_op_num_threads = threads or min(_usable_cores(), _MOST_THREADS)
        options.enable_mem_pattern = False  # It would keep a block for each size of picture.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        not_ours = f"{path}: is not a whole model from `mmtocnn export`. Export it again."
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # The runtime's errors share no other base.
            raise InputError(not_ours) from error
        facts = self._session.get_modelmeta().custom_metadata_map
        if "mmtocnn_format" not in facts:
            raise InputError(not_ours)
        if int(facts["mmtocnn_format"]) > FORMAT:
            raise InputError(f"{path}: was written by a later mmtocnn. Upgrade to read it.")
        self.threshold = float(facts["threshold"])

    def network(self, image: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The maps of a padded RGB image: see ``mmtocnn.inference.tiles.Network``."""
        return self._session.run([OUTPUT], {INPUT: image})[0]

    def find(self, picture: Picture, level: str, side: int | None) -> FoundText:
        """The picture's words or lines, whatever their scores."""
        return search(self.network, picture, level, side)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
