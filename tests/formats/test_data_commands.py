import json

import pytest
from PIL import Image

from mmtocnn.cli.main import main
from mmtocnn.formats import read_labels
from mmtocnn.images import load_image

VALID = {
    "set/gt_a.txt": "10,20,50,20,50,40,10,40,<b>\n60,50,120,50,120,70,60,70,###\n",
    "set/a.png": (100, 80),
    "set/gt_b.txt": "",
    "set/b.png": (100, 80),
    "set/unlabelled.png": (8, 8),
}
FAULTY = {
    **VALID,
    "set/gt_b.txt": "1,2,3\n5,5,9,5,9,5,5,5,flat\n1,1,9,1,9,9,1,9,kept\n",
    "set/gt_c.txt": "1,1,9,1,9,9,1,9,no image\n",
}


def data(*arguments):
    return main(["data", *map(str, arguments)])


def test_inspect_counts_plots_and_draws(lay_out, capsys):
    root = lay_out(VALID)
    assert data("inspect", root / "set", "--out", root / "out", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {
        "format": "icdar2015",
        "images": 2,
        "images_found": 2,
        "images_without_text": 1,
        "other_images": 1,
        "regions": 2,
        "counted": 1,
        "dont_care": 1,
        "transcribed": 1,
        "leave_the_image": 1,
        "objects": {},
        "objects_labelled_by": [],
        "faults": [],
    }
    assert load_image(root / "out/shapes.png").std() > 0
    drawn = load_image(root / "out/samples/a.jpg").astype(int)
    assert drawn[40, 30, 1] > drawn[40, 30, 0] + 30  # counted text is green
    assert drawn[70, 80, 0] > drawn[70, 80, 1] + 30  # don't-care is red


def test_inspect_lists_faults_of_labels_boxes_and_images_together(lay_out, capsys):
    root = lay_out(FAULTY)
    Image.effect_noise((100, 80), 50).save(root / "set/a.png")
    lay_out({"set/a.png": (root / "set/a.png").read_bytes()[:500]})
    assert data("inspect", root / "set", "--out", root / "out", "--decode") == 1
    printed = capsys.readouterr().out
    assert "gt_b.txt, line 1: expected 8 coordinates, found 3" in printed
    assert "gt_b.txt, line 2: a box of zero area" in printed
    assert "gt_c.txt: image c is not found" in printed
    assert "a.png: cannot be decoded" in printed
    assert [file.name for file in (root / "out/samples").iterdir()] == ["b.jpg"]


def test_convert_to_coco_and_back_gives_the_same_files(lay_out):
    root = lay_out(VALID)
    assert data("convert", root / "set", root / "set.json") == 0
    assert data("convert", root / "set.json", root / "back") == 0
    for name in ("gt_a.txt", "gt_b.txt"):
        assert (root / "back" / name).read_text() == VALID[f"set/{name}"]


def test_convert_stops_at_faults_unless_told_to_leave_them_out(lay_out, capsys):
    root = lay_out(FAULTY)
    assert data("convert", root / "set", root / "set.json") == 1
    assert not (root / "set.json").exists()
    assert data("convert", root / "set", root / "set.json", "--skip-faulty") == 0
    assert capsys.readouterr().out.count("Left out:") == 3
    assert [record.texts for record in read_labels(root / "set.json")] == [["<b>", ""], ["kept"]]


def test_convert_says_what_icdar2015_cannot_hold(lay_out, capsys):
    files = {
        "a.txt": "0 0.5 0.5 0.3 0.3\n1 0.5 0.5 1 1",
        "classes.txt": "text\ncar",
        "a.png": (9, 9),
    }
    root = lay_out(files)
    assert data("convert", root, root / "gt.zip") == 0
    printed = capsys.readouterr().out
    assert "rounded to whole pixels: 1" in printed
    assert "Objects left out: 1" in printed


@pytest.mark.parametrize("name", ["set", "set.json", "set.zip"])
def test_convert_never_writes_over_its_input(lay_out, capsys, name):
    root = lay_out(VALID)
    data("convert", root / "set", root / name)
    assert data("convert", root / name, root / name, "--overwrite") == 1
    assert "an input of this command" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("out", "file"), [("a.json", "a.json"), ("a.zip", "a.zip"), ("fixed", "fixed/gt_b.txt")]
)
def test_convert_replaces_a_file_only_when_told_to(lay_out, out, file):
    root = lay_out({**VALID, file: "corrected"})
    assert data("convert", root / "set", root / out) == 1
    assert (root / file).read_text() == "corrected"
    assert not (root / "fixed/gt_a.txt").exists()
    assert data("convert", root / "set", root / out, "--overwrite") == 0
    assert (root / file).read_bytes() != b"corrected"


def test_inspect_never_draws_over_the_sets_photographs(lay_out, capsys):
    root = lay_out({"samples/a.gt": "0 0 1 1 5 5 0", "samples/a.jpg": (20, 20)})
    before = (root / "samples/a.jpg").read_bytes()
    assert data("inspect", root / "samples", "--out", root, "--overwrite") == 1
    assert "an input of this command" in capsys.readouterr().err
    assert (root / "samples/a.jpg").read_bytes() == before


def test_inspect_replaces_its_own_pictures_but_not_another_sets(lay_out):
    root = lay_out({"jan/a.gt": "", "jan/a.jpg": (9, 9), "feb/a.gt": "", "feb/a.jpg": (9, 9)})
    statuses = [
        data("inspect", root / name, "--out", root / "out") for name in ("jan", "jan", "feb")
    ]
    assert statuses == [0, 0, 1]
