import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib import get_data_path
from PIL import Image

from mmtocnn.cli.main import main
from mmtocnn.formats import check_records, read_labels
from mmtocnn.scenes import folder as scene_folder
from mmtocnn.scenes import write_scenes
from mmtocnn.scenes.varied import VariedGenerator


def synthesize(folder, *flags):
    return main(["data", "synthesize", str(folder), "--count", "3", *flags])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_writes_images_with_coco_labels_of_words_and_objects(tmp_path):
    assert synthesize(tmp_path, "--size", "128") == 0
    labels = json.loads((tmp_path / "labels.json").read_text())
    assert len(labels["images"]) == 3
    for image in labels["images"]:
        with Image.open(tmp_path / image["file_name"]) as picture:
            assert picture.size == (image["width"], image["height"]) == (128, 128)
    assert {"text", "Building"} <= {category["name"] for category in labels["categories"]}


def test_the_same_command_again_changes_nothing(tmp_path):
    synthesize(tmp_path)
    before = contents(tmp_path)
    assert synthesize(tmp_path) == 0
    assert contents(tmp_path) == before


def test_a_run_that_was_stopped_can_be_run_again(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(scene_folder, "write_coco", interrupt)
        assert synthesize(tmp_path) == 130
    assert synthesize(tmp_path) == 0
    assert (tmp_path / "labels.json").exists()


def test_a_stopped_run_resumes_after_its_last_saved_batch(tmp_path, monkeypatch):
    drawn = []

    class Stopping(VariedGenerator):
        def make_scene(self, seed, index, size):
            drawn.append(index)
            if drawn == [0, 1, 2, 3]:
                raise KeyboardInterrupt
            return super().make_scene(seed, index, size)

    monkeypatch.setattr(scene_folder, "_BATCH", 2)
    generator = Stopping(fonts=[Path(get_data_path(), "fonts", "ttf")])
    with pytest.raises(KeyboardInterrupt):
        write_scenes(tmp_path / "resumed", 5, 0, 256, generator)
    resumed = write_scenes(tmp_path / "resumed", 5, 0, 256, generator)
    assert drawn == [0, 1, 2, 3, 2, 3, 4]
    whole = write_scenes(tmp_path / "whole", 5, 0, 256, generator)
    assert resumed.read_bytes() == whole.read_bytes()
    assert {path.name for path in resumed.parent.iterdir()} == {
        ".synthesized",
        "images",
        "labels.json",
    }


@pytest.mark.parametrize(
    ("earlier", "edited", "flags", "message"),
    [
        (False, True, [], "did not write"),
        (True, True, [], "has been changed"),
        (True, False, ["--seed", "1"], "--seed 0 --size 192"),
        (True, False, ["--size", "256"], "--seed 0 --size 192"),
        (False, False, ["--size", "10"], "--size is 10"),
        (False, False, ["--count", "0"], "--count is 0"),
        (True, False, ["--kind", "context"], "holds other scenes"),
        (False, False, ["--kind", "rendered", "--fonts", "."], "Use --kind varied"),
    ],
)
def test_a_refusal_leaves_every_file_alone(tmp_path, capsys, earlier, edited, flags, message):
    if earlier:
        synthesize(tmp_path)
    if edited:
        (tmp_path / "labels.json").write_text("mine")
    before = contents(tmp_path)
    assert synthesize(tmp_path, *flags) == 1
    assert message in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_scenes_need_no_torch():
    code = "import sys, mmtocnn.scenes; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_rendered_pages_make_a_valid_set_of_words_with_their_lines(tmp_path):
    Image.effect_noise((90, 60), 40).save(tmp_path / "wall.png")
    flags = "--kind", "rendered", "--size", "512", "--backgrounds", str(tmp_path)
    assert synthesize(tmp_path / "set", *flags) == 0
    records = read_labels(tmp_path / "set/labels.json")
    check_records(records)
    assert [len(record.attributes["line"]) for record in records] == [len(r.texts) for r in records]
    assert all(record.texts for record in records)


def test_a_missing_browser_is_named(tmp_path, capsys, monkeypatch):
    find = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if "chrom" in name else find(name))
    assert synthesize(tmp_path, "--kind", "rendered") == 1
    assert capsys.readouterr().err.startswith("error: chromium: is not on PATH")
