"""Finding, loading and identifying the files of an OWL-ViT or OWLv2 model."""

import hashlib
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from transformers import AutoConfig, AutoModelForZeroShotObjectDetection, AutoProcessor

from mmtocnn.errors import InputError

# Data only: neither code nor pickled weights are fetched or read.
_FILES = ("*.json", "*.txt", "*.safetensors")
_FAMILIES = ("owlvit", "owlv2")
_WAY_OUT = (
    "Copy the .json, .txt and .safetensors files of an OWL-ViT or OWLv2 model on huggingface.co "
    "into a folder, and pass --model FOLDER."
)


def find_model(name: str) -> Path:
    """The folder ``name``, or else the local copy of the Hugging Face model of that name."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if path.exists() or path.is_absolute() or name.startswith("."):
        raise InputError(f"{name}: is not a folder. {_WAY_OUT}")
    try:
        return Path(snapshot_download(name, allow_patterns=list(_FILES)))
    except Exception as error:  # the client's errors share no base class across its versions
        raise InputError(
            f"{name}: is not a folder, and could not be downloaded ({_cause(error)}). {_WAY_OUT}"
        ) from error


def load_model(folder: Path) -> tuple[Any, Any]:
    """The detector in ``folder``, in fp32 on the CPU, and its processor."""
    if not any(folder.glob("*.safetensors")):
        raise InputError(
            f"{folder}: has no .safetensors file, and pickled weights are never loaded. {_WAY_OUT}"
        )
    safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    try:
        config = AutoConfig.from_pretrained(folder, **safely)
        if config.model_type not in _FAMILIES:
            raise ValueError(f"it is of type {config.model_type}")
        processor = AutoProcessor.from_pretrained(folder, **safely)
        if len(processor.tokenizer) <= len(processor.tokenizer.all_special_tokens):
            raise ValueError("its tokenizer has no vocabulary")
        model, report = AutoModelForZeroShotObjectDetection.from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **safely
        )
        if report["missing_keys"]:
            raise ValueError(f"its weights lack {min(report['missing_keys'])}")
    except Exception as error:  # transformers, tokenizers and safetensors each raise their own
        raise InputError(
            f"{folder}: is not a usable detector ({_cause(error)}). {_WAY_OUT}"
        ) from error
    return model.to(torch.float32).eval(), processor


def digest_model(folder: Path) -> str:
    """A hash that changes with the model's weights, settings or vocabulary."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _FILES for path in folder.glob(pattern)):
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def _cause(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
