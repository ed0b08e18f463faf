"""Labels as the labelling tools write them, and which of their classes are text."""

import base64
import math

import numpy as np
import pytest
import shapely

from mmtocnn.errors import InputError
from mmtocnn.formats import check_records, read_labels

BOX = [[10, 20], [50, 20], [50, 40], [10, 40]]
YOLO_BOX = "0.3 0.375 0.4 0.25"


def coco(categories, *annotations):
    return {
        "images": [{"id": 1, "file_name": "a.jpg"}],
        "categories": [
            {"id": number, "name": name, "supercategory": parent}
            for number, (name, parent) in enumerate(categories.items())
        ],
        "annotations": [
            {"image_id": 1, "category_id": 0, "bbox": [10, 20, 40, 20], **a} for a in annotations
        ],
    }


def labelme(*shapes, **keys):
    shapes = [{"label": "text", "points": BOX, **shape} for shape in shapes]
    return {"imagePath": "a.png", "shapes": shapes, **keys}


@pytest.mark.parametrize(
    "names", [["printed", "handwritten"], ["text", "handwritten"], ["plate", "price"]]
)
def test_unclear_classes_are_asked_for_and_the_answer_is_followed(lay_out, names):
    files = {"a.txt": f"0 {YOLO_BOX}\n1 {YOLO_BOX}", "data.yaml": f"names: {names}"}
    root = lay_out({**files, "a.jpg": (100, 80)})
    with pytest.raises(InputError, match=f"not clear which .*{names[1]}.*--text-classes"):
        read_labels(root)
    for named, words in [(names, 2), ("*", 2), (names[1], 1), ([], 0)]:
        (record,) = read_labels(root, text_classes=named)
        assert len(record.polygons) == words
        assert len(record.objects.classes if record.objects else []) == 2 - words
    with pytest.raises(InputError, match="has no class 'prnted'"):
        read_labels(root, text_classes="prnted")


@pytest.mark.parametrize(
    ("children", "words"), [(["price"], 1), (["printed", "handwritten"], 2), (["word", "sign"], 1)]
)
def test_roboflows_unannotated_parent_makes_its_children_text(lay_out, children, words):
    categories = {"text": "none", **dict.fromkeys(children, "text")}
    annotations = [{"category_id": number + 1} for number in range(len(children))]
    (record,) = read_labels(lay_out({"a.json": coco(categories, *annotations)}))
    assert len(record.polygons) == words


@pytest.mark.parametrize("names", [["English", "spoken", "here"], ["English", "English", *"abcd"]])
def test_a_sign_that_reads_english_is_no_class(lay_out, names):
    (record,) = read_labels(lay_out({"a.json": labelme(*({"label": name} for name in names))}))
    assert (record.texts, record.objects) == (names, None)


@pytest.mark.parametrize("names", [["Text", "us", "for", "more"], ["car", "plate"] * 10])
def test_labelme_asks_where_labels_could_be_classes_or_transcriptions(lay_out, names):
    root = lay_out({"a.json": labelme(*({"label": name} for name in names))})
    with pytest.raises(InputError, match="--text-classes"):
        read_labels(root)
    assert read_labels(root, text_classes="*")[0].texts == names
    assert len(read_labels(root, text_classes=names[1])[0].polygons) == names.count(names[1])


def test_cvat_rotation_ignore_and_null_text(lay_out):
    turned = {"segmentation": [], "attributes": {"rotation": 90.0, "text": None}}
    ignored = {"text": None, "attributes": {"rotation": 0.0, "ignore": True, "text": "x"}}
    (record,) = read_labels(lay_out({"a.json": coco({"text": ""}, turned, ignored)}))
    assert record.polygons.round(9).tolist() == [[[40, 10], [40, 50], [20, 50], [20, 10]], BOX]
    assert (record.texts, record.dont_care.tolist()) == (["", "x"], [False, True])


def test_a_cvat_mask_is_counted_text_within_its_smallest_rectangle(lay_out):
    y, x = np.mgrid[:80, :100]
    mask = (abs(x - y) <= 5) & (abs(x + y - 80) <= 40)  # a band at 45 degrees
    runs = np.diff([0, *np.flatnonzero(np.diff(mask.T.ravel())) + 1, mask.size]).tolist()
    entry = {"segmentation": {"counts": runs, "size": [80, 100]}, "iscrowd": 1}
    document = coco({"text": ""}, {**entry, "attributes": {"occluded": False}})
    (record,) = read_labels(lay_out({"a.json": document}))
    outline = shapely.Polygon(record.polygons[0])
    assert shapely.contains_xy(outline, x[mask] + 0.5, y[mask] + 0.5).all()
    assert outline.area < 1.2 * mask.sum()
    assert record.dont_care.tolist() == [False]


