"""Importing the training stack, with a way out for each usual failure."""

import warnings
from importlib import import_module

from mmtocnn.compat.python import restore_find_loader
from mmtocnn.errors import InputError

_PLUGIN_NEEDS = ("filelock", "huggingface_hub", "safetensors")


def import_stack() -> None:
    """Import OpenCV, PyTorch and MMDetection, standing in for mmcv's operators if need be."""
    restore_find_loader()
    try:
        # The stack's notices about its own use of old interfaces are nothing a user can act on.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            import_module("cv2")
            import_module("mmtocnn.compat.operators").stand_in_for_operators()
            for name in ("mmdet.datasets", "mmdet.engine", "mmdet.models", *_PLUGIN_NEEDS):
                import_module(name)
    except ModuleNotFoundError as error:
        raise InputError(
            f"training and testing need {error.name}, which is not installed. In the checkout, "
            'run: pip install ".[train]" (or ".[plugin]", to keep an MMDetection of your own)'
        ) from error
    except ImportError as error:
        if not any(
            library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb")
        ):
            raise
        raise InputError(
            f"OpenCV needs a desktop library that this machine lacks ({error}). Run: "
            "pip uninstall -y opencv-python && pip install --force-reinstall --no-deps "
            "opencv-python-headless"
        ) from error
