"""A tiny experiment, as a user outside the checkout would write it, and models to test on."""

import shutil
from pathlib import Path

import pytest
import torch

import mmtocnn.plugin  # noqa: F401

# isort: split
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmengine.registry import init_default_scope
from mmengine.structures import InstanceData

from mmtocnn.cli import test as test_tool
from mmtocnn.cli import train as train_tool
from mmtocnn.cli.main import main, run_tool
from mmtocnn.compat.configs import find_config, read_config
from mmtocnn.engine import StageLoop
from mmtocnn.scenes import write_scenes

EXPERIMENT = """
_base_ = "mmtocnn::demo/tocnn_narrow_stage3_scenes.py"

stage1_overrides = dict(
    train_dataloader=dict(batch_size=1, dataset=dict(labels="train/labels.json")),
    val_dataloader=dict(dataset=dict(labels="train/labels.json")),
    train_cfg=dict(max_iters=6),
    param_scheduler=[dict(type="CosineAnnealingLR", by_epoch=False)],
    default_hooks=dict(logger=dict(interval=1), checkpoint=dict(interval=2)),
)
train_dataloader = stage1_overrides["train_dataloader"]
val_dataloader = stage1_overrides["val_dataloader"]
test_dataloader = dict(dataset=dict(labels="test/labels.json"))
train_cfg = stage1_overrides["train_cfg"]
param_scheduler = stage1_overrides["param_scheduler"]
default_hooks = stage1_overrides["default_hooks"]
"""


@pytest.fixture(scope="session")
def untrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untrained")
    write_scenes(folder / "train", 5, seed=0)
    write_scenes(folder / "test", 3, seed=1)
    (folder / "shop.py").write_text(EXPERIMENT)
    return folder


@pytest.fixture(scope="session")
def fitted(tmp_path_factory, untrained):
    folder = shutil.copytree(untrained, tmp_path_factory.mktemp("fitted"), dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(["fit", "shop.py"]) == 0
    return folder


@pytest.fixture
def new_project(untrained, tmp_path, monkeypatch):
    """The current folder holds shop.py and its data."""
    monkeypatch.chdir(shutil.copytree(untrained, tmp_path / "project"))
    return Path.cwd()


@pytest.fixture
def fitted_project(fitted, tmp_path, monkeypatch):
    """As new_project, with all three stages finished in work_dirs."""
    monkeypatch.chdir(shutil.copytree(fitted, tmp_path / "project"))
    return Path.cwd()


@pytest.fixture
def command(capsys):
    """Run "train ...", "test ..." or "fit ...". Returns all it printed, if it ends as expected."""

    def run(line, status=0):
        name, *arguments = line.split()
        tool = dict(train=train_tool, test=test_tool).get(name)
        capsys.readouterr()
        result = run_tool(tool, arguments) if tool else main([name, *arguments])
        printed = "".join(capsys.readouterr())
        assert result == status, printed
        return printed

    return run


@pytest.fixture
def stop_before(monkeypatch):
    """Press Ctrl-C, once, when that step is about to begin."""

    def stop_before(step):
        run_iter = StageLoop.run_iter

        def stopping(self, data):
            if self.iter + 1 == step:
                monkeypatch.setattr(StageLoop, "run_iter", run_iter)
                raise KeyboardInterrupt
            run_iter(self, data)

        monkeypatch.setattr(StageLoop, "run_iter", stopping)

    return stop_before


@pytest.fixture
def weights():
    """Read a run's final weights."""
    return lambda run: torch.load(Path(run, "final.pth"), weights_only=True)["state_dict"]


@pytest.fixture
def build():
    """Build a shipped config's model, by default the narrow stage 3 in fp32."""

    def build(config="tocnn_narrow_stage3_scenes.py", *overrides, stock=False, precision="fp32"):
        init_default_scope("mmdet")
        cfg = read_config(find_config(config))
        if stock:
            cfg.merge_from_dict(read_config(find_config("stock_parts.py")).to_dict())
        else:
            cfg.model.precision = precision
        for override in overrides:
            cfg.model.merge(override)
        torch.manual_seed(0)
        model = MODELS.build(cfg.model)
        if not model.backbone.pretrained:
            model.init_weights()
        return model

    return build


@pytest.fixture
def batch():
    """Make a batch of noise images from (height, width, boxes, don't-care boxes) tuples."""

    def instances(boxes):
        boxes = torch.as_tensor(boxes, dtype=torch.float32).view(-1, 4)
        return InstanceData(bboxes=boxes, labels=torch.zeros(len(boxes), dtype=torch.long))

    def batch(*images):
        generator = torch.Generator().manual_seed(0)
        data = dict(inputs=[], data_samples=[])
        for height, width, boxes, dont_care in images:
            shape = (height, width)
            sample = DetDataSample(
                metainfo=dict(img_shape=shape, ori_shape=shape, scale_factor=(1, 1))
            )
            sample.gt_instances, sample.ignored_instances = instances(boxes), instances(dont_care)
            data["inputs"].append(torch.randint(256, (3, *shape), generator=generator).byte())
            data["data_samples"].append(sample)
        return data

    return batch


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not torch.cuda.is_available():
        pytest.skip("needs an NVIDIA GPU, and `pytest -m cuda`")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def device(request):
    return request.param
