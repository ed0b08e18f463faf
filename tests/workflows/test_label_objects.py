"""The workflow, around a stand-in for the network."""

import json
import sys

import numpy as np
import pytest
from PIL import Image

from mmtocnn.cli.main import main
from mmtocnn.errors import InputError
from mmtocnn.formats import Objects, Record, read_labels, write_coco
from mmtocnn.pseudo_labels.labelling import label_objects


class RedFinder:
    """Calls the box around an image's red pixels a sign."""

    def __init__(self, fingerprint="first", stop_after=None):
        self.fingerprint, self.stop_after, self.shapes = fingerprint, stop_after, []

    def __call__(self, image):
        if len(self.shapes) == self.stop_after:
            raise KeyboardInterrupt
        self.shapes.append(image.shape)
        rows, columns = np.nonzero(image[..., 0] > 128)
        box = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
        return Objects(np.array([box], float), ["SignBoard"], np.zeros(1, bool), self.fingerprint)


def photograph(path, red, exif_orientation=1):
    picture = Image.new("RGB", (80, 60))
    picture.paste("red", red)
    exif = Image.Exif()
    exif[0x0112] = exif_orientation
    path.parent.mkdir(exist_ok=True)
    picture.save(path, exif=exif)
    word = np.array([[[20, 20], [30, 20], [30, 25], [20, 25]]], float)
    return Record(path.stem, word, np.zeros(1, bool), ["EXIT"], path=path)


@pytest.fixture
def records(tmp_path):
    return [photograph(tmp_path / "images" / f"{n}.png", (10, 5, 50 + n, 40)) for n in range(4)]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.json"


def run(records, out, detector, **options):
    label_objects(records, out, lambda: detector, **options)
    return read_labels(out)


def stop_after_three(records, out):
    with pytest.raises(KeyboardInterrupt):
        run(records, out, RedFinder(stop_after=3))
    assert not out.exists()


def test_the_output_has_the_text_and_model_labelled_objects(records, out, tmp_path):
    written = run(records, out, RedFinder(), draw=tmp_path / "drawn")
    assert [record.texts for record in written] == [["EXIT"]] * 4
    assert written[2].objects.boxes.tolist() == [[10, 5, 52, 40]]
    assert written[2].objects.classes == ["SignBoard"]
    assert written[2].objects.labelled_by == "first"
    assert len(list((tmp_path / "drawn").iterdir())) == 4
    assert {path.name for path in tmp_path.iterdir()} == {"images", "drawn", "out.json"}


@pytest.mark.parametrize(
    ("orientation", "box"), [("stored", [10, 5, 50, 40]), ("displayed", [20, 10, 55, 50])]
)
def test_the_model_sees_a_turned_photograph_upright_and_boxes_follow_the_labels(
    tmp_path, out, orientation, box
):
    record = photograph(tmp_path / "turned.png", (10, 5, 50, 40), exif_orientation=6)
    record.orientation = orientation
    detector = RedFinder()
    assert run([record], out, detector)[0].objects.boxes.tolist() == [box]
    assert detector.shapes == [(80, 60, 3)]


def test_a_box_that_is_just_the_text_is_left_out(tmp_path, out):
    record = photograph(tmp_path / "word.png", (20, 20, 31, 25))
    assert run([record], out, RedFinder())[0].objects.classes == []


def test_the_sets_own_objects_are_kept_and_not_repeated(records, out):
    for record, box in zip(records, ([10, 5, 50, 40], [0, 0, 5, 5]), strict=False):
        record.objects = Objects(np.array([box], float), ["Bus"], np.zeros(1, bool))
    classes = [record.objects.classes for record in run(records, out, RedFinder())]
    assert classes[:2] == [["Bus"], ["Bus", "SignBoard"]]


def test_a_stopped_run_resumes(records, out):
    stop_after_three(records, out)
    detector = RedFinder()
    written = run(records, out, detector)
    assert len(detector.shapes) == 1
    assert [record.objects.boxes[0, 2] for record in written] == [50, 51, 52, 53]


def test_a_kill_in_mid_write_costs_one_image_once(records, out):
    stop_after_three(records, out)
    journal = out.with_name("out.json.progress")
    journal.write_bytes(journal.read_bytes()[:-9])
    with pytest.raises(KeyboardInterrupt):
        run(records, out, RedFinder(stop_after=1))
    detector = RedFinder()
    written = run(records, out, detector)
    assert len(detector.shapes) == 1
    assert [record.objects.boxes[0, 2] for record in written] == [50, 51, 52, 53]


def test_another_detectors_results_are_not_mixed_in(records, out):
    stop_after_three(records, out)
    written = run(records, out, RedFinder("second"))
    assert {record.objects.labelled_by for record in written} == {"second"}


def test_an_image_that_changed_is_done_again(records, out):
    stop_after_three(records, out)
    photograph(records[0].path, (1, 2, 70, 50))
    assert run(records, out, RedFinder())[0].objects.boxes.tolist() == [[1, 2, 70, 50]]


def test_an_earlier_output_may_have_been_corrected_and_needs_overwrite(records, out):
    run(records, out, RedFinder())
    with pytest.raises(InputError, match="--overwrite"):
        label_objects(records, out, lambda: pytest.fail("the model was loaded"))
    assert run(records, out, RedFinder("new"), overwrite=True)[0].objects.labelled_by == "new"


@pytest.mark.parametrize("name", ["out.json.progress", "drawn/0.objects.jpg"])
def test_a_users_file_in_the_way_is_kept(records, out, tmp_path, name):
    (tmp_path / "drawn").mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        run(records, out, RedFinder(), draw=tmp_path / "drawn")
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("model_labelled", [False, True])
def test_the_input_is_never_overwritten(records, out, capsys, model_labelled):
    if model_labelled:
        run(records, out, RedFinder())
    else:
        write_coco(records, out)
    before = json.loads(out.read_text())
    assert main(["data", "label-objects", str(out), str(out), "--overwrite"]) == 1
    message = "already has objects" if model_labelled else "is an input"
    assert message in capsys.readouterr().err
    assert json.loads(out.read_text()) == before


def test_drawings_stay_out_of_the_sets_images(records, out):
    with pytest.raises(InputError, match="own images"):
        run(records, out, RedFinder(), draw=records[0].path.parent)


def test_a_missing_image_is_named_before_the_model_loads(records, out):
    records[3].path.unlink()
    with pytest.raises(InputError, match=r"3\.png"):
        label_objects(records, out, lambda: pytest.fail("the model was loaded"))


def test_without_the_extra_the_error_says_what_to_install(records, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mmtocnn.pseudo_labels.detector", None)
    write_coco(records, tmp_path / "in.json")
    assert main(["data", "label-objects", str(tmp_path / "in.json"), str(tmp_path / "o.json")]) == 1
    assert 'pip install ".[label]"' in capsys.readouterr().err
