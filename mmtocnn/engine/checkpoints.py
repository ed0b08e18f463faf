"""Our checkpoint format, and putting a checkpoint's weights into a model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from mmtocnn.compat.checkpoints import read_checkpoint
from mmtocnn.compat.configs import SHIPPED_PREFIX
from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.models.backbones.pretrained import read_safetensors

FORMAT = 1
# Untrained, the neck's residual blocks and gates hand their input on as it is.
_NEUTRAL_PARTS = (r"neck\.blocks\.", r"neck\.joins\.\d+\.gate\.")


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
        checkpoint = cls(Path(path), read(checkpoint_file(path)))
        if checkpoint.meta.get("mmtocnn_format", FORMAT) > FORMAT:
            raise InputError(f"{path}: was written by a later mmtocnn. Upgrade to read it.")
        return checkpoint

    def __str__(self) -> str:
        processes = self.meta.get("processes", 1)
        return (
            f"{self.path} (trained by {processes} processes)" if processes > 1 else str(self.path)
        )

    def write(self) -> None:
        """Save it, whole or not at all."""
        with replacing(self.path) as stream:
            try:
                torch.save(self.content, stream)
            except RuntimeError as error:
                # PyTorch's own failure to close the archive hides the disk's error.
                if isinstance(error.__context__, OSError):
                    raise error.__context__ from None
                raise

    @property
    def meta(self) -> dict[str, Any]:
        """What we recorded about the run. Empty if another program wrote the file."""
        meta = self.content.get("meta")
        return meta if isinstance(meta, dict) and "mmtocnn_format" in meta else {}

    def load_into(self, model: nn.Module, prefix: str = "") -> None:
        """Fill every weight of ``model`` whose name starts with ``prefix``, or refuse."""
        found = _under(self.content.get("state_dict", self.content), prefix)
        wanted = _under(model.state_dict(), prefix)
        for part in map(re.compile, _NEUTRAL_PARTS):
            if not any(map(part.match, found)):
                wanted = {name: value for name, value in wanted.items() if not part.match(name)}
        faults = [f"{name} is missing" for name in wanted if name not in found]
        for name, value in found.items():
            if name not in wanted:
                faults.append(f"{name} has no place in the model")
            elif value.shape != wanted[name].shape:
                faults.append(f"{name} is {list(value.shape)}, not {list(wanted[name].shape)}")
        if not wanted:
            faults.append(f"the model has no {prefix.rstrip('.')}")
        if faults:
            more = f", and {len(faults) - 2} more" if len(faults) > 2 else ""
            raise InputError(
                f"{self.path}: is for another model than the config's: {'; '.join(faults[:2])}"
                f"{more}. Give a checkpoint and a config that belong together."
            )
        model.load_state_dict(found, strict=False)


def _read_weights(path: Path | str) -> dict[str, Any]:
    """A file of weights alone, as ``mmtocnn export`` writes one."""
    weights, facts = read_safetensors(Path(path))
    if "mmtocnn_format" not in facts:
        return dict(state_dict=weights)
    meta = dict(mmtocnn_format=int(facts["mmtocnn_format"]), threshold=float(facts["threshold"]))
    return dict(state_dict=weights, meta=meta)


def _under(weights: Mapping[Any, Any], prefix: str) -> dict[str, Tensor]:
    return {n: v for n, v in weights.items() if isinstance(v, Tensor) and str(n).startswith(prefix)}
