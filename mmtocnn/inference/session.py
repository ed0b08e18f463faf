"""ONNX Runtime's sessions, made fit for threads, forks and pickling."""

import ctypes
import os
import threading
import weakref
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.inference.parallel import in_worker, usable_cores

DEVICES = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}

_ERRORS_ONLY = 3
_MOST_THREADS = 8  # One picture cannot keep more busy.
_sessions: "weakref.WeakSet[Session]" = weakref.WeakSet()


class Session:
    """An ONNX model, ready to run from any thread or process.

    A run uses several threads, except inside ``map_in_order``, where each core has its own picture.

    Args:
        model: the file's bytes.
        threads: how many a run may use. By default the process's cores, up to 8.
        device: a key of ``DEVICES``.
    """

    def __init__(self, model: bytes, threads: int | None = None, device: str = "cpu") -> None:
        self._model, self._threads, self._device = model, threads, device
        self._forget()
        _sessions.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Session, (self._model, self._threads, self._device)

    @property
    def metadata(self) -> dict[str, str]:
        """The keys and values stored in the model."""
        return self._runtime().get_modelmeta().custom_metadata_map

    def run(self, inputs: dict[str, NDArray], outputs: list[str] | None = None) -> list[NDArray]:
        """The named outputs, or all of them."""
        return self._runtime().run(outputs, inputs)

    def _runtime(self) -> Any:
        alone = in_worker() and self._device == "cpu"
        with self._lock:
            if alone not in self._runtimes:
                # Left to itself, the runtime takes the machine's cores and not the process's.
                threads = 1 if alone else self._threads or min(usable_cores(), _MOST_THREADS)
                self._runtimes[alone] = self._start(threads)
            return self._runtimes[alone]

    def _start(self, threads: int) -> Any:
        provider = DEVICES[self._device]
        no_gpu = InputError(
            f"device is {self._device!r}, which ONNX Runtime cannot use here. Install "
            "onnxruntime-gpu in place of onnxruntime, with the CUDA libraries that it asks for."
        )
        if provider not in onnxruntime.get_available_providers():
            raise no_gpu
        if self._device == "cuda":
            onnxruntime.preload_dlls()  # Finds the CUDA libraries that pip installed.
        onnxruntime.disable_telemetry_events()  # For Windows, which ignores the variable.
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # It would keep a block for each size of picture.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # By default, cuDNN tries every algorithm again for each size of picture.
        settings = {"cudnn_conv_algo_search": "HEURISTIC"} if self._device == "cuda" else {}
        runtime = onnxruntime.InferenceSession(
            self._model, options, [provider], [settings], enable_fallback=False
        )
        if provider not in runtime.get_providers():
            raise no_gpu
        return runtime

    def _forget(self) -> None:
        self._runtimes: dict[bool, Any] = {}
        self._lock = threading.Lock()


def _abandon_the_parents_threads() -> None:
    """Freeing an inherited session would wait for ever for threads that a fork does not copy."""
    for session in _sessions:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session._runtimes))
        session._forget()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_the_parents_threads)
