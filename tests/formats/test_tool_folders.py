"""Folders for LabelMe, PPOCRLabel, Ultralytics and CVAT, from a model and from other labels."""

import ast
import json
from dataclasses import replace

import numpy as np
import pytest

from mmtocnn.cli.main import main
from mmtocnn.errors import InputError
from mmtocnn.formats import check_records, read_labels
from mmtocnn.formats.writers import TOOLS
from mmtocnn.formats.writers.prelabels import PreLabels
from mmtocnn.images import image_size
from mmtocnn.structures import FoundText

BOX = [[10, 20], [50, 20], [50, 40], [10, 40]]
TEXT = 'true "出口"\tnull'
FOUND = FoundText(np.array([BOX], float), np.array([0.9]), texts=[TEXT])
every_tool = pytest.mark.parametrize("tool", TOOLS)


def prelabel(tool, folder, images, found=FOUND):
    with PreLabels(tool, folder) as labels:
        for name, path in images.items():
            labels.add(name, path, found)


def read_back(folder, tool):
    records = read_labels(folder)
    check_records(records)
    assert records.format == tool
    return {record.name: record for record in records}


@every_tool
@pytest.mark.parametrize("out", ["out", "in"])
def test_prelabels_read_back_for_the_displayed_image(lay_out, tool, out):
    root = lay_out({"in/a.jpg": (80, 100, 6), "in/sub/a.png": (100, 80)})
    prelabel(tool, root / out, {"a": root / "in/a.jpg", "sub/a": root / "in/sub/a.png"})
    records = read_back(root / out, tool)
    assert set(records) == {"a", "sub/a"}
    for record in records.values():
        assert (record.polygons.round(3).tolist(), record.size) == ([BOX], (100, 80))
        assert record.texts == ["" if tool == "yolo" else TEXT]
        assert record.path.is_relative_to(root / out)
    assert len(list(root.rglob("a.jpg"))) == (1 if out == "in" else 2)


@every_tool
def test_a_second_run_keeps_corrected_labels_and_adds_new_images(lay_out, tool):
    root = lay_out({"in/a.jpg": (100, 80), "in/b.jpg": (100, 80), "feb/a.jpg": (90, 80)})
    images = {name: root / f"in/{name}.jpg" for name in "ab"}
    prelabel(tool, root / "out", {"a": images["a"]}, FOUND.scaled(1, 5))
    with PreLabels(tool, root / "out") as labels:
        assert [labels.has(*image) for image in images.items()] == [True, False]
        with pytest.raises(InputError, match="another image than"):
            labels.has("a", root / "feb/a.jpg")
    prelabel(tool, root / "out", images)
    corners = {
        n: r.polygons[0, 0].round().tolist() for n, r in read_back(root / "out", tool).items()
    }
    assert corners == {"a": [15, 25], "b": [10, 20]}


@every_tool
def test_what_the_tools_cannot_open_or_would_turn_differently_becomes_a_png(lay_out, tool):
    root = lay_out({"a.png": (80, 100, 6), "b.gif": (100, 80), "doc.pdf": ""})
    prelabel(tool, root / "out", {"a": root / "a.png", "b": root / "b.gif"})
    with PreLabels(tool, root / "out") as labels:
        pixels = np.zeros((80, 100, 3), np.uint8)
        labels.add("doc.p0002", root / "doc.pdf", replace(FOUND, page=2), pixels)
        assert labels.has("doc.p0002", root / "doc.pdf", 2)
    paths = [record.path for record in read_back(root / "out", tool).values()]
    assert {path.name for path in paths} == {"a.png.png", "b.gif.png", "doc.p0002.png"}
    assert {image_size(path, "stored") for path in paths} == {(100, 80)}


@every_tool
def test_convert_turns_stored_labels_and_keeps_what_the_tool_can_hold(lay_out, capsys, tool):
    lines = "10,20,30,10,50,20,50,40,30,30,10,40,bent\n60,20,90,20,90,40,60,40,###"
    root = lay_out({"in/img1.jpg.txt": lines, "in/img1.jpg": (100, 80, 6)})
    command = ["data", "convert", str(root / "in"), str(root / "out"), "--to", tool]
    assert [main(command), main(command), main([*command, "--overwrite"])] == [0, 1, 0]
    (record,) = read_back(root / "out", tool).values()
    if tool == "yolo":
        assert record.boxes.round(3).tolist() == [[40, 10, 70, 50]]
        assert "Don't-care regions left out: 1" in capsys.readouterr().out
    else:
        bent = [[60, 10], [70, 30], [60, 50], [40, 50], [50, 30], [40, 10]]
        assert record.polygons[0].tolist() == bent
        assert (record.texts, record.dont_care.tolist()) == (["bent", ""], [False, True])


def test_ppocrlabel_finds_its_key_and_keeps_unchecked_labels_in_its_cache(lay_out):
    root = lay_out({"shop/a.jpg": (100, 80), "shop/Label.txt": "shop/old.jpg\t[]"})
    prelabel("paddleocr", root / "shop", {"a": root / "shop/a.jpg"})
    line = (root / "shop/Cache.cach").read_text(encoding="utf-8")
    assert (root / "shop/Label.txt").read_text(encoding="utf-8") == f"shop/old.jpg\t[]\n{line}"
    key, words = line.split("\t")
    assert key == "shop/a.jpg"
    # It reads a line as Python, once it has respelt JSON's constants.
    words = ast.literal_eval(words.replace("true", "True").replace("null", "None"))
    assert words == [{"transcription": TEXT, "points": BOX}]


def test_ultralytics_gets_fractions_within_the_image_and_the_users_class(lay_out):
    root = lay_out({"a.jpg": (40, 80), "out/data.yaml": "names: [car, text]"})
    prelabel("yolo", root / "out", {"a": root / "a.jpg"})
    numbers = [float(number) for number in (root / "out/labels/a.txt").read_text().split()]
    assert numbers == [1, 0.25, 0.25, 1, 0.25, 1, 0.5, 0.25, 0.5]
    assert (root / "out/images/a.jpg").read_bytes() == (root / "a.jpg").read_bytes()


def test_cvat_gets_plain_file_names_and_attributes(lay_out):
    root = lay_out({"a.jpg": (80, 100, 6)})
    prelabel("coco", root / "out", {"a": root / "a.jpg"})
    document = json.loads((root / "out/annotations/instances_default.json").read_text())
    assert document["images"] == [{"id": 1, "file_name": "a.jpg", "width": 100, "height": 80}]
    assert document["annotations"][0]["attributes"] == {"text": TEXT, "ignore": False}
    assert (root / "out/images/default/a.jpg").exists()
