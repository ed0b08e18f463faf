"""TO-CNN, a scene-text detector that uses objects to find text.

Example:
    >>> from mmtocnn import TextDetector
    >>> TextDetector()("street.jpg").polygons

Importing this package is light. ``mmtocnn.plugin`` registers the MMDetection parts.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from mmtocnn.errors import InputError

if TYPE_CHECKING:
    from mmtocnn.experiments.trained import load_model as load_model
    from mmtocnn.inference.detector import TextDetector
    from mmtocnn.inference.reader import TextReader
    from mmtocnn.structures import FoundText

# ONNX Runtime reads this when it is imported. Its telemetry writes under the home folder.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.2.0.dev0"
__all__ = ["FoundText", "InputError", "TextDetector", "TextReader"]

_LOADED_ON_USE = {
    "FoundText": "structures",
    "TextDetector": "inference.detector",
    "TextReader": "inference.reader",
    "load_model": "experiments.trained",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'mmtocnn' has no attribute {name!r}")
    return getattr(import_module(f"mmtocnn.{_LOADED_ON_USE[name]}"), name)
