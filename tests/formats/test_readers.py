"""What is particular to each format."""

import itertools
import json
import math

import numpy as np
import pytest
import shapely

from mmtocnn.errors import InputError
from mmtocnn.formats import read_labels

BOX = [[10, 20], [50, 20], [50, 40], [10, 40]]


def coco(categories, *annotations, file_name="a.jpg", **image):
    return {
        "images": [{"id": 1, "file_name": file_name, **image}],
        "categories": [{"id": number, "name": name} for number, name in enumerate(categories)],
        "annotations": [{"image_id": 1, "bbox": [10, 20, 40, 20], **a} for a in annotations],
    }


def test_td500_turns_clockwise_about_the_centre_and_difficult_is_dont_care(lay_out):
    (record,) = read_labels(lay_out({"a.gt": f"0 1 10 20 40 20 {math.pi / 2}"}))
    assert record.polygons.round(9).tolist() == [[[40, 10], [40, 50], [20, 50], [20, 10]]]
    assert record.dont_care.tolist() == [True]


@pytest.mark.parametrize(
    ("line", "text", "dont_care"),
    [
        ("10,20,50,20,50,40,10,40,###", "", True),
        ("10,20,50,20,50,40,10,40,###,", "", True),
        ("10,20,50,20,50,40,10,40,Latin,###", "", True),
        ('10, 20, 50, 20, 50, 40, 10, 40, "###"', "", True),
        ("10.0,20.,5e1,20,50,40,10,40,1,000", "1,000", False),
        ('10,20,50,20,50,40,10,40,12" wide', '12" wide', False),
        ("10,20,50,20,50,40,10,40,,", ",", False),
        ("10,20,50,20,50,40,10,40", "", False),
    ],
)
def test_icdar2015_lines_as_people_write_them(lay_out, line, text, dont_care):
    (record,) = read_labels(lay_out({"gt_a.txt": line}))
    assert record.polygons.tolist() == [BOX]
    assert (record.texts, record.dont_care.tolist()) == ([text], [dont_care])


def test_all_24_orders_of_four_corners_give_the_same_shape(lay_out):
    quad = [(10, 20), (50, 15), (55, 40), (12, 44)]
    lines = [",".join(map(str, np.ravel(order))) for order in itertools.permutations(quad)]
    (record,) = read_labels(lay_out({"gt_a.txt": "\n".join(lines)}))
    assert shapely.equals(shapely.polygons(record.polygons), shapely.Polygon(quad)).sum() == 24


@pytest.mark.parametrize("word", [' "1 2"', '" ""1 2"""'])
def test_icdar2013_test_files_use_commas(lay_out, word):
    (record,) = read_labels(lay_out({"gt_a.txt": f"10, 20, 50, 40,{word}"}))
    assert (record.polygons.tolist(), record.texts) == ([BOX], ["1 2"])


def test_coco_text_splits_legibility_and_polygons(lay_out):
    word = {"image_id": 1, "bbox": [10, 20, 40, 20], "class": "handwritten"}
    document = {
        "imgs": {n: {"file_name": f"{n}.jpg", "set": s} for n, s in [(1, "val"), (2, "train")]},
        "anns": {
            1: {**word, "legibility": "legible", "mask": [10, 20, 50, 25, 50, 40, 10, 35]},
            2: {**word, "legibility": "illegible", "polygon": [0, 0, 9, 0, 9, 9, 0, 9]},
            3: {**word, "image_id": 2},
        },
    }
    root = lay_out({"COCO_Text.json": document})
    (record,) = read_labels(root, split="val")
    assert record.polygons.tolist() == [[[10, 20], [50, 25], [50, 40], [10, 35]], BOX]
    assert record.dont_care.tolist() == [False, True]
    assert record.attributes["legibility"] == ["legible", "illegible"]
    assert record.attributes["class"] == ["handwritten"] * 2
    with pytest.raises(InputError, match=r"no split 'test'\. Choose train or val"):
        read_labels(root, split="test")


@pytest.mark.parametrize(
    ("categories", "words", "objects"),
    [
        (["licence plate"], 1, None),
        (["Words", "sign"], 1, ["sign"]),
        (["English", "Digit", "ChineseText", "CarPlate"], 3, ["CarPlate"]),
        (["person", "car"], 0, ["person", "car"]),
    ],
)
def test_coco_text_is_a_category_named_so_or_the_only_one(lay_out, categories, words, objects):
    annotations = [{"category_id": number} for number in range(len(categories))]
    (record,) = read_labels(lay_out({"a.json": coco(categories, *annotations)}))
    assert len(record.polygons) == words
    assert (record.objects and record.objects.classes) == objects


def test_coco_ignores_a_category_that_is_only_a_parent(lay_out):
    document = coco(["my-project", "price"], {"category_id": 1.0})
    document["categories"][1]["supercategory"] = "my-project"
    assert read_labels(lay_out({"a.json": document}))[0].polygons.tolist() == [BOX]


