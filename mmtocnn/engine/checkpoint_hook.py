"""Writing and pruning checkpoints so that a kill or a full disk costs no run."""

from pathlib import Path
from typing import Any

from mmdet.registry import HOOKS
from mmengine.dist import master_only
from mmengine.fileio import LocalBackend, register_backend
from mmengine.hooks import CheckpointHook

from mmtocnn.errors import InputError
from mmtocnn.files import partial_files, replacing

FINAL = "final.pth"
ATOMIC = dict(backend="mmtocnn_atomic")


@register_backend(ATOMIC["backend"])
class AtomicBackend(LocalBackend):
    """Gives a file its name only once it is whole."""

    def put(self, obj: bytes, filepath: str | Path) -> None:
        """Write the bytes."""
        with replacing(Path(filepath)) as stream:
            stream.write(obj)


def saved_steps(folder: Path) -> list[Path]:
    """A folder's ``iter_N.pth``, oldest first."""
    numbers = (path.stem.removeprefix("iter_") for path in folder.glob("iter_*.pth"))
    return [folder / f"iter_{n}.pth" for n in sorted(int(n) for n in numbers if n.isdecimal())]


@HOOKS.register_module()
class StageCheckpointHook(CheckpointHook):
    """The stock hook, but it writes atomically, and deletes a checkpoint only after the next.

    Args:
        interval: steps between checkpoints.
        max_keep_ckpts: how many to keep until ``final.pth`` replaces them. -1 keeps all for good.
        kwargs: as for ``CheckpointHook``, such as ``save_best``.
    """

    def __init__(self, interval: int, max_keep_ckpts: int = 2, **kwargs: Any) -> None:
        if interval < 1 or max_keep_ckpts == 0:
            raise InputError(
                "default_hooks.checkpoint: interval must be at least 1, and max_keep_ckpts at "
                "least 1, or -1 to keep all."
            )
        super().__init__(interval, **dict(by_epoch=False, backend_args=ATOMIC) | kwargs)
        self.keep = max_keep_ckpts

    def _save_checkpoint(self, runner: Any) -> None:
        super()._save_checkpoint(runner)
        self._prune(self.keep)

    def after_train(self, runner: Any) -> None:
        """Let the final weights take the place of the steps."""
        super().after_train(runner)
        if Path(runner.work_dir, FINAL).exists():
            self._prune(0)

    @master_only
    def _prune(self, keep: int) -> None:
        folder = Path(self.out_dir)
        steps = saved_steps(folder)[: -keep or None] if self.keep > 0 else []
        for path in (*steps, *partial_files(folder)):
            path.unlink()
