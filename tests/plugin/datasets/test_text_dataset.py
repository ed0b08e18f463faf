import itertools
import json
import random

import numpy as np
import pytest
from mmengine.registry import init_default_scope
from PIL import Image, ImageDraw

from mmtocnn.datasets import RandomLighting, ResumableSampler, TextDataset
from mmtocnn.errors import InputError
from mmtocnn.formats.classes import OBJECT_CLASSES

SCALED = [dict(type="LoadScaled", scale=(1000, 600)), dict(type="PackDetInputs")]
VIEW = [dict(type="LoadRandomView", size=(96, 64), long_side=(80, 300)), dict(type="PackDetInputs")]


@pytest.fixture
def photos(tmp_path):
    """In MSRA-TD500's layout: a white bar that is labelled, a difficult line, and 19 blanks."""
    init_default_scope("mmdet")
    for number in range(20):
        Image.new("RGB", (16, 12)).save(tmp_path / f"IMG_{number}.JPG")
        (tmp_path / f"IMG_{number}.gt").write_text("")
    image = Image.new("RGB", (1600, 1200))
    ImageDraw.Draw(image).rectangle((400, 600, 999, 799), "white")
    exif = Image.Exif()
    exif[0x0112] = 6  # The labels of this format are for the pixels as stored.
    image.save(tmp_path / "IMG_0.JPG", exif=exif)
    (tmp_path / "IMG_0.gt").write_text("0 0 400 600 600 200 0\n1 1 1500 0 200 50 0\n")
    return str(tmp_path)


def names(dataset):
    return [dataset.get_data_info(index)["record"].name for index in range(len(dataset))]


def white_box(item):
    rows, columns = np.nonzero(item["inputs"][0].numpy() > 190)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]


def test_labels_are_scaled_with_the_image_and_clipped_to_it(photos):
    item = TextDataset(photos, pipeline=SCALED)[0]
    sample = item["data_samples"]
    assert item["inputs"].shape == (3, 600, 800)
    assert sample.gt_instances.bboxes.tensor.tolist() == [[200, 300, 500, 400]] == [white_box(item)]
    assert sample.ignored_instances.bboxes.tensor.tolist() == [[750, 0, 800, 25]]
    assert (sample.ori_shape, sample.scale_factor) == ((1200, 1600), (0.5, 0.5))


@pytest.mark.parametrize(
    ("more", "factor"), [([], 0.5), ([dict(type="Resize", scale=(400, 300))], 0.25)]
)
def test_detections_are_scaled_back_by_all_the_resizing(photos, more, factor):
    pipeline = [SCALED[0], *more, dict(type="PackWithRecord")]
    assert TextDataset(photos, pipeline=pipeline)[0]["data_samples"].scale_factor == (
        factor,
        factor,
    )


def test_a_random_views_box_is_tight_around_what_is_visible(photos):
    dataset, checked = TextDataset(photos, pipeline=VIEW), 0
    np.random.seed(0)
    for item in (dataset[0] for _ in range(30)):
        for box in item["data_samples"].gt_instances.bboxes.tensor:
            np.testing.assert_allclose(box, white_box(item), atol=4)
            checked += 1
    assert checked > 20


def test_images_without_text_are_kept(photos):
    dataset = TextDataset(photos, pipeline=SCALED)
    assert len(dataset) == 20
    assert len(dataset[1]["data_samples"].gt_instances) == 0


def test_the_validation_part_is_a_fixed_tenth_that_training_never_sees(photos):
    train, val = (names(TextDataset(photos, part)) for part in ("train", "val"))
    assert len(val) == 2
    assert sorted(train + val) == sorted(f"IMG_{number}" for number in range(20))
    mixed = names(TextDataset([photos, dict(labels=photos, format="td500")], "val"))
    assert mixed == [f"set{number}/{name}" for number in (1, 2) for name in val]


def test_stage_1_gets_text_as_class_0_and_later_stages_get_only_text(new_project):
    init_default_scope("mmdet")
    both = TextDataset("train/labels.json", object_classes="ntu-utoi", pipeline=SCALED)
    record, labels = both.get_data_info(0)["record"], both[0]["data_samples"].gt_instances.labels
    expected = ["text"] * len(record.polygons) + record.objects.classes
    assert [("text", *OBJECT_CLASSES)[label] for label in labels] == expected
    text = TextDataset("train/labels.json", pipeline=SCALED)[0]["data_samples"].gt_instances
    assert text.labels.tolist() == [0] * len(record.polygons)


def test_stage_1_without_objects_says_how_to_get_them(photos):
    with pytest.raises(InputError, match="mmtocnn data label-objects"):
        TextDataset(photos, object_classes="ntu-utoi")
    with pytest.raises(InputError, match=f"mmtocnn data label-objects {photos} none.json"):
        TextDataset([dict(labels=photos, objects="none.json")], object_classes="ntu-utoi")


def test_an_object_of_an_unknown_class_is_named(new_project):
    path = new_project / "train/labels.json"
    path.write_text(json.dumps(json.loads(path.read_text())).replace('"Building"', '"Castle"'))
    with pytest.raises(InputError, match="Castle"):
        TextDataset(str(path), object_classes="ntu-utoi")


def test_a_zero_area_box_is_named_before_training(photos, tmp_path):
    (tmp_path / "IMG_3.gt").write_text("0 0 2 2 8 0 0\n")
    with pytest.raises(InputError, match=r"IMG_3.gt, line 1: a box of zero area"):
        TextDataset(photos)


