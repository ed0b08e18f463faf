"""Keeping the object loss in the compact model's later stages."""

import pytest
import torch
from mmengine.dataset import pseudo_collate
from mmengine.registry import init_default_scope

from mmtocnn.datasets import TextDataset
from mmtocnn.experiments.train import read_stage


@pytest.fixture
def losses_of(untrained):
    init_default_scope("mmdet")
    options = {"model.backbone.pretrained": None, "model.precision": "fp32"}
    model = read_stage("remedy_object_loss.py", options).build_model()
    model.init_weights()
    pipeline = [
        dict(type="LoadScaled", scale=(192, 192), with_polygons=True),
        dict(type="PackDetInputs", meta_keys=("img_shape", "labelled_classes")),
    ]

    def losses(**settings):
        scenes = TextDataset(
            str(untrained / "train/labels.json"), level="word", pipeline=pipeline, **settings
        )
        batch = model.data_preprocessor(pseudo_collate([scenes[0], scenes[1]]), True)
        return model(**batch, mode="loss")

    losses.model = model
    return losses


def test_object_labels_change_the_object_loss_and_leave_the_text_loss(losses_of):
    labelled = losses_of(object_classes="ntu-utoi")
    bare = losses_of(object_classes="ntu-utoi", withhold="objects")
    assert labelled["object_loss_height"] > bare["object_loss_height"] == 0
    losses_of.model.object_head = None
    for name, plain in losses_of().items():
        assert torch.equal(labelled[name], plain)


def test_text_labels_leave_the_object_loss(losses_of):
    both = losses_of(object_classes="ntu-utoi")
    objects = losses_of(object_classes="ntu-utoi", withhold="text")
    assert both["loss_height"] > objects["loss_height"] == 0
    assert torch.equal(both["object_loss_kernel"], objects["object_loss_kernel"])


def test_the_object_loss_reaches_the_object_branch_alone(losses_of):
    losses_of(object_classes="ntu-utoi")["object_loss_kernel"].backward()
    backbone = losses_of.model.backbone
    assert backbone.object_branch.conv_stem.weight.grad.any()
    assert backbone.text_branch.conv_stem.weight.grad is None
