"""A crop's share of its whole picture, from the loader to the loss."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from mmtocnn import InputError, TextDetector, load_model
from mmtocnn.datasets import LoadRandomView, LoadScene, stack_crops
from mmtocnn.experiments.train import read_stage
from mmtocnn.formats import Objects, Record
from mmtocnn.formats.classes import CARRIER_CLASSES, CARRIERS, OBJECT_CLASSES
from mmtocnn.models.detectors.scene import _sampled

TWO_STAGES = """
_base_ = "mmtocnn::compact/tocnn_scene_stage2.py"

model = dict(backbone=dict(pretrained=None))
train_dataloader = dict(batch_size=2, dataset=dict(labels="train/labels.json"))
val_dataloader = dict(dataset=dict(labels="train/labels.json"))
test_dataloader = dict(dataset=dict(labels="test/labels.json"))
train_cfg = dict(max_iters=2)
stage1_overrides = dict(model=model, train_cfg=train_cfg, train_dataloader=train_dataloader)
"""


@pytest.fixture
def view_of(tmp_path):
    """Views of a picture whose red is x and whose green is y, with a plate on a car."""
    y, x = np.mgrid[:480, :720]
    Image.fromarray(np.dstack([x // 3, y // 2, x * 0]).astype(np.uint8)).save(tmp_path / "a.png")
    boxes = np.array([[300.0, 200, 420, 280], [150, 90, 570, 390], [0, 0, 720, 480]])
    objects = Objects(boxes, ["CarPlate", "CarRear", "Building"], np.zeros(3, bool))
    text = np.zeros((0, 4, 2)), np.zeros(0, bool), []
    record = Record("a", *text, path=tmp_path / "a.png", size=(720, 480), objects=objects)
    crop = LoadRandomView((256, 256), (700, 900), any_tilt=0.5, askew=0.5)

    def view_of(seed, dropout=0):
        np.random.seed(seed)
        return LoadScene(384, dropout)(crop(dict(record=record, classes=dict(text=0))))

    return view_of


@pytest.mark.parametrize("seed", range(5))
def test_a_crop_takes_the_features_of_the_place_that_it_shows(view_of, seed):
    results = view_of(seed)
    crop = torch.tensor(results["img"][..., ::-1].copy()).permute(2, 0, 1)[None].float()
    scene = torch.tensor(results["scene"]).permute(2, 0, 1)[None].float()
    context = _sampled(crop, scene[..., 16::32, 16::32], torch.tensor(results["view"])[None])
    assert (context - crop[..., 16::32, 16::32])[0, :2].abs().median() < 2


def test_a_dropped_context_is_all_zeros(view_of):
    view = torch.tensor(view_of(0, dropout=1)["view"])[None]
    assert not _sampled(torch.ones(1, 3, 256, 256), torch.ones(1, 4, 12, 12), view).any()


def test_the_smallest_object_is_the_carrier(view_of):
    seen = set()
    for results in map(view_of, range(8)):
        for point, name in ((360, 240), "plate"), ((210, 240), "vehicle"), ((90, 240), "other"):
            x, y = (results["affine"] @ [*point, 1] // 16).astype(int)
            if 0 <= x < 16 and 0 <= y < 16:
                assert CARRIERS[results["carriers"][y, x]] == name
                seen.add(name)
    assert len(seen) == 3


def test_the_table_of_carriers_names_the_papers_classes_once_each():
    names = [name for classes in CARRIER_CLASSES.values() for name in classes]
    assert len(names) == len(set(names))
    assert set(names) - set(OBJECT_CLASSES) == {"Page"}


def test_a_stacked_batch_has_the_losses_of_a_list(new_project):
    Path("small.py").write_text(TWO_STAGES)
    stage = read_stage("small.py", {"model.precision": "fp32"})
    model, dataset = stage.build_model(), stage.build_dataset("train")
    np.random.seed(0)
    items = [dataset[0], dataset[1]]
    listed = {key: [item[key] for item in deepcopy(items)] for key in items[0]}
    plain, stacked = (
        model(**model.data_preprocessor(batch, True), mode="loss")
        for batch in (listed, stack_crops(items))
    )
    assert plain["loss_carrier"] > 0
    torch.testing.assert_close(stacked, plain, rtol=2e-3, atol=1e-4)


def test_stage_2_keeps_all_of_stage_1(new_project, command, weights):
    Path("small.py").write_text(TWO_STAGES)
    command("fit small.py")
    first, second = weights("work_dirs/small_stage1"), weights("work_dirs/small")
    for name, value in first.items():
        assert torch.equal(value, second[name if "backbone" in name else f"stage1.{name}"]), name


def test_weights_of_format_1_open_export_and_name_their_config(new_project, command):
    torch.save(read_stage("tocnn_compact_format1.py").build_model().state_dict(), "old.pth")
    with pytest.raises(InputError, match=r"format 1.*tocnn_compact_format1\.py"):
        load_model("tocnn_compact_finetune.py", "old.pth")
    with pytest.raises(InputError, match=r"tocnn_compact_finetune\.py"):
        load_model("tocnn_compact_format1.py", "mmtocnn::tocnn_compact.safetensors")
    command("export tocnn_compact_format1.py old.pth old.onnx --fp32")
    assert TextDetector(model="old.onnx")(np.zeros((64, 64, 3), np.uint8)).carriers is None
    refusal = command("redact test --out hidden --on plate --model old.onnx", status=1)
    assert "knows no carriers" in refusal