def test_each_epoch_is_a_new_shuffle_and_a_stream_can_begin_anywhere():
    whole = list(itertools.islice(ResumableSampler(range(7), seed=3), 30))
    assert sorted(whole[:7]) == sorted(whole[7:14]) == list(range(7))
    assert whole[:7] != whole[7:14]
    assert list(itertools.islice(ResumableSampler(range(7), seed=3, start=10), 20)) == whole[10:]


def test_augmentation_follows_the_position_in_the_stream(photos):
    dataset = TextDataset(photos, indices=1, pipeline=VIEW)
    first, second = (
        dataset[i]["inputs"] for i in itertools.islice(ResumableSampler(dataset, 0), 2)
    )
    assert not first.equal(second)
    assert dataset[next(iter(ResumableSampler(dataset, 0, start=1)))]["inputs"].equal(second)


def test_lighting_moves_no_edge_and_keeps_it_visible():
    np.random.seed(0)
    image = np.zeros((16, 32, 3), np.uint8)
    image[:, 16:] = 255
    rows = [RandomLighting(blur=0.5)(dict(img=image))["img"][8].mean(axis=1) for _ in range(50)]
    assert all(abs(np.diff(row)).argmax() == 15 and np.ptp(row) > 80 for row in rows)
    assert 0 < sum(row[0] > row[-1] for row in rows) < 15


def test_a_list_of_object_classes_may_name_the_shipped_lists(untrained):
    labels = str(untrained / "train/labels.json")
    classes = TextDataset(labels, object_classes=["ntu-utoi", "coco", "kiosk"]).classes
    assert len(classes) == 1 + 42 + 80 + 1
    assert (classes[1], classes[43], classes[-1]) == ("Animals", "person", "kiosk")


def test_a_sets_keys_may_stand_beside_its_labels(photos, tmp_path):
    (tmp_path / "gt").mkdir()
    for path in tmp_path.glob("*.gt"):
        path.rename(tmp_path / "gt" / path.name)
    dataset = TextDataset(str(tmp_path / "gt"), images=photos, include="IMG_?", background=0.5)
    assert sorted(names(dataset)) == [f"IMG_{number}" for number in range(10)]
    assert dataset.get_data_info(0)["background"] == 0.5


def test_drawing_an_image_leaves_the_callers_random_numbers(photos):
    dataset = TextDataset(photos, indices=1, pipeline=VIEW)
    np.random.seed(7)
    random.seed(7)
    dataset[next(iter(ResumableSampler(dataset, 0)))]
    assert np.random.rand() == np.random.RandomState(7).rand()
    assert random.random() == random.Random(7).random()


def transcribed(folder, texts):
    """One picture in ICDAR 2015's layout, with a box for each text."""
    Image.new("RGB", (32, 16)).save(folder / "a.png")
    rows = (f"0,0,9,0,9,9,0,9,{text}\n" for text in texts)
    (folder / "gt_a.txt").write_text("".join(rows), encoding="utf-8")
    return str(folder)


@pytest.mark.parametrize(
    ("texts", "level"),
    [
        ("TOTAL|12.50|Thank|you|CASH|###", "word"),
        ("TOTAL DUE|12.50|Thank you|CASH|7|###", "line"),
        ("plate|plate|plate|plate|plate|plate", None),
        ("欢迎光临|出口|停车场|北京路|请勿吸烟", None),
        ("a b|c|d|e|f|g|h|i|j|k", None),
    ],
)
def test_the_level_is_inferred_from_transcriptions_or_asked_for(tmp_path, texts, level):
    labels = transcribed(tmp_path, texts.split("|"))
    if level:
        assert TextDataset(labels, level="auto").metainfo["level"] == level
    else:
        with pytest.raises(InputError, match='Add level="word" or level="line"'):
            TextDataset(labels, level="auto")


def test_mixed_levels_leave_the_set_without_one(photos):
    sets = [dict(labels=photos), dict(labels=photos, level="line")]
    assert TextDataset(sets, level="word").metainfo["level"] is None
    assert TextDataset(sets, level="line").metainfo["level"] == "line"


@pytest.mark.parametrize("level", [None, "auto"])
def test_a_training_set_without_counted_text_is_refused(tmp_path, level):
    labels = transcribed(tmp_path, ["###"])
    with pytest.raises(InputError, match="no text label that counts"):
        TextDataset(labels, level=level)
    assert len(TextDataset(labels, level=level, test_mode=True)) == 1


def test_a_replaced_picture_changes_its_digest_alone(photos, tmp_path):
    before = TextDataset(photos).picture_digests
    Image.new("RGB", (16, 12), "red").save(tmp_path / "IMG_3.JPG")
    after = TextDataset(photos).picture_digests
    assert sum(old != new for old, new in zip(before, after, strict=True)) == 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP"])
def test_a_truncated_image_is_named_before_training(photos, tmp_path, kind):
    path = tmp_path / "IMG_3.JPG"
    Image.effect_noise((64, 64), 50).save(path, kind)
    whole = path.read_bytes()
    path.write_bytes(whole + b"a phone's trailer")
    assert len(TextDataset(photos)) == 20
    path.write_bytes(whole[:-500])
    with pytest.raises(InputError, match=r"IMG_3\.JPG"):
        TextDataset(photos)
