"""Cases worked out on paper. Boxes are 10 high, so that areas go by their widths."""

import json
import tracemalloc

import numpy as np
import pytest
import shapely

from mmtocnn.errors import InputError
from mmtocnn.evaluation import PROTOCOLS, evaluate, format_scores

ONE_TO_ONE = ["icdar2015", "upright", "td500"]


def span(left, right):
    return (left, 0, right, 10)


def counts(label, result, protocol, threshold=None):
    score = evaluate([label], [result], protocol, threshold)
    return score.matches, score.detections, score.labels


def ratios(label, result, protocol):
    score = evaluate([label], [result], protocol)
    return pytest.approx((score.precision, score.recall))


@pytest.mark.parametrize("protocol", PROTOCOLS)
class TestEveryProtocol:
    def test_labels_score_one_against_themselves(self, record, protocol):
        turned = [(100 * index, 50, 100 * index + 60, 70, 15 * index) for index in range(12)]
        labels = [record(span(0, 50), *turned, dont_care=[3]), record(), record(span(0, 9))]
        score = evaluate(labels, labels, protocol)
        assert (score.precision, score.recall, score.hmean) == (1, 1, 1)

    def test_counts_are_summed_over_images_and_empty_ones_count(self, record, protocol):
        labels = [record(span(0, 50)), record(), record(span(0, 50), span(60, 90)), record()]
        results = [record(span(0, 50)), record(span(0, 50)), record(), record()]
        score = evaluate(labels, results, protocol)
        assert (score.precision, score.recall, score.hmean) == pytest.approx((1 / 2, 1 / 3, 0.4))

    def test_nothing_at_all_scores_zero(self, record, protocol):
        assert evaluate([record()], [record()], protocol, 0.5).hmean == 0
        assert evaluate([], [], protocol).hmean == 0

    def test_a_score_equal_to_the_threshold_is_kept(self, record, protocol):
        result = record(span(0, 50), span(60, 90), scores=[0.5, 0.49])
        assert counts(record(span(0, 50), span(60, 90)), result, protocol, 0.5) == (1, 1, 2)

    def test_a_detection_without_area_is_a_false_alarm(self, record, protocol):
        result = record(span(0, 50))
        result.polygons[:] = [5, 5]
        assert counts(record(span(0, 50)), result, protocol) == (0, 1, 1)

    def test_a_bow_tie_is_repaired_and_reported(self, record, protocol):
        result = record(span(0, 50))
        result.polygons = result.polygons[:, [0, 1, 3, 2]]
        score = evaluate([record(span(0, 50))], [result], protocol)
        assert score.hmean == 1
        assert "repaired: 1" in format_scores({protocol: score})

    def test_a_polygon_of_many_corners_matches_its_quadrilateral(self, record, protocol):
        result = record(span(0, 50))
        result.polygons = np.array([[[0, 0], [25, 1], [50, 0], [50, 10], [25, 9], [0, 10]]], float)
        assert counts(record(span(0, 50)), result, protocol) == (1, 1, 1)


@pytest.mark.parametrize("protocol", ONE_TO_ONE)
@pytest.mark.parametrize(
    ("labels", "detections", "expected"),
    [
        pytest.param([(0, 100)], [(0, 50)], (0, 1, 1), id="exactly half is no match"),
        pytest.param([(0, 100)], [(0, 51)], (1, 1, 1), id="over half is a match"),
        pytest.param([(0, 100)], [(0, 100)] * 2, (1, 2, 1), id="a duplicate is a false alarm"),
        pytest.param([(0, 100)], [(0, 45), (55, 100)], (0, 2, 1), id="a split earns nothing"),
        pytest.param([(0, 45), (55, 100)], [(0, 100)], (0, 1, 2), id="a merge earns nothing"),
        pytest.param([(0, 100), (0, 90)], [(0, 95)], (1, 1, 2), id="one detection, one label"),
        # The first label takes the first detection (IoU 0.54), which was the second's only one.
        pytest.param([(0, 100), (40, 140)], [(30, 130), (0, 100)], (1, 2, 2), id="file order"),
    ],
)
def test_one_to_one_matching(record, protocol, labels, detections, expected):
    label, result = (record(*(span(*ends) for ends in side)) for side in (labels, detections))
    assert counts(label, result, protocol) == expected


