"""TextReader, with the shipped model."""

import pickle

import numpy as np
import pytest

from mmtocnn import InputError, TextReader
from mmtocnn.evaluation.reading import reading_f, tokens
from mmtocnn.inference import recogniser


@pytest.fixture(scope="module")
def reader():
    return TextReader()


def test_lines_are_read_in_order(reader, sign):
    assert [" ".join(text.split()) for text in reader(sign).texts] == ["NORTH GATE", "HARBOUR"]


def test_a_pickled_reader_reads_words_in_a_batch(sign):
    [found] = pickle.loads(pickle.dumps(TextReader("word"))).batch([sign])
    assert found.texts == ["NORTH", "GATE", "HARBOUR"]
    assert found.lines.tolist() == [0, 0, 1]


def test_a_blank_reads_as_nothing(reader):
    assert reader(np.full((50, 80), 255, np.uint8)).texts == []


def test_any_function_can_recognise_and_what_it_doubts_is_left_out(sign):
    def by_width(crops):
        return ["wide"] * len(crops), [float(crop.shape[1] > 300) for crop in crops]

    found = TextReader(recogniser=by_width)(sign)
    assert found.texts == ["wide"]
    assert found.boxes[0, 3] < 130


def test_hebrew_words_are_ordered_from_the_right(sign):
    hebrew = TextReader("word", recogniser=lambda c: (["\u05d0"] * len(c), [1] * len(c)))
    first, second, _ = hebrew(sign).boxes
    assert first[0] > second[0]


@pytest.mark.parametrize("answer", [None, ["a", "b"], (["a"], [1.0]), ([1, 2], [1.0, 1.0])])
def test_a_recogniser_that_answers_otherwise_is_named(sign, answer):
    with pytest.raises(InputError, match="recogniser: gave"):
        TextReader(recogniser=lambda crops: answer)(sign)


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(recogniser, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[read\]"):
        TextReader()


def test_reading_f_worked_out_on_paper():
    assert sorted(tokens(["Straße-12_b", "中文ok"])) == ["12", "b", "ok", "strasse", "中", "文"]
    # Two of the first image's three tokens are read, and the second's is read in the wrong image.
    labels, results = [["to be", "TO"], ["exit"]], [["To", "be exit"], []]
    assert reading_f(labels, results) == pytest.approx(2 * 2 / (4 + 3))
