"""Runs that version 0.1.0 began. The JSON file holds the settings that it recorded."""

import json
from pathlib import Path

import pytest
import torch

from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.engine.settings import differences, threshold_settings
from mmtocnn.experiments.run_folder import mismatch
from mmtocnn.experiments.train import read_stage

RECORDED = json.loads(Path(__file__).with_name("settings_of_0.1.0.json").read_text())


@pytest.mark.parametrize("name", RECORDED)
def test_its_runs_and_thresholds_still_match_their_configs(name):
    meta = dict(mmtocnn_format=1, settings=RECORDED[name]["weights"])
    begun, threshold = (
        Checkpoint(Path("iter_500.pth"), dict(meta=meta)),
        RECORDED[name]["threshold"],
    )
    stage = read_stage(name := name.replace("finetune", "format1"))
    assert mismatch(begun, stage) is None
    assert not differences(threshold, threshold_settings(stage.cfg))
    assert "optimizer.lr" in mismatch(begun, read_stage(name, {"optim_wrapper.optimizer.lr": 1}))


def test_its_checkpoints_resume(fitted_project, command, weights):
    command(
        "train shop.py --work-dir whole --cfg-options default_hooks.checkpoint.max_keep_ckpts=-1"
    )
    content = torch.load("whole/iter_4.pth")
    recorded = "iter mmtocnn_format settings inputs seed processes dataset_meta".split()  # noqa: SIM905
    content["meta"] = {name: content["meta"][name] for name in recorded}
    del content["message_hub"]
    Path("begun").mkdir()
    torch.save(content, "begun/iter_4.pth")
    assert "Resumed from" in command("train shop.py --work-dir begun --resume")
    torch.testing.assert_close(weights("begun"), weights("whole"), rtol=0, atol=0)
