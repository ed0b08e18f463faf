"""Every stage that a config needs, in order, and then the test."""

import gc
from collections.abc import Sequence
from pathlib import Path

from mmtocnn.engine.checkpoint_hook import saved_steps
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.errors import MissingData
from mmtocnn.experiments.run_folder import WORK_DIRS, RunFolder, find_finished, mismatch
from mmtocnn.experiments.stages import Stage
from mmtocnn.experiments.test import Outputs, score_checkpoint
from mmtocnn.experiments.train import default_work_dir, train


def fit(stage: Stage, root: Path = WORK_DIRS, outputs: Outputs = Outputs()) -> Path:  # noqa: B008
    """Train what is not finished, test, and return the last checkpoint."""
    tested = stage.cfg.get("test_dataloader")
    check_data(stage, root, ["test"] if tested else [])
    final = train_stages(stage, root)
    if tested:
        score_checkpoint(stage, final, final.parent, outputs)
    print(f"The weights are in {final}")
    return final


def check_data(stage: Stage, root: Path, uses: Sequence[str]) -> None:
    """Read the sets of the stages left, and the last one's for ``uses``, before hours are spent."""
    pending = _pending_stages(stage, root)[0]
    needed = [(step, use) for step in pending for use in ("train", "val")]
    for step, use in (*needed, *((stage, use) for use in uses)):
        try:
            if step.cfg.get(f"{use}_dataloader"):
                step.build_dataset(use)
        except MissingData as error:
            hint = f"Stage {step.number} reads it through {use}_dataloader."
            if step.number == 1 < stage.number:
                hint += " To give it data of your own, set that in stage1_overrides."
            raise MissingData(f"{error}\n{hint}") from error


def _pending_stages(stage: Stage, root: Path) -> tuple[list[Stage], Checkpoint | None]:
    """The stages that are left to train, and the finished one that comes before them."""
    pending: list[Stage] = []
    for step in reversed(stage.chain):
        if finished := find_finished(step, [root, WORK_DIRS]):
            break
        pending.insert(0, step)
        if saved_steps(_folder_for(step, root)):
            break  # It has begun, and needs the stages before it no more.
    return pending, finished


def train_stages(stage: Stage, root: Path) -> Path:
    """Train what is not finished, from where it stopped, and return the last checkpoint.

    Args:
        root: the folder that gets one folder per stage.
    """
    pending, finished = _pending_stages(stage, root)
    if finished:
        print(f"Stage {finished.meta['settings']['stage']} is finished: {finished}")
        final = finished.path
    for step in pending:
        folder = _folder_for(step, root)
        usual = default_work_dir(step, root)
        if folder != usual and (earlier := RunFolder(usual).latest()):
            print(f"{usual} is left as it is: it has {mismatch(earlier, step)}.")
        print(f"Stage {step.number} trains in {folder}", flush=True)
        final = train(step, folder, resume="auto")
        gc.collect()  # A runner refers to itself, and holds a model and its optimiser.
    return final


def _folder_for(stage: Stage, root: Path) -> Path:
    """Where the stage has begun; or its usual folder, or one beside it if that is taken."""
    usual = default_work_dir(stage, root)
    for folder in (RunFolder(usual), *RunFolder(root / stage.name).beside()):
        latest = folder.latest()
        if latest and not mismatch(latest, stage):
            return folder.path
    return root / f"{stage.name}-{stage.digest}" if RunFolder(usual).latest() else usual
