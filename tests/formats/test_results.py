import json
import math
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtocnn.errors import InputError
from mmtocnn.formats.results import Result, read_results, write_results

BOX = [[10, 20], [50, 20], [50, 40], [10, 40]]
QUAD = "10,20,50,20,50,40,10,40"
TURNED = [[40, 10], [40, 50], [20, 50], [20, 10]]  # BOX, a quarter turn clockwise


def result(name, polygons, scores=None, **fields):
    polygons = np.array(polygons, float).reshape(-1, 4, 2)
    scores = np.array(scores or [None] * len(polygons), float)
    return Result(polygons, scores, name=name, **fields)


@pytest.fixture
def read_text(tmp_path):
    def read(text, **options):
        (tmp_path / "res_img_1.txt").write_bytes(text.encode())
        (found,) = read_results(tmp_path, **options)
        return found

    return read


@pytest.mark.parametrize(
    ("line", "score"),
    [
        (QUAD, None),
        (f"\ufeff\r\n{QUAD},\r\n\r\n", None),
        (QUAD.replace(",", ", "), None),
        (QUAD.replace(",", "\t") + " 0.5", 0.5),
        (QUAD.replace(",", ".0,"), None),
        (QUAD + ",9.5e-01", 0.95),
        (QUAD + ',"open, 24 hours"', None),
        (QUAD + ",0.5,商店", 0.5),
        ("10,20,50,40", None),
        ("x1;y1;x2;y2;score\n10;20;50;40;0,5", 0.5),
        ("10,20,50,40,0.5", 0.5),
        ('10 20 50 40 "shop"', None),
        ("3 0 10 20 40 20 0.000000", None),
        ("3 0 10 20 40 20 0.000000 0.5", 0.5),
    ],
)
def test_each_layout_of_a_line_gives_the_same_box(read_text, line, score):
    found = read_text(line)
    assert (found.name, found.polygons.tolist()) == ("img_1", [BOX])
    np.testing.assert_equal(found.scores, [score or np.nan])


@pytest.mark.parametrize(
    ("line", "angles"),
    [(f"0 0 10 20 40 20 {math.pi / 2}", False), (f"10,20,50,40,{math.pi / 2},0.9", True)],
)
def test_an_angle_turns_the_box_about_its_centre(read_text, line, angles):
    np.testing.assert_allclose(read_text(line, angles=angles).polygons, [TURNED])


@pytest.mark.parametrize("line", ["0 0 50 0 50 20 0 20", "50,0,50,20,0,20,0,0"])
def test_a_box_at_the_origin_is_not_taken_for_a_td500_line(read_text, line):
    assert read_text(line).boxes.tolist() == [[0, 0, 50, 20]]


def test_a_transcription_that_is_a_number_is_no_confidence_or_corner(read_text):
    texts = ["shop", "open", "now", "24 7", "2015", "5,50"]
    found = read_text("\n".join(f"{QUAD},{text}" for text in texts))
    assert found.polygons.tolist() == [BOX] * 6
    assert np.isnan(found.scores).all()


def test_curved_polygons_may_differ_in_length(read_text):
    found = read_text(f"{QUAD},0.9\n{QUAD},5,30,0.8")
    assert found.polygons.tolist() == [[*BOX, BOX[3]], [*BOX, [5, 30]]]
    assert found.scores.tolist() == [0.9, 0.8]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{QUAD}\n\n10,20,50,20,50,40", "line 3: expected 8 numbers, found 6"),
        (f"{QUAD}\n10,20,50,40", "line 2: expected 8 numbers, found 4"),
        (f"{QUAD},0.9\n{QUAD}", "line 2: expected 9 numbers, found 8"),
        (f"{QUAD},a\n{QUAD},b\n{QUAD},5,30,c", "line 3: expected 8 numbers, found 10, then 'c'"),
        (f"Monday's run\n{QUAD}", "line 1: expected 8 numbers, found 0, then .Monday"),
        (f"{QUAD},1e99", "line 1: expected a number within"),
        ("10,20,50,20,50,40,10", "line 1: seven numbers must be"),
        ("100,200,50,40", "line 1: .* a box is not x,y,width,height"),
        ("10,20,50,40,-0.1", "line 1: .* give --angles"),
    ],
)
def test_a_bad_line_is_named(read_text, text, message):
    with pytest.raises(InputError, match=f"res_img_1.txt, {message}"):
        read_text(text)


