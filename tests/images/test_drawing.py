import numpy as np
import pytest

from mmtocnn.errors import InputError
from mmtocnn.images import draw_polygons, load_image, save_image

SQUARE = np.array([[[10.0, 30], [50, 30], [50, 50], [10, 50]]])


def test_all_four_sides_are_drawn_on_a_copy():
    black = np.zeros((60, 80, 3), np.uint8)
    drawn = draw_polygons(black, SQUARE, (255, 0, 0))
    for x, y in [(30, 30), (50, 40), (30, 50), (10, 40)]:
        assert drawn[y, x].tolist() == [255, 0, 0]
    assert not drawn[40, 30].any()
    assert not drawn[:29].any()
    assert not black.any()


def test_a_caption_in_any_script_stands_above_its_polygon():
    drawn = draw_polygons(np.zeros((60, 80, 3), np.uint8), SQUARE, "red", ["A\n出口"])
    assert drawn[:29].any()


def test_a_saved_png_loads_unchanged(tmp_path):
    image = np.random.default_rng(0).integers(0, 256, (5, 7, 3), dtype=np.uint8)
    save_image(tmp_path / "新 folder" / "a.PNG", image)
    assert np.array_equal(load_image(tmp_path / "新 folder" / "a.PNG"), image)
    with pytest.raises(InputError, match=r"End it in \.jpg"):
        save_image(tmp_path / "a.txt", image)


def test_a_drawing_too_long_for_a_jpeg_is_scaled_to_fit(tmp_path):
    strip = np.zeros((131_000, 20, 3), np.uint8)
    drawing = draw_polygons(strip, np.array([[[2, 2], [18, 2], [18, 50], [2, 50]]]), "white")
    assert not drawing[26, 10].any()
    save_image(tmp_path / "a.jpg", drawing)
    assert load_image(tmp_path / "a.jpg").shape == (65_500, 10, 3)
