import pytest
import torch
from mmengine.optim import OptimWrapper
from torchvision.ops import box_iou, roi_align

from mmtocnn.models import GatherRoIExtractor

NARROW = "tocnn_narrow_stage3_scenes.py"
WORDS = [[10, 12, 58, 30], [0, 50, 90, 61], [70, 5, 85, 45]]


def losses_of(model, data):
    torch.manual_seed(1)
    total, parts = model.parse_losses(model(**model.data_preprocessor(data, True), mode="loss"))
    total.backward()
    return parts


def detect(model, data):
    with torch.no_grad():
        return model.eval().test_step(data)[0].pred_instances


@pytest.mark.parametrize(
    "name",
    ["narrow_stage1_scenes", "narrow_stage2_scenes", "narrow_stage3_scenes", "vgg16_stage3_td500"],
)
def test_in_fp32_losses_and_gradients_are_the_stock_parts(build, batch, name, device):
    config = f"tocnn_{name}.py"
    untrained = dict(backbone=dict(pretrained=None), train_cfg=dict(rpn_proposal=dict(nms_pre=100)))
    tuned, stock = (build(config, untrained, stock=stock).to(device) for stock in (False, True))
    # Few proposals with well spread scores, so that rounding does not reorder them.
    torch.nn.init.normal_(stock.rpn_head.rpn_cls.weight, std=0.1)
    tuned.load_state_dict(stock.state_dict())
    images = (70, 101, WORDS, []), (130, 64, [], [])
    expected, found = losses_of(stock, batch(*images)), losses_of(tuned, batch(*images))
    torch.testing.assert_close(dict(found), dict(expected), rtol=1e-4, atol=1e-6)
    for (name, ours), theirs in zip(tuned.named_parameters(), stock.parameters(), strict=True):
        if theirs.grad is None:
            assert ours.grad is None, name
        else:
            # Rounding flips a few ReLUs of the wide model, and that shows in the layers below.
            limit = 1e-2 if "vgg16" in config else 1e-3
            assert (ours.grad - theirs.grad).norm() <= limit * theirs.grad.norm(), name


def test_roi_features_are_torchvisions_also_at_and_beyond_the_edges(device):
    layer = dict(type="RoIAlign", output_size=(3, 5), sampling_ratio=2)
    extractor = GatherRoIExtractor(roi_layer=layer, out_channels=6, featmap_strides=[4])
    features = torch.randn(2, 6, 9, 13, device=device, requires_grad=True)
    rois = [[0, 3, 5, 40, 20], [1, 0, 0, 52, 36], [1, -30, -9, 90, 70], [0, 7, 7, 7.5, 7]]
    rois = torch.tensor(rois, device=device)
    found = extractor([features], rois)
    expected = roi_align(features, rois, (3, 5), 0.25, 2, aligned=True)
    torch.testing.assert_close(found, expected)
    upstream = torch.randn_like(found)
    torch.testing.assert_close(
        *(torch.autograd.grad(y, features, upstream) for y in (found, expected))
    )


def test_the_text_output_depends_on_the_object_branch(build, batch):
    model, image = build(), (64, 96, [], [])
    before = detect(model, batch(image))
    torch.nn.init.zeros_(model.backbone.object_branch.conv5[2].weight)
    after = detect(model, batch(image))
    assert not torch.allclose(before.scores[:10], after.scores[:10], atol=1e-4)


def test_an_image_without_text_teaches_background(build, batch):
    model = build()
    losses_of(model, batch((64, 96, [], [])))
    assert (model.rpn_head.rpn_cls.bias.grad > 0).all()
    assert model.roi_head.bbox_head.fc_cls.bias.grad[0] > 0


def test_an_image_that_is_all_dont_care_teaches_nothing_yet_reaches_every_weight(build, batch):
    model = build()
    assert losses_of(model, batch((64, 96, [], [[-99, -99, 200, 200]])))["loss"] == 0
    assert all(not value.grad.any() for value in model.parameters())


def test_neither_head_samples_background_on_a_dont_care_region(build, batch, monkeypatch):
    model, sampled = build(), []
    for sampler in (model.rpn_head.sampler, model.roi_head.bbox_sampler):

        def spy(*args, sample=sampler.sample, **kwargs):
            sampled.append(sample(*args, **kwargs))
            return sampled[-1]

        monkeypatch.setattr(sampler, "sample", spy)
    losses_of(model, batch((128, 256, [], [[0, 0, 128, 128]])))
    assert len(sampled) == 2
    for result in sampled:
        centres = (result.neg_priors[:, :2] + result.neg_priors[:, 2:]) / 2
        assert len(centres)
        assert not ((centres > 20) & (centres < 108)).all(dim=1).any()