def test_coco_pads_polygons_and_takes_the_box_of_a_mask(lay_out):
    pentagon = {"category_id": 0, "segmentation": [[0, 0, 4, 0, 6, 2, 4, 4, 0, 4]]}
    mask = {"category_id": 0, "segmentation": {"counts": [1]}, "iscrowd": 1}
    (record,) = read_labels(lay_out({"a.json": coco(["text"], pentagon, mask)}))
    assert record.polygons.tolist() == [[[0, 0], [4, 0], [6, 2], [4, 4], [0, 4]], [*BOX, BOX[-1]]]
    assert record.dont_care.tolist() == [False, True]


def test_objects_join_by_name_across_cocos_releases(lay_out, caplog):
    flat = {"category_id": 0, "bbox": [1, 1, 5, 0]}
    objects = coco(["car"], {"category_id": 0, "iscrowd": 1}, flat, file_name="0009.jpg")
    root = lay_out({"gt/COCO_train2014_0009.gt": "", "gt/other.gt": "", "o.json": objects})
    joined, other = read_labels(root / "gt", objects=root / "o.json")
    assert joined.objects.boxes.tolist() == [[10, 20, 50, 40]]
    assert (joined.objects.classes, joined.objects.crowd.tolist()) == (["car"], [True])
    assert other.objects is None
    assert "left out 1 object" in caplog.text
    with pytest.raises(InputError, match="objects for none of the set's images"):
        read_labels(root / "gt/other.gt", objects=root / "o.json")


def test_joined_objects_are_turned_to_the_pixels_of_the_text(lay_out):
    objects = coco(["car"], {"category_id": 0})
    root = lay_out({"gt/a.gt": "", "gt/a.jpg": (100, 80, 6), "o.json": objects})
    (record,) = read_labels(root / "gt", objects=root / "o.json")
    assert record.objects.boxes.tolist() == [[20, 30, 40, 70]]


def test_mmocr_ignore_is_dont_care_and_a_bbox_is_two_corners(lay_out):
    instances = [{"bbox": [10, 20, 50, 40], "ignore": value} for value in (True, "false")]
    document = {"data_list": [{"img_path": "a.jpg", "instances": instances}]}
    (record,) = read_labels(lay_out({"a.json": document}))
    assert (record.polygons.tolist(), record.dont_care.tolist()) == ([BOX] * 2, [True, False])


def test_paddleocr_marks_dont_care_by_transcription_alone(lay_out):
    words = [{"transcription": t, "points": BOX, "difficult": True} for t in ("###", "*", "a")]
    root = lay_out({"Label.txt": "a.jpg\t" + json.dumps(words), "fileState.txt": "a.jpg\t1"})
    assert read_labels(root)[0].dont_care.tolist() == [True, True, False]


def test_labelme_labels_are_classes_where_text_is_a_common_one(lay_out):
    rectangle = {"shape_type": "rectangle", "points": [[50, 40], [10, 20]]}
    shapes = [
        {**rectangle, "label": "text", "description": "EXIT"},
        {**rectangle, "label": "text", "flags": {"difficult": True}},
        {**rectangle, "label": "sign"},
    ]
    root = lay_out({"b.json": {"imagePath": "renamed.jpg", "shapes": shapes}, "b.jpg": (8, 8)})
    (record,) = read_labels(root)
    assert (record.polygons.tolist(), record.texts) == ([BOX] * 2, ["EXIT", ""])
    assert record.dont_care.tolist() == [False, True]
    assert (record.objects.classes, record.path) == (["sign"], root / "b.jpg")


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (["English", *"abcdefghijk"], ["English", *"abcdefghijk"]),
        (["text", *["car"] * 30], [""]),
        (["plate"] * 30, ["plate"] * 30),
    ],
)
def test_labelme_tells_transcriptions_from_classes(lay_out, labels, texts):
    shapes = [{"label": label, "points": BOX} for label in labels]
    (record,) = read_labels(lay_out({"a.json": {"imagePath": "a.jpg", "shapes": shapes}}))
    assert record.texts == texts


@pytest.mark.parametrize(
    "names", [{"data.yaml": "names:\n  0: no\n  1: text"}, {"train/labels/classes.txt": "no\ntext"}]
)
def test_yolo_oriented_boxes_classes_and_backgrounds(lay_out, names):
    root = lay_out(
        {
            **names,
            "train/labels/a.txt": "1 0.1 0.25 0.5 0.25 0.5 0.5 0.1 0.5\n0 0.5 0.5 1 1",
            "train/images/a.jpg": (80, 100, 6),
            "train/images/b.jpg": (8, 8),
        }
    )
    labelled, background = read_labels(root / "train/labels")
    assert labelled.polygons.tolist() == [BOX]
    assert (labelled.objects.classes, labelled.objects.boxes.tolist()) == (
        ["no"],
        [[0, 0, 100, 80]],
    )
    assert (background.name, background.polygons.shape) == ("b", (0, 4, 2))
    assert len(read_labels(root / "train/labels/a.txt")) == 1
