from pathlib import Path
from random import Random

import numpy as np
import pytest
from matplotlib import get_data_path
from PIL import Image, ImageDraw

from mmtocnn.cli.main import main
from mmtocnn.formats import check_records, read_labels
from mmtocnn.formats.parts import part_of
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.scenes.backgrounds import in_set
from mmtocnn.scenes.fonts import Fonts
from mmtocnn.scenes.varied import VariedGenerator
from mmtocnn.scenes.varied.sheet import Pen, Sheet

FONTS = Path(get_data_path(), "fonts", "ttf")


def test_a_scene_depends_on_its_seed_and_number_alone():
    one, again, other = (
        VariedGenerator(fonts=[FONTS]).make_scene(seed, 3, 256)[0] for seed in (0, 0, 1)
    )
    assert one.tobytes() == again.tobytes() != other.tobytes()


def test_labels_follow_the_ink_onto_a_tilted_sheet():
    sheet, scene = Sheet.blank(200, 60, (0, 0, 0)), Sheet.blank(256, 256, (0, 0, 0))
    sheet.write(["Jumpy", "fox"], 10, 40, Pen(str(FONTS / "DejaVuSans.ttf"), 30, (255,) * 3), 200)
    scene.lay(sheet, corners_of(np.array([[128, 128, 220, 80, 0.5]]))[0])
    mask = Image.new("1", (256, 256))
    for word in scene.words:
        ImageDraw.Draw(mask).polygon(np.ravel(word.points).tolist(), 1)
    ink, inside = np.asarray(scene.image.convert("L")) > 128, np.asarray(mask)
    assert [word.text for word in scene.words] == ["Jumpy", "fox"]
    assert inside[ink].mean() > 0.99
    assert ink[inside].mean() > 0.12


def test_fonts_of_symbols_are_left_out():
    names = [Path(path).name for family in Fonts([FONTS]).latin for path in family]
    assert "DejaVuSerif.ttf" in names
    assert "cmex10.ttf" not in names


def test_the_command_writes_a_sound_set_of_words_with_their_lines(tmp_path):
    Image.effect_noise((90, 60), 40).save(tmp_path / "wall.png")
    flags = ["--kind", "varied", "--count", "30", "--size", "256", "--backgrounds", str(tmp_path)]
    assert main(["data", "synthesize", str(tmp_path / "set"), *flags]) == 0
    records = read_labels(tmp_path / "set/labels.json")
    check_records(records)
    lines = sum(len(set(record.attributes.get("line", ()))) for record in records)
    assert 30 < lines < sum(len(record.polygons) for record in records)


@pytest.mark.parametrize("flag", ["--fonts", "--backgrounds"])
def test_an_empty_folder_of_assets_is_named(tmp_path, capsys, flag):
    arguments = [str(tmp_path / "set"), "--count", "1", "--kind", "varied", flag, str(tmp_path)]
    assert main(["data", "synthesize", *arguments]) == 1
    assert capsys.readouterr().err.startswith(f"error: {tmp_path}:")


def test_a_labelled_set_lends_its_training_images_without_their_text(tmp_path):
    image = Image.new("RGB", (300, 300), "white")
    ImageDraw.Draw(image).rectangle((100, 130, 199, 169), "black")
    for number in range(10):
        image.save(tmp_path / f"IMG_{number}.JPG", quality=95)
        (tmp_path / f"IMG_{number}.gt").write_text("0 0 100 130 100 40 0\n")
    backgrounds = in_set(tmp_path)
    [held_out] = part_of(read_labels(tmp_path), "val")
    assert {b.path for b in backgrounds} == set(tmp_path.glob("*.JPG")) - {held_out.path}
    for side in 100, 640:
        assert np.asarray(backgrounds[0].part(Random(0), side, side)).min() > 225


def test_a_mark_that_the_font_lacks_is_neither_drawn_nor_labelled():
    sheet = Sheet.blank(200, 60, (0, 0, 0))
    sheet.write(["a\u4e00b"], 10, 40, Pen(str(FONTS / "DejaVuSans.ttf"), 30, (255,) * 3), 200)
    assert [word.text for word in sheet.words] == ["ab"]
