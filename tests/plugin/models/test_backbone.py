import pytest
import torch
import torchvision
from mmdet.registry import MODELS
from safetensors.torch import save_file

from mmtocnn.errors import InputError
from mmtocnn.models import DualVGG, HourglassNeck
from mmtocnn.models.backbones import pretrained


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """torchvision's VGG-16 at an eighth of its width, and a folder with its weights."""
    layers = [n if n == "M" else n // 8 for n in torchvision.models.vgg.cfgs["D"]]
    features = torchvision.models.vgg.make_layers(layers)
    folder = tmp_path_factory.mktemp("vgg")
    save_file(features.state_dict(prefix="features."), folder / "model.safetensors")
    return features, str(folder)


def test_both_branches_compute_what_torchvisions_vgg16_does(reference):
    features, folder = reference
    backbone = DualVGG(base_channels=8, pretrained=folder)
    backbone.init_weights()
    image = torch.randn(1, 3, 64, 96)
    expected = [features[:end](image) for end in (16, 23, 30, 31)]
    torch.testing.assert_close(list(backbone(image)), expected)


def test_weights_of_another_width_are_refused(reference):
    with pytest.raises(InputError, match="not the weights of a VGG-16 of this backbone's width"):
        DualVGG(base_channels=4, pretrained=reference[1]).init_weights()


def test_a_failed_download_names_a_place_for_the_file_that_works(reference, tmp_path, monkeypatch):
    def offline(*args):
        raise ConnectionError

    monkeypatch.setattr(pretrained, "hf_hub_download", offline)
    monkeypatch.chdir(tmp_path)
    place = tmp_path / "timm/vgg16.tv_in1k"
    with pytest.raises(InputError, match=f"as {place}/model.safetensors"):
        DualVGG(base_channels=8).init_weights()
    place.parent.mkdir()
    place.symlink_to(reference[1])
    backbone = DualVGG(base_channels=8)
    backbone.init_weights()
    assert torch.equal(backbone.text_branch.conv1[0].weight, reference[0][0].weight)


@pytest.mark.parametrize("frozen", ["object", "text"])
def test_either_branch_can_be_frozen(frozen):
    backbone = DualVGG(base_channels=2, frozen_branches=[frozen])
    fixed = {name.split("_")[0] for name, v in backbone.named_parameters() if not v.requires_grad}
    assert fixed == {frozen}


def test_a_misspelt_branch_is_refused_and_not_left_to_learn():
    with pytest.raises(InputError, match="frozen_branches"):
        DualVGG(base_channels=2, frozen_branches=["objects"])


@pytest.mark.parametrize(
    ("size", "expected"), [((1, 1), (1, 1)), ((33, 97), (9, 25)), ((64, 5), (16, 2))]
)
def test_any_size_gives_one_map_at_stride_4(size, expected):
    maps = DualVGG(base_channels=2)(torch.randn(1, 3, *size))
    [fused] = HourglassNeck([8, 16, 16, 16], 12)(maps)
    assert fused.shape == (1, 12, *expected)


def test_the_parts_fit_mmdetections_own():
    backbone = MODELS.build(dict(type="DualVGG", base_channels=2))
    fpn = MODELS.build(dict(type="FPN", in_channels=[8, 16, 16, 16], out_channels=4, num_outs=4))
    assert [level.shape[-1] for level in fpn(backbone(torch.randn(1, 3, 64, 64)))] == [16, 8, 4, 2]
    resnet = MODELS.build(dict(type="ResNet", depth=18, base_channels=4))
    neck = MODELS.build(dict(type="HourglassNeck", in_channels=[4, 8, 16, 32], out_channels=6))
    assert neck(resnet(torch.randn(1, 3, 64, 64)))[0].shape == (1, 6, 16, 16)


def test_stacked_the_text_branch_has_imagenets_later_layers_and_never_sees_the_image(reference):
    backbone = DualVGG(
        base_channels=8, pretrained=reference[1], stacked=True, withhold_objects=True
    )
    backbone.init_weights()
    assert torch.equal(backbone.text_branch.conv3[0].weight, reference[0][10].weight)
    one, other = (backbone(torch.randn(1, 3, 64, 96)) for _ in range(2))
    assert [level.shape[-1] for level in one] == [24, 12, 6, 3]
    torch.testing.assert_close(one, other)


def test_a_gate_and_blocks_change_nothing_until_they_are_trained():
    maps = DualVGG(base_channels=2)(torch.randn(1, 3, 64, 64))
    plain = HourglassNeck([8, 16, 16, 16], 12).eval()
    grown = HourglassNeck([8, 16, 16, 16], 12, dilations=[(1,), (), (2, 3)], fusion="gate").eval()
    grown.load_state_dict(plain.state_dict(), strict=False)
    torch.testing.assert_close(grown(maps), plain(maps))
    torch.nn.init.constant_(grown.joins[-1].gate.bias, -99)
    torch.testing.assert_close(grown(maps), grown([maps[0] + 1, *maps[1:]]))
