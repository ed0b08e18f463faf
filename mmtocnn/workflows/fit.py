"""Every stage that a config needs, in order, and then the test."""

import gc
import glob
from pathlib import Path

from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.engine.run_folder import WORK_DIRS, RunFolder, find_finished, mismatch
from mmtocnn.engine.stages import Stage
from mmtocnn.workflows.test import Outputs, score_checkpoint
from mmtocnn.workflows.train import train


def fit(stage: Stage, root: Path = WORK_DIRS, outputs: Outputs = Outputs()) -> Path:  # noqa: B008
    """Train what is not finished, test, and return the last checkpoint."""
    # Read the sets that are needed later now, so that no fault in them shows only after hours.
    for step in pending_stages(stage, root)[0][1:]:
        step.build_dataset("train")
    if tested := stage.cfg.get("test_dataloader"):
        stage.build_dataset("test")
    final = train_stages(stage, root)
    if tested:
        score_checkpoint(stage, final, final.parent, outputs)
    return final


def pending_stages(stage: Stage, root: Path) -> tuple[list[Stage], Checkpoint | None]:
    """The stages that are left to train, and the finished one that comes before them."""
    pending: list[Stage] = []
    for step in reversed(stage.chain):
        if finished := find_finished(step, [root, WORK_DIRS]):
            break
        pending.insert(0, step)
        if RunFolder(_folder_for(step, root)).steps():
            break  # It has begun, and needs the stages before it no more.
    return pending, finished


def train_stages(stage: Stage, root: Path) -> Path:
    """Train what is not finished, from where it stopped, and return the last checkpoint.

    Args:
        root: the folder that gets one folder per stage.
    """
    pending, finished = pending_stages(stage, root)
    if finished:
        print(f"Stage {finished.meta['settings']['stage']} is finished: {finished}")
        final = finished.path
    for step in pending:
        folder = _folder_for(step, root)
        print(f"Stage {step.number} trains in {folder}", flush=True)
        final = train(step, folder, resume=True)
        gc.collect()  # A runner refers to itself, and holds a model and its optimiser.
    return final


def _folder_for(stage: Stage, root: Path) -> Path:
    """Where the stage has begun; or its usual folder, or one beside it if that is taken."""
    usual = Path(stage.cfg.get("work_dir") or root / stage.name)
    for folder in (usual, *sorted(root.glob(f"{glob.escape(stage.name)}-*"))):
        latest = RunFolder(folder).latest()
        if latest and not mismatch(latest, stage):
            return folder
    return root / f"{stage.name}-{stage.digest}" if RunFolder(usual).latest() else usual
