"""Reading a checkpoint without running code from it, whichever mmengine is installed."""

import warnings
from pathlib import Path
from typing import Any

import torch
from torch.serialization import get_unsafe_globals_in_checkpoint, safe_globals

from mmtocnn.errors import InputError


class _Inert:
    """Takes the place of every class and function that a file asks for, and does nothing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        pass


def read_checkpoint(path: Path | str) -> dict[str, Any]:
    """The tensors and plain values of a checkpoint, mapped from the disk and not yet read.

    MMDetection's own checkpoints also pickle their logs and NumPy values. Those come back as
    inert placeholders, so that the weights beside them stay usable.
    """
    if not Path(path).is_file():
        raise InputError(f"{path}: there is no such checkpoint file. Give a path on this machine.")
    try:
        placeholders: list[Any] = [
            (_Inert, name) for name in get_unsafe_globals_in_checkpoint(path)
        ]
        with safe_globals(placeholders), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            content = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except Exception as error:  # A damaged file can make the unpickler raise nearly anything.
        raise InputError(
            f"{path}: cannot be read as a checkpoint. It is cut short, damaged, saved before "
            "PyTorch 1.6, or holds code, which is never run. Copy it again or use another."
        ) from error
    if not (isinstance(content, dict) and isinstance(content.get("state_dict", content), dict)):
        raise InputError(f"{path}: holds no named weights, so it is not a checkpoint.")
    return content
