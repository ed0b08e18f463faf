"""Every stage that a config needs, in order, and then the test."""

import gc
from collections.abc import Sequence
from pathlib import Path

from mmtocnn.engine.checkpoint_hook import saved_steps
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.errors import InputError, MissingData
from mmtocnn.evaluation import evaluate
from mmtocnn.experiments.run_folder import WORK_DIRS, RunFolder, find_finished, mismatch
from mmtocnn.experiments.stages import Stage
from mmtocnn.experiments.test import Outputs, score_checkpoint
from mmtocnn.experiments.train import default_work_dir, train
from mmtocnn.workflows.console import say


def fit(stage: Stage, root: Path = WORK_DIRS, outputs: Outputs = Outputs()) -> Path:  # noqa: B008
    """Train what is not finished, test, and return the last checkpoint."""
    tested = stage.cfg.get("test_dataloader")
    check_data(stage, root, ["test"] if tested else [])
    final = train_stages(stage, root)
    if tested:
        _test(stage, final, outputs)
    say(f"The weights are in {final}")
    return final


def _test(stage: Stage, final: Path, outputs: Outputs) -> None:
    """Score the final weights, beside those that they were tuned from."""
    start, before = stage.cfg.get("load_from"), []
    if start:
        say("\nBefore tuning:")
        try:
            before = score_checkpoint(stage, start, final.parent / "before")
        except InputError as error:  # Such as a stage 1's weights, or those without a new part.
            say(f"Not scored. {str(error).partition('. ')[0]}.")
        say("\nAfter tuning:")
    after = score_checkpoint(stage, final, final.parent, outputs)
    if before and after:
        old, new = (
            round(evaluate(m.labels, m.detections, m.protocols[0], threshold).hmean, 3)
            for m, threshold in (before[0], after[0])
        )
        verdict = "" if new > old else f" Tuning did not help: {start} does at least as well here."
        say(f"\nF was {old:.3f} before tuning, and is {new:.3f} after.{verdict}")
    tested = getattr(stage.build_dataset("test"), "picture_digests", [])
    trained = {d for s in stage.chain if s.training_digests for d in s.training_digests[1]}
    if seen := sum(digest in trained for digest in tested):
        say(
            f"{seen} of the {len(tested)} test images were trained on, so this score is too high. "
            "Give test_dataloader images of its own."
        )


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
        say(f"Stage {finished.meta['settings']['stage']} is finished: {finished}")
        final = finished.path
    for step in pending:
        folder = _folder_for(step, root)
        usual = default_work_dir(step, root)
        if folder != usual and (earlier := RunFolder(usual).latest()):
            say(f"{usual} is left as it is: it has {mismatch(earlier, step)}.")
        say(f"Stage {step.number} trains in {folder}")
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