def test_a_zipped_folder_is_read_without_its_other_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "out.ZIP", "w") as archive:
        archive.writestr("out/res_商店 1.TXT", QUAD)
        archive.writestr("out/res_empty.txt", "")
        archive.writestr("out/readme.txt", "made on Monday")
    found = {record.name: len(record.polygons) for record in read_results(tmp_path / "out.ZIP")}
    assert found == {"商店 1": 1, "empty": 0}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '\n{"name": "a"', "a.jsonl, line 2: not valid JSON"),
        ("a.jsonl", '{"name": "a"}', "line 1: 'polygons' is missing"),
        ("a.jsonl", '{"name": "a", "polygons": [], "scores": [1]}', "0 polygons, but 1 scores"),
        ("a.jsonl", '{"name": "a", "polygons": [[[1, 2]]]}', "polygon 1 is not three or more"),
        ("a.json", '{"images": []}', "a.json: not a list of detections"),
        ("a.json", '[{"image_id": 1, "bbox": [1, 2, 3]}]', "entry 1: expected 4 numbers"),
        ("a.pkl", "", "a.pkl: no results found"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_results(tmp_path / name)


def test_a_coco_id_written_as_a_float_names_the_same_image(tmp_path):
    entries = [{"image_id": image_id, "bbox": [10, 20, 40, 20]} for image_id in (7, 7.0, "7")]
    (tmp_path / "a.json").write_text(json.dumps(entries))
    (found,) = read_results(tmp_path / "a.json")
    assert (found.name, found.polygons.tolist()) == ("7", [BOX] * 3)


def test_a_submission_is_whole_pixels_clockwise_with_a_file_for_every_image(tmp_path):
    anticlockwise, crossed = np.array(BOX)[[0, 3, 2, 1]] - 0.4, np.array(BOX)[[0, 1, 3, 2]]
    results = [result("img_1", [anticlockwise, crossed], [0.9, 0.8]), result("img_2", [])]
    write_results(tmp_path / "submit.zip", results)
    with zipfile.ZipFile(tmp_path / "submit.zip") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    assert files == {"res_img_1.txt": f"{QUAD}\r\n" * 2, "res_img_2.txt": ""}


def test_coco_text_results_carry_the_id_in_the_image_name(tmp_path):
    write_results(tmp_path / "a.json", [result("COCO_train2014_000000498601", [BOX], [0.5])])
    assert json.loads((tmp_path / "a.json").read_text()) == [
        {"image_id": 498601, "bbox": [10, 20, 40, 20], "score": 0.5, "utf8_string": ""}
    ]


@pytest.mark.parametrize(
    ("file", "names", "message"),
    [
        ("a.zip", ["day/1", "night/1"], "night/1: a submission has no folders"),
        ("a.json", ["a_1", "b_1"], "b_1: .* a number of its own"),
        ("a.json", ["shop"], "shop: .* a number of its own"),
        ("a.csv", [], r"a\.csv: .* \.jsonl, \.zip, \.json"),
    ],
)
def test_what_a_format_cannot_hold_leaves_the_old_file(tmp_path, file, names, message):
    (tmp_path / file).write_text("old")
    with pytest.raises(InputError, match=message):
        write_results(tmp_path / file, [result(name, [BOX]) for name in names])
    assert (tmp_path / file).read_text() == "old"


def test_json_lines_lose_nothing(tmp_path):
    path = Path("商店/a\u2028b.jpg")
    written = result(path.stem, np.array([BOX]) / 3, [1 / 3], path=path, orientation="displayed")
    write_results(tmp_path / "a.jsonl", [written])
    (found,) = read_results(tmp_path / "a.jsonl")
    assert (found.name, found.path, found.orientation) == (path.stem, path, "displayed")
    assert (found.polygons.tolist(), found.scores[0]) == (written.polygons.tolist(), 1 / 3)


places, sizes = st.integers(-50, 5000), st.integers(2, 500)
detections = st.tuples(places, places, sizes, sizes, st.floats(0, 1))


@pytest.mark.parametrize("suffix", [".jsonl", ".zip", ".json"])
@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(images=st.lists(st.lists(detections, min_size=1, max_size=4), min_size=1, max_size=3))
def test_every_format_round_trips(tmp_path_factory, suffix, images):
    written = [
        result(
            str(number),
            [[x, y, x + w, y, x + w, y + h, x, y + h] for x, y, w, h, _ in rows],
            [row[4] for row in rows],
        )
        for number, rows in enumerate(images)
    ]
    path = tmp_path_factory.getbasetemp() / f"round_trip{suffix}"
    write_results(path, written)
    for before, after in zip(written, read_results(path), strict=True):
        assert (after.name, after.polygons.tolist()) == (before.name, before.polygons.tolist())
        assert suffix == ".zip" or after.scores.tolist() == before.scores.tolist()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "0 0.5 0.5 0.6 0.6"),
        ("a.txt", "3 0.1 0.2 0.5 0.2 0.5 0.4 0.1 0.4 0.9"),
        ("a.jsonl", '{"name": "a", "polygons": [[[0.1, 0.2], [0.5, 0.2], [0.5, 0.4]]]}'),
    ],
)
def test_fractions_of_the_image_are_not_scored_as_pixels(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match="fractions of the image"):
        read_results(tmp_path / name)


def test_json_lines_keep_outlines_lines_texts_and_the_page(tmp_path):
    plain = result("a", [BOX], [0.5])
    written = replace(plain, outlines=plain.outlines + 3, lines=np.array([4]), texts=["x"], page=2)
    write_results(tmp_path / "a.jsonl", [written])
    (found,) = read_results(tmp_path / "a.jsonl")
    assert (found.polygons.tolist(), found.outlines.tolist()) == ([BOX], written.outlines.tolist())
    assert (found.lines.tolist(), found.texts, found.page) == ([4], ["x"], 2)
