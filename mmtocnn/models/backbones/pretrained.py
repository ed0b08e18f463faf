"""Getting ImageNet weights, by name from Hugging Face or from a folder."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors import SafetensorError, safe_open
from torch import Tensor

from mmtocnn.errors import InputError

_FILE = "model.safetensors"


def read_pretrained(source: str, prefix: str) -> dict[str, Tensor]:
    """The tensors whose names start with ``prefix``, named without it.

    Args:
        source: a model's name on Hugging Face, or a folder that holds its ``model.safetensors``.
    """
    path = Path(source).expanduser()
    if path.is_dir():
        path /= _FILE
    elif not path.is_file():
        path = _download(source)
    return read_safetensors(path, prefix)[0]


def read_safetensors(path: Path, prefix: str = "") -> tuple[dict[str, Tensor], dict[str, str]]:
    """A file's tensors under ``prefix``, named without it, and its metadata."""
    try:
        with safe_open(path, framework="pt") as weights:
            names = [name for name in weights.keys() if name.startswith(prefix)]  # noqa: SIM118
            tensors = {name.removeprefix(prefix): weights.get_tensor(name) for name in names}
            return tensors, weights.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path}: cannot be read as weights ({error}). Copy it again.") from error


def _download(name: str) -> Path:
    try:
        return Path(hf_hub_download(name, _FILE))
    except Exception as error:  # The hub's client raises the errors of several HTTP libraries.
        raise InputError(
            f"{name}: is not a folder, and could not be downloaded ({type(error).__name__}). "
            f"Save https://huggingface.co/{name}/resolve/main/{_FILE} as "
            f"{Path(name, _FILE).resolve()} and run the same command again."
        ) from error
