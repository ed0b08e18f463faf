import numpy as np
import pytest

from mmtocnn.evaluation import evaluate
from mmtocnn.evaluation.bootstrap import counts_by_image, difference_interval
from mmtocnn.evaluation.comparison import Comparison
from mmtocnn.evaluation.score import ratios_of
from mmtocnn.evaluation.study_table import Runs, format_study, study_rows


def one_word_each(hits):
    """Tallies of images with one label and one detection, so that F is the share of hits."""
    hits = np.array(hits, dtype=float, ndmin=2)
    return np.stack([hits, np.ones_like(hits)] * 2, axis=-1)


def test_counts_add_up_to_the_score(record):
    word, other = (0, 0, 40, 10), (0, 50, 40, 60)
    labels = [record(word, other, dont_care=[1]), record(), record(word, other)]
    found = [record(word, other), record(word), record()]
    counts = counts_by_image(Comparison(labels, found, "icdar2015"), None)
    assert counts.tolist() == [[1, 1, 1, 1], [0, 1, 0, 0], [0, 0, 0, 2]]
    assert ratios_of(counts.sum(axis=0))[2] == pytest.approx(
        evaluate(labels, found, "icdar2015").hmean
    )


def test_the_interval_is_that_of_paired_shares():
    theirs = np.arange(400) < 200
    ours = np.arange(400) < 240
    error = 1.96 * np.sqrt(0.1 * 0.9 / 400)  # Unpaired, it would be 0.069.
    interval = difference_interval(one_word_each(ours), one_word_each(theirs))
    assert interval == pytest.approx((0.1 - error, 0.1 + error), abs=0.004)


def test_the_table_gives_mean_and_spread_and_compares_only_like_with_like():
    first = Runs("a", "set", one_word_each([[1, 1, 0, 0] * 5, [1, 1, 1, 1] * 5]))
    rows = study_rows([first, Runs("b", "set", first.counts), Runs("c", "other", first.counts)])
    assert format_study(rows).splitlines()[2:] == [
        "| a | 0.750 | 0.750 | 0.750 | 0.354 |  |  |",
        "| b | 0.750 | 0.750 | 0.750 | 0.354 | +0.000 | +0.000 to +0.000 |",
        "| c | 0.750 | 0.750 | 0.750 | 0.354 | other labels or protocol |  |",
    ]


def test_one_image_gives_a_difference_and_no_interval():
    rows = study_rows([Runs("a", "set", one_word_each([0])), Runs("b", "set", one_word_each([1]))])
    assert format_study(rows).endswith("| +1.000 | too few images |")