@pytest.mark.parametrize("protocol", ONE_TO_ONE)
@pytest.mark.parametrize(
    ("detection", "counted"),
    [
        pytest.param((10, 20), 0, id="inside"),
        pytest.param((-49, 51), 0, id="over half inside"),
        pytest.param((-50, 50), 1, id="exactly half inside"),
        pytest.param((55, 155), 1, id="nine tenths inside, but in two regions"),
    ],
)
def test_dont_care_takes_what_lies_mostly_inside_one_region(record, protocol, detection, counted):
    label = record(span(0, 100), span(110, 200), dont_care=[0, 1])
    assert counts(label, record(span(*detection)), protocol) == (0, counted, 0)


def test_an_ignored_detection_cannot_find_a_word(record):
    label = record(span(0, 100), span(10, 50), dont_care=[0])
    assert counts(label, record(span(10, 50)), "icdar2015") == (0, 0, 1)


def test_an_upright_box_around_slanted_text_matches_only_as_upright(record):
    label = record((0, 0, 100, 10, 30))
    result = record(label.boxes[0])
    matched = [name for name in PROTOCOLS if counts(label, result, name)[0]]
    assert matched == ["upright", "coco-text"]


def test_rounding_noise_does_not_tip_an_iou_of_exactly_half(record):
    for degrees in range(1, 45):
        label, result = record((0, 0, 100, 10, degrees)), record((25, 0, 75, 10, degrees))
        assert counts(label, result, "icdar2015")[0] == 0


@pytest.mark.parametrize(
    ("label", "detection", "matches"),
    [
        pytest.param((0, 0, 200, 10), (0, 0, 200, 10, 22), 1, id="under pi/8"),
        pytest.param((0, 0, 200, 10), (0, 0, 200, 10, -23), 0, id="over pi/8"),
        pytest.param((0, 0, 200, 10, 44), (0, 0, 200, 10, 46), 1, id="either side of 45 degrees"),
        pytest.param((0, 0, 200, 10), (0, 0, 200, 10, 90), 0, id="crosswise"),
        pytest.param((0, 0, 50, 52), (0, 0, 52, 50), 1, id="nearly square"),
        pytest.param((0, 0, 10, 200), (0, 30, 10, 230), 1, id="shifted along a vertical line"),
    ],
)
def test_td500_compares_unrotated_boxes_and_angles(record, label, detection, matches):
    assert counts(record(label), record(detection), "td500")[0] == matches


@pytest.mark.parametrize(
    ("labels", "detections", "expected"),
    [
        pytest.param([(0, 100)], [(0, 80)], (1, 1), id="area recall 0.8"),
        pytest.param([(0, 100)], [(0, 79)], (0, 0), id="area recall 0.79"),
        pytest.param([(0, 40)], [(0, 100)], (1, 1), id="area precision 0.4"),
        pytest.param([(0, 39)], [(0, 100)], (0, 0), id="area precision 0.39"),
        pytest.param([(0, 100)], [(0, 45), (55, 100)], (0.8, 0.8), id="split"),
        pytest.param([(0, 100)], [(0, 35), (60, 100)], (0, 0), id="split that covers too little"),
        pytest.param([(0, 30), (70, 100)], [(0, 100)], (1, 1), id="merge"),
        pytest.param([(0, 15), (80, 100)], [(0, 100)], (0, 0), id="merge of too much background"),
        pytest.param([(0, 100)], [(0, 100), (95, 200)], (0.5, 1), id="a stray touches the label"),
        pytest.param([(0, 100), (95, 200)], [(0, 100)], (1, 0.5), id="it touches a neighbour"),
        pytest.param(
            [(0, 100), (100, 140)], [(0, 50), (50, 140)], (0.8, 0.4), id="a part is used once"
        ),
    ],
)
def test_deteval_credits_splits_and_merges(record, labels, detections, expected):
    label, result = (record(*(span(*ends) for ends in side)) for side in (labels, detections))
    assert ratios(label, result, "deteval") == expected


