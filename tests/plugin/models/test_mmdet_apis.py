"""MMDetection's own ways to run a model, and our neck in its own detector."""

from pathlib import Path

import mmdet
import numpy as np
import pytest
import torch
from mmdet.apis import DetInferencer, inference_detector, init_detector
from mmdet.registry import MODELS
from mmengine.config import Config
from mmengine.dataset import pseudo_collate
from mmengine.registry import init_default_scope
from PIL import Image, ImageDraw

from mmtocnn import TextDetector, load_model
from mmtocnn.compat.configs import find_config
from mmtocnn.datasets import TextDataset
from mmtocnn.engine.metric import text_of

COMPACT = str(find_config("tocnn_compact_finetune.py")), "mmtocnn::tocnn_compact.safetensors"


@pytest.fixture
def sign(tmp_path):
    image = Image.new("RGB", (330, 120), (250, 220, 40))
    ImageDraw.Draw(image).text((20, 35), "FRESH BREAD", "navy", font_size=44)
    image.save(tmp_path / "sign.png")
    return str(tmp_path / "sign.png")


@pytest.fixture(params=["compact", "vgg"])
def trained(request, tmp_path):
    """A config, its checkpoint and its class names."""
    if request.param == "compact":
        return *COMPACT, ["word", "line"]
    project = request.getfixturevalue("fitted_project")
    # Six steps of training may leave every score under the model's own cut.
    uncut = "model = dict(test_cfg=dict(rcnn=dict(score_thr=0.0, max_per_img=5)))"
    (project / "uncut.py").write_text(f'_base_ = "shop.py"\n{uncut}')
    return "uncut.py", "work_dirs/shop/final.pth", ["text"]


def test_mmdetections_inferencers_find_what_text_detector_does(trained, sign, tmp_path):
    config, checkpoint, classes = trained
    found = TextDetector(model=load_model(config, checkpoint), threshold=0)(sign)
    assert len(found)
    model = init_detector(config, checkpoint, device="cpu")
    assert list(model.dataset_meta["classes"]) == classes
    bgr = np.asarray(Image.open(sign))[..., ::-1].copy()
    results = [inference_detector(model, image).pred_instances.bboxes for image in (sign, bgr)]
    inferred = DetInferencer(config, checkpoint, "cpu", show_progress=False)(
        sign, out_dir=str(tmp_path / "out"), no_save_vis=False
    )
    for boxes in *results, inferred["predictions"][0]["bboxes"]:
        np.testing.assert_allclose(np.sort(boxes, axis=0), np.sort(found.boxes, axis=0), atol=0.1)
    assert (tmp_path / "out/vis/sign.png").is_file()


def test_the_compact_model_gives_lines_under_their_own_class(sign):
    options = {"model.test_cfg.level": "line"}
    model = init_detector(*COMPACT, device="cpu", cfg_options=options)
    found = inference_detector(model, sign).pred_instances
    assert [model.dataset_meta["classes"][n] for n in found.labels[found.scores > 0.6]] == ["line"]


def test_a_padded_batch_predicts_as_single_images_do(sign, tmp_path):
    init_default_scope("mmdet")
    Image.open(sign).crop((0, 0, 170, 100)).save(tmp_path / "part.png")
    for name in "sign", "part":
        (tmp_path / f"gt_{name}.txt").write_text("20,40,160,40,160,85,20,85,FRESH")
    pipeline = [dict(type="LoadScaled", scale=None), dict(type="PackWithRecord")]
    dataset, model = TextDataset(str(tmp_path), pipeline=pipeline), load_model(*COMPACT)
    batch = model.detector.data_preprocessor(pseudo_collate([dataset[0], dataset[1]]))
    for sample in model.detector.predict(batch["inputs"], batch["data_samples"]):
        alone = TextDetector(model=model, threshold=0)(sample.img_path)
        assert len(alone)
        np.testing.assert_allclose(np.sort(sample.pred_text.scores), np.sort(alone.scores), 1e-3)


def test_the_neck_takes_the_place_of_fpn_in_a_stock_faster_rcnn(batch):
    init_default_scope("mmdet")
    stock = Path(mmdet.__file__).parent / ".mim/configs/_base_/models/faster-rcnn_r50_fpn.py"
    cfg = Config.fromfile(stock, format_python_code=False).model
    cfg.merge(dict(backbone=dict(depth=18), neck=dict(in_channels=[64, 128, 256, 512])))
    cfg.merge(dict(neck=dict(type="HourglassNeck"), train_cfg=dict(rcnn=dict(sampler=dict(num=4)))))
    model = MODELS.build(cfg)
    data = model.data_preprocessor(batch((96, 64, [[10, 12, 58, 30]], [])), True)
    assert [level.shape[2] for level in model.extract_feat(data["inputs"])] == [24, 12, 6, 3, 2]
    model.parse_losses(model(**data, mode="loss"))[0].backward()
    assert all(weight.grad.any() for weight in model.neck.parameters())


class OnMps(torch.Tensor):
    """A tensor that, as on Apple's GPUs, has no float64."""

    def cpu(self):
        return self.as_subclass(torch.Tensor)

    def double(self):
        raise TypeError("MPS has no float64")


def test_scoring_makes_no_float64_on_the_device():
    values = dict(bboxes=[[1.0, 2, 5, 4], [0, 0, 9, 9]], scores=[0.5, 0.7], labels=[0, 3])
    found = text_of({name: torch.tensor(v).as_subclass(OnMps) for name, v in values.items()})
    assert found.polygons.tolist() == [[[1, 2], [5, 2], [5, 4], [1, 4]]]
