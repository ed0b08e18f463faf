"""A run's folder: which checkpoints it holds, and finding the run that a stage needs."""

import glob
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from mmengine.logging import print_log

from mmtocnn.engine.checkpoint_hook import FINAL, saved_steps
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.engine.settings import differences
from mmtocnn.errors import InputError
from mmtocnn.experiments.stages import Stage

WORK_DIRS = Path("work_dirs")


@dataclass(frozen=True)
class RunFolder:
    """Holds ``iter_N.pth`` while a run lasts, and ``final.pth`` once it has finished."""

    path: Path

    @property
    def final(self) -> Path:
        """The finished weights and their threshold."""
        return self.path / FINAL

    def latest(self) -> Checkpoint | None:
        """The final checkpoint, or else the newest that can be read."""
        if self.final.exists():
            return Checkpoint.read(self.final)
        # A stock CheckpointHook may have been given another folder or other names.
        steps = saved_steps(self.path) or self._noted_last()
        for path in reversed(steps[1:]):
            try:
                return Checkpoint.read(path)
            except InputError:
                print_log(f"{path} cannot be read, so the one before is used.", "current")
        return Checkpoint.read(steps[0]) if steps else None

    def _noted_last(self) -> list[Path]:
        note = self.path / "last_checkpoint"
        return [path for path in [Path(note.read_text())] if path.exists()] if note.exists() else []

    def beside(self) -> list["RunFolder"]:
        """The folders that ``fit`` made for other runs under this name."""
        paths = self.path.parent.glob(f"{glob.escape(self.path.name)}-{'[0-9a-f]' * 6}")
        return [RunFolder(path) for path in sorted(paths)]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second run out. The system lets go of the lock when the process dies."""
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout as error:
            raise InputError(
                f"{self.path}: another process is training here. Wait, or give another --work-dir."
            ) from error
        with lock:
            yield


def mismatch(checkpoint: Checkpoint, stage: Stage) -> str | None:
    """Why the checkpoint is not this stage's own, in words, or None if it is."""
    if other := differences(checkpoint.meta.get("settings", {}), stage.settings):
        return f"other settings ({other})"
    # Only a finished run is held to its inputs: mending one must not cost an unfinished run.
    if checkpoint.path.name == FINAL:
        for name, digest in stage.inputs.items():
            if checkpoint.meta["inputs"].get(name, digest) != digest:
                return f"labels, images or a load_from file that have changed since (stage {name})"
    return None


def require_own(checkpoint: Checkpoint, stage: Stage) -> None:
    """Stop unless this stage's config made the checkpoint."""
    if why := mismatch(checkpoint, stage):
        raise InputError(
            f"{checkpoint.path}: was trained with {why}. Give another --work-dir; to start from "
            "its weights, add --cfg-options load_from=CHECKPOINT."
        )


def refuse_superseded(checkpoint: Checkpoint, stage: Stage) -> None:
    """Stop if the config has changed since this run, and ``fit`` has trained it anew.

    A shorter run may have been a trial, and supersedes nothing.
    """
    path = checkpoint.path
    beside = RunFolder(path.parent).beside() if path.name == FINAL and checkpoint.meta else []
    for other in _readable(folder.final for folder in beside):
        if mismatch(other, stage) or other.meta["iter"] < checkpoint.meta["iter"]:
            continue
        if why := mismatch(checkpoint, stage):
            raise InputError(
                f"{path}: was trained with {why}. This config's run is {other.path}: name that "
                "one, or rename the older one's folder to use it all the same."
            )


def find_finished(stage: Stage, roots: Iterable[Path]) -> Checkpoint | None:
    """A finished run of this stage in any folder directly under ``roots``, whatever its name."""
    paths = [path for root in roots for path in sorted(root.glob(f"*/{FINAL}"))]
    paths.sort(key=lambda path: path.parent.name != stage.name)
    if stage.cfg.get("work_dir"):
        paths.insert(0, RunFolder(Path(stage.cfg.work_dir)).final)
    return next((found for found in _readable(paths) if not mismatch(found, stage)), None)


def find_stage1(later: Checkpoint) -> Checkpoint | None:
    """The finished stage 1 that a checkpoint came from, beside its folder or in ``work_dirs``."""
    roots = (later.path.resolve().parent.parent, WORK_DIRS)
    digest = later.meta.get("inputs", {}).get(1)
    settings = later.meta.get("settings", {})
    while settings and settings["stage"] != 1:
        earlier = (name for name in settings if name.startswith("previous."))
        settings = {name.removeprefix("previous."): settings[name] for name in earlier}
    for found in _readable(path for root in roots for path in sorted(root.glob(f"*/{FINAL}"))):
        same = found.meta and not differences(found.meta["settings"], settings)
        if same and found.meta["inputs"].get(1) == digest:
            return found
    return None


def _readable(paths: Iterable[Path]) -> Iterator[Checkpoint]:
    for path in paths:
        with suppress(InputError):  # Somebody else's damaged run must not stop this one.
            yield Checkpoint.read(path)


def require_previous(stage: Stage, roots: list[Path]) -> Checkpoint:
    """The finished run that ``stage`` starts from, or an error that says how to make it."""
    previous = stage.previous
    assert previous is not None
    if checkpoint := find_finished(previous, roots):
        return checkpoint
    lines = [
        f"{stage.cfg.filename}: stage {stage.number} starts from a finished stage "
        f"{previous.number}, and there is none with the expected settings under "
        f"{' or '.join(dict.fromkeys(str(root.resolve()) for root in roots))}."
    ]
    choice = Path("CHECKPOINT")
    for folder in dict.fromkeys(RunFolder((root / previous.name).resolve()) for root in roots):
        if not (near := folder.latest()):
            continue
        if why := mismatch(near, previous):
            lines.append(f"{folder.path} was trained with {why}.")
            choice = near.path
        else:
            lines.append(f"{folder.path} has not finished. Add --resume to train it on.")
    raise InputError(
        "\n".join(
            [
                *lines,
                f"Train it:              mim train mmtocnn {previous.arguments}",
                f"Or train all stages:   mmtocnn fit {replace(stage, derived=False).arguments}",
                f"Or choose the start:   --cfg-options load_from={choice}",
            ]
        )
    )