@pytest.mark.parametrize(
    ("precision", "extractor"),
    [
        ("bf16", "GatherRoIExtractor"),
        ("fp16", "GatherRoIExtractor"),
        ("bf16", "SingleRoIExtractor"),
    ],
)
def test_boxes_of_a_2000_pixel_image_agree_with_fp32(build, batch, precision, extractor, device):
    # Without suppression both runs keep the same anchors' boxes. They are up to 430 pixels long.
    keep_all = dict(nms=dict(iou_threshold=1.0))
    overrides = dict(
        rpn_head=dict(anchor_generator=dict(base_sizes=[6], ratios=[0.2], scales=[32])),
        roi_head=dict(bbox_roi_extractor=dict(type=extractor)),
        test_cfg=dict(rpn=dict(min_score=0.0, **keep_all), rcnn=dict(score_thr=0.0, **keep_all)),
    )
    results = []
    for each in ("fp32", precision):
        model = build(NARROW, overrides, precision=each).to(device)
        torch.nn.init.normal_(model.roi_head.bbox_head.fc_reg.weight, std=0.05)
        results.append(detect(model, batch((32, 2000, [], []))))
    exact, mixed = results
    assert mixed.bboxes.dtype == mixed.scores.dtype == torch.float32
    assert len(mixed) == len(exact)
    assert exact.bboxes[:, 0].max() > 1500
    assert torch.cdist(mixed.bboxes, exact.bboxes, p=float("inf")).amin(dim=1).max() < 2
    assert len(mixed.scores.unique()) > 0.9 * len(mixed)


@pytest.mark.parametrize("precision", ["auto", "bf16"])
def test_mixed_precision_learns_with_fp32_weights_and_losses(build, batch, precision, device):
    model = build(precision=precision).to(device)
    optimizer = OptimWrapper(torch.optim.AdamW(model.parameters(), 1e-3, fused=True))
    losses = [model.train_step(batch((70, 101, WORDS, [])), optimizer) for _ in range(15)]
    assert losses[-1]["loss_rpn_cls"] < 0.75 * losses[0]["loss_rpn_cls"]
    assert {value.dtype for value in (*losses[0].values(), *model.parameters())} == {torch.float32}


def test_no_cap_stands_between_1500_words_and_1500_boxes(build, batch, monkeypatch):
    # The networks are replaced by an oracle. The limits are the full model's.
    model = build(
        "tocnn_vgg16_stage3_icdar2015.py", dict(roi_head=dict(bbox_head=dict(fc_out_channels=4)))
    )
    rows, columns = torch.cartesian_prod(torch.arange(50) * 4 + 2, torch.arange(30) * 14 + 7).T
    logits = torch.full((1, 15, 200, 420), -9.0)
    wide = 9  # The smallest anchor of 5:1, 54 by 11 pixels.
    logits[0, wide, rows, columns] = 9.0
    monkeypatch.setattr(model, "extract_feat", lambda _: (torch.zeros(1, 512, 200, 420),))
    monkeypatch.setattr(
        model.rpn_head, "forward", lambda _: ([logits], [logits.repeat(1, 4, 1, 1) * 0])
    )
    found = detect(model, batch((800, 1680, [], [])))
    centres = torch.stack([columns, rows], dim=1) * 4.0
    words = torch.cat([centres - torch.tensor([27, 5.5]), centres + torch.tensor([27, 5.5])], dim=1)
    assert len(found) == 1500
    assert box_iou(words, found.bboxes).amax(dim=1).min() > 0.5


@pytest.mark.parametrize("proposals", [0, 1])
def test_hardly_any_proposal_is_no_error(build, batch, monkeypatch, proposals):
    model = build()
    logits = torch.full((1, 15, 8, 8), -9.0)
    logits[0, 0, 4, 4 : 4 + proposals] = 9.0
    monkeypatch.setattr(model.rpn_head, "forward", lambda _: ([logits], [torch.zeros(1, 60, 8, 8)]))
    assert len(detect(model, batch((32, 32, [], [])))) == proposals


def test_other_devices_get_torchvisions_roi_align(monkeypatch):
    layer = dict(type="RoIAlign", output_size=(3, 5), sampling_ratio=2)
    extractor = GatherRoIExtractor(roi_layer=layer, out_channels=6, featmap_strides=[4])
    features, rois = torch.randn(2, 6, 9, 13).bfloat16(), torch.tensor([[1, 3, 5, 40.5, 20]])
    gathered = extractor([features], rois)
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    monkeypatch.delattr(torch.nn.functional, "embedding_bag")
    torch.testing.assert_close(extractor([features], rois), gathered)
