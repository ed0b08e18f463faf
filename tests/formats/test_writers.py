import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtocnn.errors import InputError
from mmtocnn.formats import Objects, Record, read_labels, write_coco, write_icdar2015

SEEDED = settings(derandomize=True, max_examples=40, deadline=None, database=None)
TEXTS = st.one_of(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\n"), max_size=8),
    st.text(' ",\\1', max_size=5),
    st.just("1,2,3,4,5,6,7,8"),
)


@st.composite
def outlines(draw, corners, numbers):
    """Convex and clockwise: points on a parabola."""
    x, y, scale = draw(numbers), draw(numbers), draw(st.integers(1, 9))
    return [[x + scale * step, y + scale * step**2] for step in range(corners)]


@st.composite
def sets(draw, everything):
    numbers = st.floats(-50, 2000) if everything else st.integers(-50, 2000)
    records = []
    for name in draw(st.lists(st.text("ab 图.", min_size=1), min_size=1, max_size=3, unique=True)):
        counts = draw(st.lists(st.integers(4, 7) if everything else st.just(4), max_size=3))
        most = max(counts, default=4)
        polygons = [draw(outlines(count, numbers)) for count in counts]
        polygons = [polygon + polygon[-1:] * (most - len(polygon)) for polygon in polygons]
        dont_care = [draw(st.booleans()) for _ in counts]
        texts = ["" if skipped and not everything else draw(TEXTS) for skipped in dont_care]
        polygons = np.array(polygons, float).reshape(-1, most, 2)
        record = Record(name, polygons, np.array(dont_care, bool), texts)
        if everything:
            record.name = draw(st.sampled_from(["", "folder/"])) + name
            record.size = draw(st.none() | st.just((640, 480)))
            record.orientation = draw(st.sampled_from(["stored", "displayed"]))
            if counts and draw(st.booleans()):
                record.attributes = {"legibility": [draw(TEXTS) for _ in counts]}
                record.scores = np.array([draw(st.floats(0, 1)) for _ in counts])
            if draw(st.booleans()):
                classes = draw(st.lists(st.sampled_from(["Bus", "招牌"]), max_size=2))
                boxes = np.array([[1.5, 2, 30, 40]] * len(classes)).reshape(-1, 4)
                crowd = np.array([draw(st.booleans()) for _ in classes], bool)
                record.objects = Objects(boxes, classes, crowd, draw(st.sampled_from([None, "m"])))
        records.append(record)
    return records


def text_of(record):
    return record.polygons.tolist(), record.dont_care.tolist(), record.texts


def all_of(record):
    found = record.objects
    objects = found and (
        found.boxes.tolist(),
        found.classes,
        found.crowd.tolist(),
        found.labelled_by,
    )
    scores = None if record.scores is None else record.scores.tolist()
    rest = record.name, record.size, record.orientation, record.attributes
    return text_of(record), objects, scores, rest


@SEEDED
@given(sets(everything=True))
def test_coco_keeps_everything(records):
    with tempfile.TemporaryDirectory() as folder:
        write_coco(records, Path(folder, "a.json"))
        assert list(map(all_of, read_labels(folder))) == list(map(all_of, records))


@SEEDED
@given(sets(everything=False), st.sampled_from(["gt", "gt.zip"]))
def test_icdar2015_keeps_quadrilaterals_and_transcriptions(records, name):
    with tempfile.TemporaryDirectory() as folder:
        write_icdar2015(records, Path(folder, name))
        found = read_labels(Path(folder, name), "icdar2015")
    assert {r.name: text_of(r) for r in found} == {r.name: text_of(r) for r in records}


def test_a_coco_file_finds_its_images_after_both_are_moved(lay_out):
    root = lay_out({"old/photos/a.gt": "0 0 1 2 3 4 0", "old/photos/a.JPG": (100, 80, 6)})
    (record,) = read_labels(root / "old/photos")
    record.objects = Objects(np.array([[0.0, 0, 5, 5]]), ["Bus"], np.array([False]), "owl")
    write_coco([record], root / "old/labels/set.json")
    shutil.move(root / "old", root / "new")
    (moved,) = read_labels(root / "new/labels/set.json")
    assert (moved.path.resolve(), moved.size) == (root / "new/photos/a.JPG", (100, 80))
    document = json.loads((root / "new/labels/set.json").read_text())
    assert "model-labelled, by owl" in document["info"]["description"]
    assert [(a["bbox"], a["area"]) for a in document["annotations"]] == [
        ([1, 2, 3, 4], 12),
        ([0, 0, 5, 5], 25),
    ]


def test_icdar2015_is_whole_clockwise_pixels_of_the_displayed_image(lay_out):
    root = lay_out({"in/a.gt": "0 1 10.2 20 40 20 0", "in/a.jpg": (100, 80, 6)})
    (turned,) = read_labels(root / "in")
    anticlockwise = np.array([[[0.0, 0], [0, 4], [9, 4], [9, 0], [9, 0]]])
    write_icdar2015([turned, Record("b", anticlockwise, np.array([False]), ["x\ny"])], root / "gt")
    assert (root / "gt/gt_a.txt").read_text() == "60,10,60,50,40,50,40,10,###\n"
    assert (root / "gt/gt_b.txt").read_text() == "0,0,9,0,9,4,0,4,x y\n"
    with pytest.raises(InputError, match=r"another set's labels, such as gt_b\.txt"):
        write_icdar2015([turned], root / "gt")


def test_icdar2015_takes_the_rectangle_around_a_longer_polygon(tmp_path):
    notched = np.array([[[0.0, 0], [5, 1], [10, 0], [10, 4], [0, 4]]])
    write_icdar2015([Record("a", notched, np.array([False]), [""])], tmp_path)
    assert sorted(read_labels(tmp_path)[0].polygons[0].tolist()) == [
        [0, 0],
        [0, 4],
        [10, 0],
        [10, 4],
    ]


def test_a_file_name_that_is_not_unicode_is_named(tmp_path):
    record = Record("caf\udce9", np.empty((0, 4, 2)), np.empty(0, bool), [])
    with pytest.raises(InputError, match="not valid Unicode"):
        write_icdar2015([record], tmp_path / "a.zip")
