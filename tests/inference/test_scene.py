"""Context and carriers, with networks that are written out by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from mmtocnn.formats.classes import CARRIERS
from mmtocnn.images import Picture
from mmtocnn.inference.coverage import text_regions
from mmtocnn.inference.multi_scale import find_text
from mmtocnn.inference.scene import Scene

PLATE, SIGN = CARRIERS.index("plate"), CARRIERS.index("sign")


def networks(sees_objects=True, lowest=0):
    """Black is a kernel, if it is over ``lowest`` pixels high. Red is a plate, the rest a sign."""
    calls = SimpleNamespace(scenes=[], views=[])

    def is_red(image):
        return (image[..., 0] > 200) & (image[..., 1] < 60)

    def object_maps(image):
        calls.scenes.append(image.shape)
        maps = np.zeros((8, 2, image.shape[0] // 2, image.shape[1] // 2), np.float32)
        maps[:, 0], maps[:, 1] = -9, -1
        maps[1 + PLATE, 0] = np.where(is_red(image)[::2, ::2] & sees_objects, 9, -9)
        return [np.zeros((1, 1, 1), np.float32), maps]

    def text_maps(image, features, view):
        calls.views.append(view)
        black = image.max(axis=2) < 120
        maps = np.zeros((3, 2, image.shape[0] // 2, image.shape[1] // 2), np.float32)
        maps[:, 0] = -9
        maps[:2, 0] = np.where((black & (black.sum(axis=0) > lowest))[::2, ::2], 9, -9)
        cells = is_red(image).reshape(len(image) // 16, 16, -1, 16).any(axis=(1, 3))
        carriers = np.zeros((len(CARRIERS), *cells.shape), np.float32)
        carriers[PLATE], carriers[SIGN] = 12 * cells, 12 * ~cells
        return [maps, carriers]

    return SimpleNamespace(scene_side=384, object_maps=object_maps, text_maps=text_maps), calls


def street(size, plate, kernels):
    image = np.full((*size[::-1], 3), 255, np.uint8)
    for (x1, y1, x2, y2), colour in (plate, (255, 0, 0)), *((kernel, 0) for kernel in kernels):
        image[y1:y2, x1:x2] = colour
    return Picture(image)


def test_the_object_branch_runs_once_and_each_tile_gets_its_own_view():
    model, calls = networks()
    scene = Scene(model, Picture(np.full((600, 3840, 3), 255, np.uint8)))
    scene.run(np.array([0, 0, 3840, 600]), (3840, 600))
    scene.run(np.array([1000, 200, 1200, 300]), (400, 200))
    assert calls.scenes == [(64, 384, 3)]
    *tiles, part = calls.views
    assert [view[0, 2] for view in tiles] == pytest.approx([0, 64, 140.8, 217.6, 294.4])
    assert part == pytest.approx(np.array([[0.05, 0, 100], [0, 0.05, 20]]))


def test_each_line_gets_the_carrier_under_it():
    picture = street((640, 448), (60, 290, 260, 350), [(300, 60, 500, 68), (80, 316, 240, 324)])
    found = find_text(networks()[0], picture, "line")
    assert [found.carriers[n] for n in found.boxes[:, 1].argsort()] == ["sign", "plate"]


def test_a_plate_that_shows_no_text_is_run_again_by_itself():
    picture = street((2400, 1600), (1500, 900, 1700, 950), [(1520, 920, 1680, 930)])
    assert not len(find_text(networks(sees_objects=False, lowest=6)[0], picture, "line"))
    model, calls = networks(lowest=6)
    assert find_text(model, picture, "line").carriers == ["plate"]
    assert (calls.views[-1][:, 2] > 100).all()


def test_redaction_on_a_carrier_leaves_the_text_that_is_surely_on_another():
    picture = street((640, 448), (60, 290, 260, 350), [(300, 60, 500, 68), (80, 316, 240, 324)])
    rows = {
        on: text_regions(networks()[0], picture, on=on).mean(axis=1)[:, 1].round(-2)
        for on in ((), ("plate",), ("clothing",))
    }
    assert [set(ys) for ys in rows.values()] == [{100, 300}, {300}, set()]
