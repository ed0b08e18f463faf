"""The public sets' published counts. Each test skips where its set is absent."""

import pytest

from mmtocnn.errors import InputError
from mmtocnn.formats import check_records, locate, read_labels
from mmtocnn.images import load_image


def real(path):
    try:
        found = locate(path)
    except InputError:
        pytest.skip(f"{path} is absent")
    return read_labels(found)


@pytest.mark.parametrize(
    ("path", "images", "counted", "dont_care"),
    [
        ("data/MSRA-TD500/test", 200, 651 - 69, 69),
        ("data/svt1/train.xml", 100, 257, 0),
        ("data/svt1/test.xml", 249, 647, 0),
        ("data/icdar2015/Challenge4_Test_Task4_GT", 500, 2077, 3153),
    ],
)
def test_counts_are_the_published_ones(path, images, counted, dont_care):
    records = real(path)
    assert len(records) == images
    assert sum((~record.dont_care).sum() for record in records) == counted
    assert sum(record.dont_care.sum() for record in records) == dont_care


@pytest.mark.parametrize(
    ("path", "images"),
    [
        ("data/MSRA-TD500/train", 300),
        ("data/svt1/train.xml", 100),
        ("data/icdar2015/ch4_training_localization_transcription_gt", 1000),
    ],
)
def test_training_sets_are_fit_to_train_on(path, images):
    records = real(path)
    check_records(records)
    assert sum(record.size is not None for record in records) == images


def test_the_label_of_a_photograph_with_exif_rotation_sits_on_its_text():
    (record,) = real("data/MSRA-TD500/test/IMG_2120.gt")
    x1, y1, x2, y2 = record.boxes[0].astype(int)
    green = load_image(record.path, record.orientation)[y1:y2, x1:x2, 1]
    # Light letters on a black plate: plenty of both.
    assert (green > 130).mean() > 0.15
    assert (green < 45).mean() > 0.4


def test_funsd_has_its_published_31485_words():
    parts = [real(f"data/FUNSD/{part}_data/annotations") for part in ("training", "testing")]
    assert [len(part) for part in parts] == [149, 50]
    assert sum(len(record.polygons) for part in parts for record in part) == 31485
