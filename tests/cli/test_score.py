import json
import os
from pathlib import Path

import pytest
from PIL import Image

from mmtocnn.cli.main import main
from mmtocnn.formats.results.text_files import mark_displayed

WORD, ELSEWHERE = "10,20,50,20,50,40,10,40", "70,20,90,20,90,40,70,40"
ICDAR = Path(os.environ.get("MMTOCNN_DATA", "data")).absolute() / "label-samples" / "icdar2015"


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """Writes files beside labels of one word in each of two images, and runs the command."""
    monkeypatch.chdir(tmp_path)

    def run(files, *options, labels="gt", results="out", protocol="icdar2015"):
        words = {f"gt/gt_img_{number}.txt": f"{WORD},shop" for number in (1, 2)}
        for name, content in {**words, **files}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content)
        status = main(["score", str(labels), str(results), "--protocol", protocol, *options])
        printed = capsys.readouterr()
        assert bool(status) == bool(printed.err)
        return printed.err or (json.loads(printed.out) if "--json" in options else printed.out)

    return run


def test_an_image_without_a_file_has_no_detections_and_is_counted(score):
    files = {"out/res_img_2.txt": WORD}
    found = score(files, "--json")
    assert (found["precision"], found["recall"], found["images_without_results"]) == (1, 0.5, 1)
    table = score(files, "--report", "report.html")
    assert table.splitlines()[1].split() == ["icdar2015", "1.000", "0.500", "0.667", "1", "1", "2"]
    for text in (table, Path("report.html").read_text(encoding="utf-8")):
        assert "Images without results, scored as having no detections: 1" in text


def test_the_score_is_at_the_given_threshold_and_never_at_the_best(score):
    files = {"out/res_img_1.txt": f"{WORD},0.9\n{ELSEWHERE},0.2"}
    assert score(files, "--json", "--curve", "curve.csv")["precision"] == 0.5
    assert "icdar2015,0.9,1.000000,0.500000" in Path("curve.csv").read_text()
    assert score(files, "--json", "--threshold", "0.5")["precision"] == 1


@pytest.mark.parametrize("name", ["img_2.txt", "res_IMG_2.txt", "res_img_2.jpg.txt", "res_2.txt"])
def test_a_result_file_finds_its_image_as_detectors_name_it(score, name):
    files = {"gt/gt_img_1.txt": f"{ELSEWHERE},open", f"out/{name}": WORD}
    assert score(files, "--json")["matches"] == 1


def test_coco_text_results_find_their_images_by_id(score):
    image = {"file_name": "COCO_train2014_000000000042.jpg"}
    word = {"image_id": 42, "bbox": [1, 2, 30, 10]}
    labels = {
        "imgs": {"42": {**image, "set": "val"}, "7": {"file_name": "7.jpg", "set": "train"}},
        "anns": {"1": {**word, "legibility": "illegible"}, "2": {**word, "image_id": 7}},
    }
    files = {"coco.json": json.dumps(labels), "out/a.json": json.dumps([word])}
    found = score(files, "--json", "--split", "val", labels="coco.json", protocol="coco-text")
    assert (found["hmean"], found["recall_by"]) == (1, {"legibility": {"illegible": 1}})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"out/res_img_3.txt": ""}, "res_img_3.txt: image img_3 is not among the labels"),
        ({"out/res_other_1.txt": ""}, "image other_1 is not among the labels"),
        ({"out/res_img_1.txt": "", "out/res_1.txt": ""}, "img_1 already has results, in"),
        ({"out/res_1.txt": "", "gt/gt_a_1.txt": ""}, "1 could be a_1 or img_1"),
        ({"out/picture.jpg": ""}, "out: no results found"),
        ({}, "out: no such file or folder"),
    ],
)
def test_results_that_fit_no_single_image_are_an_error(score, files, message):
    assert message in score(files)