def test_deteval_ignores_what_lies_over_two_fifths_in_dont_care(record):
    result = record(span(59, 159), span(60, 160))
    assert counts(record(span(0, 100), dont_care=[0]), result, "deteval") == (0, 1, 0)


@pytest.mark.parametrize(
    ("labels", "detections", "expected"),
    [
        pytest.param([(0, 100)], [(0, 50)], (1, 1, 1), id="exactly half is a match"),
        pytest.param([(0, 100)], [(0, 45), (55, 100)], (0, 2, 1), id="a split earns nothing"),
        pytest.param([(0, 45), (55, 100)], [(0, 100)], (0, 1, 2), id="a merge earns nothing"),
        pytest.param([(0, 100), (40, 140)], [(30, 130), (0, 100)], (2, 2, 2), id="best, not first"),
    ],
)
def test_coco_text_gives_each_label_its_best_detection(record, labels, detections, expected):
    label, result = (record(*(span(*ends) for ends in side)) for side in (labels, detections))
    assert counts(label, result, "coco-text") == expected


def test_coco_text_counts_illegible_words_and_breaks_recall_down(record):
    attributes = {"legibility": ["legible", "illegible", "illegible"]}
    label = record(span(0, 9), span(10, 19), span(20, 29), dont_care=[1, 2], attributes=attributes)
    score = evaluate([record(), label], [record(), record(span(0, 9), span(20, 29))], "coco-text")
    assert (score.matches, score.labels) == (2, 3)
    printed = json.loads(json.dumps(score.as_dict()))
    assert printed["recall_by"] == {"legibility": {"illegible": 0.5, "legible": 1}}
    assert "illegible 0.500, legible 1.000" in format_scores({"coco-text": score})


def test_crowded_images_count_as_a_plain_loop_does(record):
    random = np.random.default_rng(0)

    def crowd(**fields):
        starts = random.uniform(0, 40, (12, 2))
        boxes = np.column_stack([starts, starts + np.array([40, 25]), random.uniform(-20, 20, 12)])
        return record(*boxes, **fields)

    for _ in range(20):
        label, result = crowd(dont_care=[4]), crowd()
        words = list(shapely.polygons(label.polygons))
        dont_care = words.pop(4)
        free = [d for d in shapely.polygons(result.polygons) if (d & dont_care).area <= d.area / 2]
        counted = len(free)
        for word in words:
            close = [d for d in free if (d & word).area > (d | word).area / 2]
            free = [d for d in free if d not in close[:1]]
        assert counts(label, result, "icdar2015") == (counted - len(free), counted, 11)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_dense_page_needs_less_memory_than_a_byte_per_pair(record, protocol):
    page = record(span(0, 50))
    shifts = np.stack(np.divmod(np.arange(5000), 100), axis=1) * [60, 12]
    page.polygons, page.dont_care = page.polygons + shifts[:, None], np.zeros(5000, bool)
    tracemalloc.start()
    matches = evaluate([page], [page], protocol).matches
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert matches == 5000
    assert peak < 5000 * 5000


def test_a_threshold_without_confidences_is_an_error(record):
    with pytest.raises(InputError, match="img_7: a detection has no confidence"):
        evaluate([record(name="img_7")], [record(span(0, 9))], "upright", 0.5)


def test_a_coordinate_that_is_no_number_is_an_error(record):
    result = record(span(0, 9))
    result.polygons[0, 0, 0] = np.nan
    with pytest.raises(InputError, match="img_7: a coordinate is not a finite number"):
        evaluate([record(name="img_7")], [result], "upright")


def test_an_unknown_protocol_lists_the_known(record):
    with pytest.raises(InputError, match="icdar2015, upright, td500, deteval, coco-text"):
        evaluate([record()], [record()], "voc")
