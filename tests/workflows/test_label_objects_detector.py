"""The detector, on tiny networks with random weights."""

import json
import shutil
from string import ascii_lowercase

import numpy as np
import pytest
import torch

transformers = pytest.importorskip("transformers")

from safetensors.torch import load_file, save_file  # noqa: E402

from mmtocnn.cli.main import main  # noqa: E402
from mmtocnn.errors import InputError  # noqa: E402
from mmtocnn.formats import read_labels  # noqa: E402
from mmtocnn.formats.classes import OBJECT_CLASSES  # noqa: E402
from mmtocnn.pseudo_labels import model as label_objects_model  # noqa: E402
from mmtocnn.pseudo_labels.detector import ObjectDetector, select_boxes  # noqa: E402
from mmtocnn.pseudo_labels.prompts import PROMPTS, WEIGHTS  # noqa: E402
from mmtocnn.scenes import write_scenes  # noqa: E402


def save_tiny_model(folder, family):
    """A model of 2x2 patches with blank heads: the first patch predicts the middle half."""
    folder.mkdir()
    tokens = [letter + end for end in ("", "</w>") for letter in ascii_lowercase]
    tokens += ["<|startoftext|>", "<|endoftext|>"]
    (folder / "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(tokens)}))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    tower = dict(hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2)
    config = getattr(transformers, f"{family}Config")(
        text_config=dict(tower, vocab_size=len(tokens), max_position_embeddings=64),
        vision_config=dict(tower, image_size=32, patch_size=16),
        projection_dim=16,
    )
    model = getattr(transformers, f"{family}ForObjectDetection")(config)
    for layer in model.box_head.dense2, model.class_head.dense0, model.class_head.logit_shift:
        torch.nn.init.zeros_(layer.weight)
        torch.nn.init.zeros_(layer.bias)
    model.save_pretrained(folder)
    images = getattr(transformers, f"{family}ImageProcessor")(size=dict(height=32, width=32))
    tokenizer = transformers.CLIPTokenizer.from_pretrained(folder)
    getattr(transformers, f"{family}Processor")(images, tokenizer).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("models") / "tiny", "OwlViT")


@pytest.fixture
def copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "tiny")


def test_every_class_of_the_paper_has_prompts_of_its_own():
    assert tuple(PROMPTS) == OBJECT_CLASSES
    prompts = [prompt for prompts in PROMPTS.values() for prompt in prompts]
    assert len(set(prompts)) == len(prompts)
    assert set(WEIGHTS) <= set(PROMPTS)


def test_the_command_labels_a_set_with_a_model_in_a_folder(model, tmp_path):
    labels, out = write_scenes(tmp_path / "scenes", 2, seed=0), tmp_path / "out.json"
    assert main(["data", "label-objects", str(labels), str(out), "--model", str(model)]) == 0
    for before, after in zip(read_labels(labels), read_labels(out), strict=True):
        assert after.texts == before.texts
        assert after.objects.labelled_by == "tiny"
        assert [48, 48, 144, 144] in after.objects.boxes.tolist()


@pytest.mark.parametrize(
    ("family", "box"), [("OwlViT", [25, 15, 75, 45]), ("Owlv2", [25, 25, 75, 60])]
)
def test_boxes_undo_the_stretching_or_padding_of_the_input(tmp_path, family, box):
    detector = ObjectDetector(str(save_tiny_model(tmp_path / "tiny", family)), 0.1)
    found = detector(np.zeros((60, 100, 3), np.uint8))
    assert abs(found.boxes - box).max(axis=1).min() < 0.5


def test_selection_keeps_the_best_box_of_each_object():
    candidates = [
        ([10, 10, 50, 50], [0.3, 0.0]),  # the next one's duplicate, under another class
        ([12, 10, 50, 50], [0.0, 0.4]),
        ([80, -5, 120, 30], [0.2, 0.1]),  # leaves the image
        ([60, 40, 70, 50], [0.09, 0.09]),  # under the threshold
        ([0, 0, 100, 59], [0.9, 0.0]),  # the whole picture
        ([98, 40, 120, 50], [0.9, 0.0]),  # a sliver
    ]
    boxes, scores = (torch.tensor(column).float() for column in zip(*candidates, strict=True))
    boxes, prompts = select_boxes(boxes, scores, (100, 60), 0.1)
    assert boxes.tolist() == [[12, 10, 50, 50], [80, 0, 100, 30]]
    assert prompts.tolist() == [1, 0]


def test_the_fingerprint_follows_threshold_prompts_and_weights(model, copy, monkeypatch):
    def fingerprint(folder, threshold=0.1):
        return ObjectDetector(str(folder), threshold).fingerprint

    first = fingerprint(model)
    assert fingerprint(copy) == first
    assert fingerprint(model, 0.2) != first
    weights = load_file(copy / "model.safetensors")
    save_file({key: value + 1 for key, value in weights.items()}, copy / "model.safetensors")
    assert fingerprint(copy) != first
    monkeypatch.setitem(PROMPTS, "Bus", ("a coach",))
    assert fingerprint(model) != first


def test_pickled_weights_are_refused(copy):
    torch.save(load_file(copy / "model.safetensors"), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(InputError, match="pickled"):
        ObjectDetector(str(copy), 0.1)


def test_weights_without_a_head_are_refused(copy):
    weights = load_file(copy / "model.safetensors")
    del weights["box_head.dense0.weight"]
    save_file(weights, copy / "model.safetensors")
    with pytest.raises(InputError, match=r"lack box_head\.dense0\.weight"):
        ObjectDetector(str(copy), 0.1)


def test_another_kind_of_model_is_refused(copy):
    (copy / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="of type bert"):
        ObjectDetector(str(copy), 0.1)


def test_a_failed_download_says_how_to_give_a_folder(monkeypatch):
    def offline(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr(label_objects_model, "snapshot_download", offline)
    with pytest.raises(InputError, match=r"some/model: .*no route.*--model FOLDER"):
        ObjectDetector("some/model", 0.1)
