"""Settings of the process as a whole, which a command may make and a library may not."""

import ctypes
import multiprocessing
import os
import platform
import warnings
from importlib import import_module

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
# oneDNN's cache of kernels, and PyTorch's for each operator in front of it: enough for one step.
_CACHE_CAPACITIES = dict(ONEDNN_PRIMITIVE_CACHE_CAPACITY="384", LRU_CACHE_CAPACITY="64")


def prepare_process() -> None:
    """Import MMDetection, quieten it, and keep its own loaders from running a checkpoint's code."""
    from mmtocnn.compat.checkpoints import read_checkpoint  # First: it prepares mmcv.

    # isort: split
    from mmengine.runner import CheckpointLoader

    CheckpointLoader.register_scheme("", lambda path, _: read_checkpoint(path), force=True)
    # For downloads. PyTorch obeys this even where a caller asks for weights_only=False.
    os.environ.pop("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", None)
    os.environ["TORCH_FORCE_WEIGHTS_ONLY_LOAD"] = "1"
    # A worker that is not forked could otherwise import MMDetection before the bridges.
    multiprocessing.set_forkserver_preload(["mmtocnn.plugin"])
    ignore_stack_warnings()
    reuse_freed_memory()
    # The gradients of sure background underflow, and a CPU is many times slower at such numbers.
    import_module("torch").set_flush_denormal(True)


def use_cpu() -> None:
    """Hide every accelerator. Call it before PyTorch is imported."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    import_module("mmtocnn.compat")
    vars(import_module("mmengine.device.utils"))["DEVICE"] = "cpu"  # Or it would take Apple's MPS.


def ignore_stack_warnings() -> None:
    """Hide the stack's notices about its own use of old interfaces. No user can act on them."""
    stack = r"(mmcv|mmdet|mmengine|torch)(\.|$)"
    for category in (DeprecationWarning, FutureWarning):
        warnings.filterwarnings("ignore", category=category, module=stack)
    warnings.filterwarnings("ignore", message="torch.meshgrid: in an upcoming release")
    warnings.filterwarnings("ignore", message="Multi-processing start method `fork` is different")
    # A 1x1 kernel has the same order in memory in either layout.
    warnings.filterwarnings("ignore", message=r"(?s)Grad strides do not match.*, 1, 1\], strides")


def reuse_freed_memory() -> None:
    """Stop glibc from returning each large tensor to the system when it is freed.

    PyTorch caches no memory on a CPU, so every step would have the kernel map and zero its
    activations and gradients afresh. Kernels cached for past sizes of image would split that
    memory up, so few are kept. Call this before the first convolution, which reads their number.
    """
    for name, capacity in _CACHE_CAPACITIES.items():
        os.environ.setdefault(name, capacity)
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
