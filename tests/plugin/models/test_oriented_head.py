import numpy as np
import pytest
import shapely
import torch
from mmdet.structures.mask import PolygonMasks
from mmengine.optim import OptimWrapper
from PIL import Image, ImageDraw

from mmtocnn.errors import InputError
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.models.roi_heads.oriented_head import _polygon_nms, decode, encode

ORIENTED = dict(
    roi_head=dict(mask_head=dict(type="OrientedHead", in_channels=64, fc_out_channels=64)),
    test_cfg=dict(rcnn=dict(polygon_nms=0.2)),
)


def iou(one, other):
    one, other = shapely.polygons(one), shapely.polygons(other)
    return shapely.area(shapely.intersection(one, other)) / shapely.area(shapely.union(one, other))


def test_offsets_give_the_rectangle_back_whichever_side_comes_first():
    rng = np.random.default_rng(0)
    rectangles = rng.uniform([40, 40, 5, 5, -4], [60, 60, 200, 200, 4], (200, 5))
    swapped = rectangles[:, [0, 1, 3, 2, 4]] + [0, 0, 0, 0, np.pi / 2]
    boxes = np.tile([10.0, 20, 90, 70], (200, 1))
    offsets = encode(rectangles, boxes)
    assert encode(swapped, boxes) == pytest.approx(offsets)
    assert corners_of(decode(offsets, boxes)) == pytest.approx(corners_of(rectangles))


def test_tilted_neighbours_stay_and_a_double_goes():
    lines = [[50, 50, 100, 10, 0.8], [51, 50, 100, 10, 0.8], [66, 50, 100, 10, 0.8]]
    kept = _polygon_nms(corners_of(np.array(lines)), np.array([0.6, 0.9, 0.7]), 0.2)
    assert kept.tolist() == [1, 2]


def test_it_learns_a_line_that_no_upright_box_could_match(build, batch):
    [line] = corners_of(np.array([[48, 48, 72, 14, 0.6]]))
    image = Image.new("RGB", (96, 96))
    ImageDraw.Draw(image).polygon(line.ravel().tolist(), "white")

    def data():
        data = batch((96, 96, [[*line.min(axis=0), *line.max(axis=0)]], []))
        data["inputs"] = [torch.tensor(np.asarray(image)).permute(2, 0, 1)]
        data["data_samples"][0].gt_instances.masks = PolygonMasks([[line.ravel()]], 96, 96)
        return data

    model = build("tocnn_narrow_stage3_scenes.py", ORIENTED)
    optimizer = OptimWrapper(torch.optim.AdamW(model.parameters(), 5e-4))
    for _ in range(80):
        model.train_step(data(), optimizer)
    scaled = data()
    scaled["data_samples"][0].set_metainfo(dict(scale_factor=(0.5, 0.5), ori_shape=(192, 192)))
    with torch.no_grad():
        found = model.eval().test_step(scaled)[0].pred_instances
    assert iou(found.polygons[0].numpy(), line * 2) > 0.6


def test_no_box_is_no_error_and_no_outline_is_a_clear_one(build, batch):
    nothing = dict(test_cfg=dict(rpn=dict(min_score=1.0)))
    model = build("tocnn_narrow_stage3_scenes.py", ORIENTED, nothing)
    with torch.no_grad():
        assert not len(model.eval().test_step(batch((32, 32, [], [])))[0].pred_instances)
    with pytest.raises(InputError, match="with_polygons=True"):
        model.train()(**model.data_preprocessor(batch((32, 32, [], [])), True), mode="loss")