def test_a_curve_replaces_an_earlier_curve_but_no_photograph(score):
    files = {"out/res_img_1.txt": f"{WORD},0.9", "gt/img_1.png": "the set's", "my.png": "mine"}
    assert "an input of" in score(files, "--curve", "gt/img_1.png", "--overwrite")
    assert "would be lost" in score(files, "--curve", "my.png")
    for _ in range(2):
        assert score(files, "--json", "--curve", "curve.png", "--report", "a.html")["matches"] == 1


def test_a_set_without_text_is_not_scored(score):
    files = {"gt/gt_img_1.txt": "", "gt/gt_img_2.txt": "", "out/res_img_1.txt": WORD}
    assert "holds no text" in score(files, "--format", "icdar2015")


def test_a_bow_tie_in_a_result_file_is_reported(score):
    found = score({"out/res_img_1.txt": "10,20,50,20,10,40,50,40"}, "--json")
    assert (found["matches"], found["repaired"]) == (1, 1)


@pytest.mark.parametrize(
    ("stated", "polygon"),
    [
        ({"orientation": "displayed"}, [[40, 10], [60, 10], [60, 50], [40, 50]]),
        ({}, [[10, 20], [50, 20], [50, 40], [10, 40]]),
    ],
)
def test_results_for_the_displayed_image_meet_labels_for_the_stored(score, stated, polygon):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (100, 80)).save("a.jpg", exif=exif)
    line = {"name": "a", "path": "a.jpg", "polygons": [polygon], **stated}
    files = {"a.gt": "0 0 10 20 40 20 0", "a.jsonl": json.dumps(line)}
    assert score(files, "--json", labels="a.gt", results="a.jsonl")["hmean"] == 1


def test_nested_result_files_marked_as_displayed_meet_labels_for_the_stored(score):
    exif = Image.Exif()
    exif[0x0112] = 6
    Path("set/jan").mkdir(parents=True)
    Image.new("RGB", (100, 80)).save("set/jan/a.jpg", exif=exif)
    files = {"set/jan/a.gt": "0 0 10 20 40 20 0", "set/feb/a.gt": "0 0 70 20 20 20 0"}
    files |= {
        "out/mail/jan/res_a.txt": "40,10,60,10,60,50,40,50",
        "out/mail/feb/res_a.txt": ELSEWHERE,
    }
    assert score(files, "--json", labels="set")["matches"] == 1
    mark_displayed(Path("out/mail/jan"))
    assert score(files, "--json", labels="set")["hmean"] == 1


def test_curved_text_is_scored_by_its_outline_and_not_its_hull(score):
    # A U of three bars, 10 wide, in a square of 100. It covers 2,800 of the square's 10,000.
    outer = [[0, 0], [0, 30], [0, 60], [0, 100], [100, 100], [100, 60], [100, 30], [100, 0]]
    inner = [[90, 0], [90, 30], [90, 60], [90, 90], [10, 90], [10, 60], [10, 30], [10, 0]]
    labels = ",".join(str(value) for point in outer + inner for value in point) + ",bent"
    square = {"name": "a", "polygons": [[[0, 0], [100, 0], [100, 100], [0, 100]]]}
    for line, matches in [(square, 0), ({**square, "outlines": [outer + inner]}, 1)]:
        files = {"a.txt": labels, "a.jsonl": json.dumps(line)}
        assert score(files, "--json", labels="a.txt", results="a.jsonl")["matches"] == matches


@pytest.mark.skipif(not ICDAR.is_dir(), reason="needs ICDAR 2015's labels and PixelLink's results")
@pytest.mark.parametrize(
    ("protocol", "expected"),
    [  # PixelLink's published score, then what each protocol's public script gives
        ("icdar2015", dict(matches=1696, detections=2046, labels=2077, hmean=0.823)),
        ("upright", dict(matches=1642, detections=2016, labels=2077)),
        ("deteval", dict(precision=0.7283, recall=0.7148)),
        ("coco-text", dict(matches=2186, detections=2823, labels=5230)),
    ],
)
def test_pixellink_scores_as_the_public_scripts_say(score, protocol, expected):
    labels, results = ICDAR / "gt.zip", ICDAR / "pixellink_results.zip"
    found = score({}, "--json", labels=labels, results=results, protocol=protocol)
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=5e-4)
