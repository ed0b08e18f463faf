"""Our checkpoint format, and putting a checkpoint's weights into a model."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mmengine.runner import CheckpointLoader
from torch import Tensor, nn

from mmtocnn.compat.checkpoints import read_checkpoint
from mmtocnn.compat.configs import SHIPPED_PREFIX
from mmtocnn.errors import InputError
from mmtocnn.inference.kernels import LEVELS
from mmtocnn.models.backbones.pretrained import read_safetensors

FORMAT = 1
_JSON_FACTS = ("mmtocnn_format", "threshold", "settings")
_MOST_NAMES = 12
_KERNELS, _CARRIERS = "bbox_head.output.weight", "carrier_head.output.weight"


def checkpoint_file(name: Path | str) -> Path:
    """The file that a path, or ``mmtocnn::`` and the name of shipped weights, stands for."""
    shipped = str(name).removeprefix(SHIPPED_PREFIX)
    return Path(name) if shipped == str(name) else Path(__file__).parents[1] / "weights" / shipped


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint file, ours or MMDetection's.

    Attributes:
        content: ``state_dict``, and in ours ``meta`` and perhaps the state to resume from.
    """

    path: Path
    content: dict[str, Any]

    @classmethod
    def read(cls, path: Path | str) -> "Checkpoint":
        """Open a file. No code in it runs, and its tensors are read only when used."""
        read = _read_weights if Path(path).suffix == ".safetensors" else read_checkpoint
        content = read(checkpoint_file(path))
        if "state_dict" not in content:
            content = dict(state_dict=content, meta=content.get("meta", {}))
        checkpoint = cls(Path(path), content)
        if checkpoint.meta.get("mmtocnn_format", FORMAT) > FORMAT:
            raise InputError(f"{path}: was written by a later mmtocnn. Upgrade to read it.")
        return checkpoint

    def __str__(self) -> str:
        processes = self.meta.get("processes", 1)
        return (
            f"{self.path} (trained by {processes} processes)" if processes > 1 else str(self.path)
        )

    @property
    def meta(self) -> dict[str, Any]:
        """What we recorded about the run. Empty if another program wrote the file."""
        meta = self.content.get("meta")
        return meta if isinstance(meta, dict) and "mmtocnn_format" in meta else {}

    def load_into(self, model: nn.Module, prefix: str = "", new: Sequence[str] = ()) -> None:
        """Fill every weight of ``model`` whose name starts with ``prefix``, or refuse.

        Args:
            new: the names of modules whose weights the file may lack.
        """
        found = _under(self.content["state_dict"], prefix)
        wanted = _under(model.state_dict(), prefix)
        absent = [name for name in wanted if name not in found]
        faults = {
            "Missing": [n for n in absent if not any(f".{part}." in f".{n}" for part in new)],
            "Not in the model": [name for name in found if name not in wanted],
            "Of another shape": [
                f"{name} ({list(value.shape)}, not {list(wanted[name].shape)})"
                for name, value in found.items()
                if value.shape != wanted.get(name, value).shape
            ],
        }
        lines = [f"{fault}: {_listed(names)}" for fault, names in faults.items() if names]
        if lines and _CARRIERS in wanted and _KERNELS in found and _CARRIERS not in found:
            raise InputError(
                f"{self.path}: holds a compact model of format 1, and the config describes a later "
                "one. Inherit mmtocnn::compact/tocnn_compact_format1.py in its place."
            )
        if _CARRIERS in found and _KERNELS in wanted and _CARRIERS not in wanted:
            raise InputError(
                f"{self.path}: holds a model that tells carriers, and the config describes one of "
                "format 1. Inherit mmtocnn::compact/tocnn_compact_finetune.py in its place."
            )
        if lines or not wanted:
            raise InputError(
                f"{self.path}: is for another model than the config's. Give a checkpoint and a "
                "config that belong together; or, to train on with added modules, list their "
                "names in new_weights.\n" + "\n".join(lines)
            )
        model.load_state_dict(found, strict=False)


@CheckpointLoader.register_scheme([SHIPPED_PREFIX, r".*\.safetensors$"], force=True)
def load_from_mmtocnn(path: str, map_location: Any = None) -> dict[str, Any]:
    """Shipped and exported weights, for ``init_detector`` and MMEngine's other loaders."""
    return Checkpoint.read(path).content


def _read_weights(path: Path | str) -> dict[str, Any]:
    """A file of weights alone. ``mmtocnn export`` writes one, of a compact model, with facts."""
    weights, facts = read_safetensors(Path(path))
    if "mmtocnn_format" not in facts:
        return dict(state_dict=weights)
    meta = {n: json.loads(v) if n in _JSON_FACTS else v for n, v in facts.items()}
    meta["dataset_meta"] = dict(classes=LEVELS, level=facts.get("level"))
    return dict(state_dict=weights, meta=meta)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f", and {more} more" if more > 0 else "")


def _under(weights: Mapping[Any, Any], prefix: str) -> dict[str, Tensor]:
    return {n: v for n, v in weights.items() if isinstance(v, Tensor) and str(n).startswith(prefix)}
