from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from mmtocnn.formats.classes import OBJECT_CLASSES
from mmtocnn.scenes import make_scene
from mmtocnn.scenes.street import carriers
from mmtocnn.scenes.street.sprite import Sprite

CARRIERS = {"SignBoard", "Banner", "Poster", "StopBoard", "StreetName", "CarPlate"}
DISTRACTORS = {"Windows", "Other", "CarSide", "TreePlant"}


@pytest.fixture(scope="module")
def scenes():
    return [make_scene(0, index) for index in range(150)]


def boxes_of(record, classes):
    return record.objects.boxes[[name in classes for name in record.objects.classes]]


def overlap(a, b):
    return (np.minimum(a[2:], b[2:]) > np.maximum(a[:2], b[:2])).all()


def test_a_scene_depends_only_on_its_seed_and_index(scenes):
    picture, record = make_scene(0, 77)
    assert picture.tobytes() == scenes[77][0].tobytes()
    assert record.texts == scenes[77][1].texts


def test_seeds_share_no_scene_and_no_name():
    made = [make_scene(seed, index) for seed in (1, 11, -1) for index in range(12)]
    assert len({picture.tobytes() for picture, _ in made}) == 36
    assert len({record.name for _, record in made}) == 36


def test_most_scenes_have_one_to_four_words_and_a_few_have_none(scenes):
    counts = Counter(len(record.texts) for _, record in scenes)
    assert set(counts) == {0, 1, 2, 3, 4}
    assert counts[0] < 0.12 * len(scenes)


def test_words_are_12_to_28_pixels_high_and_at_most_five_times_as_wide(scenes):
    boxes = np.concatenate([record.boxes for _, record in scenes])
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    assert (heights.min(), heights.max()) == (12, 28)
    assert (widths <= 5 * heights).all()


def test_every_word_lies_on_a_carrier_and_clear_of_distractors(scenes):
    for _, record in scenes:
        boards = boxes_of(record, CARRIERS)
        assert len(boards) == len(record.boxes)
        for box in record.boxes:
            assert ((boards[:, :2] < box[:2]) & (box[2:] < boards[:, 2:])).all(axis=1).sum() == 1
            assert not any(overlap(box, other) for other in boxes_of(record, DISTRACTORS))


def test_no_object_hides_another(scenes):
    for _, record in scenes:
        boxes = boxes_of(record, CARRIERS - {"CarPlate"} | DISTRACTORS | {"CarRear"})
        assert not any(overlap(a, b) for a, b in combinations(boxes, 2))


def test_the_classes_are_the_papers(scenes):
    seen = {name for _, record in scenes for name in record.objects.classes}
    assert CARRIERS | DISTRACTORS <= seen <= set(OBJECT_CLASSES)


@pytest.mark.parametrize("size", [192, 333])
def test_a_words_box_is_tight_around_well_contrasted_ink(size):
    for index in range(30):
        picture, record = make_scene(3, index, size)
        assert picture.size == record.size == (size, size)
        assert 0 <= record.objects.boxes.min() < record.objects.boxes.max() <= size
        grey = np.asarray(picture.convert("L"), dtype=int)
        for x1, y1, x2, y2 in record.boxes.astype(int):
            patch = grey[y1 - 1 : y2 + 1, x1 - 1 : x2 + 1]
            contrast = abs(patch - patch[0, 0])
            assert contrast.max() > 60
            rows, columns = np.nonzero(contrast > 20)
            assert {rows.min(), columns.min()} <= {1, 2}
            assert {y2 - y1 - rows.max(), x2 - x1 - columns.max()} <= {0, 1}


@pytest.mark.parametrize(
    "carrier", [carriers.sign_board, carriers.banner, carriers.poster, carriers.street_name]
)
def test_a_word_is_found_for_the_tallest_lettering(carrier):
    rng = Random(0)
    rng.randint = max
    assert all(len(carrier(rng, 1).words) == 1 for _ in range(20))


def test_word_distractors_are_the_signs_words_and_stay_unlabelled(monkeypatch):
    drawn, mark = [], Sprite.mark
    monkeypatch.setattr(Sprite, "mark", lambda s, t, *a: drawn.append(t.text) or mark(s, t, *a))
    records = [make_scene(0, index, word_distractors=True)[1] for index in range(20)]
    assert not [text for text in drawn if set(text) <= set("OoD0I")]
    for record in records:
        for name, (x1, y1, x2, y2) in zip(
            record.objects.classes, record.objects.boxes, strict=True
        ):
            inside = (record.boxes[:, :2] >= (x1, y1)) & (record.boxes[:, 2:] <= (x2, y2))
            assert name not in ("Windows", "TreePlant", "CarSide") or not inside.all(axis=1).any()