def test_labelme_ignore_groups_and_circles(lay_out):
    halves = [[[10, 20], [25, 40]], [[35, 20], [50, 40]]]
    parts = [{"shape_type": "rectangle", "points": half, "group_id": 0} for half in halves]
    circle = {"shape_type": "circle", "points": [[30, 30], [33, 34]]}
    document = labelme(*parts, circle, {"label": "__ignore__"})
    (record,) = read_labels(lay_out({"a.json": document}))
    assert record.boxes.tolist() == [[10, 20, 50, 40], [25, 25, 35, 35], [10, 20, 50, 40]]
    assert shapely.Polygon(record.polygons[1]).area == pytest.approx(25 * math.pi, rel=0.02)
    assert (record.dont_care.tolist(), record.objects) == ([False, False, True], None)


def test_labelme_with_only_an_embedded_image_and_a_stray_file(lay_out, monkeypatch, caplog):
    root = lay_out({"elsewhere/a.png": (100, 80)})
    monkeypatch.setenv("XDG_CACHE_HOME", str(root / "cache"))
    image = (root / "elsewhere/a.png").read_bytes()
    document = labelme({}, imageData=base64.b64encode(image).decode())
    lay_out({"set/a.json": document, "set/settings.json": {"zoom": 2}})
    (record,) = read_labels(root / "set")
    check_records([record])
    assert (record.name, record.path.read_bytes()) == ("a", image)
    assert "settings.json: passed over" in caplog.text


@pytest.mark.parametrize("train", ["train/images", "../train/images", "[train/images]", "list.txt"])
def test_data_yaml_names_a_yolo_set(lay_out, train):
    files = {"data.yaml": f"path: /gone\ntrain: {train}\nval: val/images\nnames: [car, text]"}
    files |= {"train/labels/a.txt": f"1 {YOLO_BOX}", "val/images/c.jpg": (8, 8)}
    files |= {"train/images/a.jpg": (100, 80), "train/images/b.jpg": (8, 8)}
    root = lay_out(files | {"list.txt": "./train/images/a.jpg\n./train/images/b.jpg"})
    labelled, background = read_labels(root / "data.yaml", split="train")
    assert (labelled.polygons.round(9).tolist(), background.name) == ([BOX], "b")
    with pytest.raises(InputError, match="--split: train or val"):
        read_labels(root / "data.yaml")


def test_data_yaml_wins_over_other_yaml_files_and_two_others_are_refused(lay_out):
    files = {"a.txt": f"0 {YOLO_BOX}", "a.jpg": (100, 80), "coco.yaml": "names: [person, text]"}
    root = lay_out({**files, "data.yaml": "names: [text, person]"})
    assert len(read_labels(root)[0].polygons) == 1
    (root / "data.yaml").rename(root / "mine.yaml")
    with pytest.raises(InputError, match=r"coco\.yaml and mine\.yaml list other classes"):
        read_labels(root)


CORNERS = "0.1 0.25 0.5 0.25 0.5 0.5 0.1 0.5"
VISIBLE = "0.1 0.25 2 0.5 0.5 2"


@pytest.mark.parametrize(
    ("line", "shape"),
    [
        (f"{YOLO_BOX} 0.9", ""),
        (f"{CORNERS} 0.9", ""),
        (f"{YOLO_BOX} {CORNERS}", "kpt_shape: [4, 2]"),
        (f"{YOLO_BOX} {VISIBLE} 0.9", "kpt_shape: [2, 3]"),
        (YOLO_BOX.replace(".", ","), ""),
    ],
)
def test_a_confidence_or_keypoints_are_not_corners(lay_out, line, shape):
    files = {"a.txt": f"0 {line}", "a.jpg": (100, 80), "data.yaml": f"names: [text]\n{shape}"}
    assert read_labels(lay_out(files))[0].polygons.round(9).tolist() == [BOX]


@pytest.mark.parametrize(
    ("more", "cause"), [(CORNERS, "kpt_shape"), (VISIBLE, "kpt_shape"), ("0.9 1", "more columns")]
)
def test_further_columns_that_nothing_explains_are_refused(lay_out, more, cause):
    with pytest.raises(InputError, match=cause):
        read_labels(lay_out({"a.txt": f"0 {YOLO_BOX} {more}", "a.jpg": (100, 80)}))


def test_mmocr_states_the_displayed_size_of_a_photograph_that_it_loads_as_stored(lay_out):
    entry = {"img_path": "a.jpg", "width": 80, "height": 100, "instances": []}
    records = read_labels(lay_out({"a.json": {"data_list": [entry]}, "a.jpg": (100, 80, 6)}))
    check_records(records)
    assert (records[0].size, records[0].orientation) == ((100, 80), "stored")
