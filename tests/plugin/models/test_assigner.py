import pytest
import torch
from mmdet.models.task_modules import AnchorGenerator, MaxIoUAssigner
from mmengine.structures import InstanceData
from torchvision.ops import box_area, box_iou

from mmtocnn.models import TextAssigner
from mmtocnn.models.task_modules.anchor_grid import AnchorGrid


def anchors_of(height, width, base=4, with_grid=True):
    generator = AnchorGenerator([4], [1, 0.5, 2, 0.2, 5], [8, 16, 32], base_sizes=[base])
    size = (height // 4, width // 4)
    grid = AnchorGrid(generator.base_anchors[0], size, (4, 4)) if with_grid else None
    return InstanceData(
        priors=generator.grid_priors([size], device="cpu")[0], metainfo=dict(grid=grid)
    )


def labels_of(boxes):
    boxes = torch.as_tensor(boxes, dtype=torch.float32).view(-1, 4)
    return InstanceData(bboxes=boxes, labels=torch.arange(len(boxes)))


def random_boxes(seed, count):
    generator = torch.Generator().manual_seed(seed)
    corners = torch.rand(count, 2, generator=generator) * 120
    extents = 12 * 10 ** torch.rand(count, 2, generator=generator)
    return torch.cat([corners, corners + extents], dim=1)


@pytest.mark.parametrize("with_grid", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_mmdetection_where_that_serves_every_label(seed, with_grid):
    anchors, labels = anchors_of(160, 200, with_grid=with_grid), labels_of(random_boxes(seed, seed))
    expected = MaxIoUAssigner(0.7, 0.3).assign(anchors, labels)
    found = TextAssigner(0.7, 0.3).assign(anchors, labels)
    assert torch.equal(found.gt_inds, expected.gt_inds)
    assert torch.equal(found.labels, expected.labels)


def test_each_of_1500_small_words_gets_an_anchor_of_its_own():
    corners = torch.cartesian_prod(torch.arange(30.0) * 15 + 20, torch.arange(50.0) * 7 + 20)
    labels = labels_of(torch.cat([corners, corners + torch.tensor([12, 5])], dim=1))
    assigned = TextAssigner(0.7, 0.3).assign(anchors_of(600, 800), labels).gt_inds
    assert assigned[assigned > 0].unique().tolist() == list(range(1, 1501))


@pytest.mark.parametrize(
    "boxes",
    [[[5, 300, 795, 310]], [[0, 0, 800, 600]], [[799, 599, 800, 600]], [[100, 100, 150, 125]] * 2],
    ids=["a long thin line", "the whole image", "one pixel in a corner", "a label given twice"],
)
def test_an_odd_label_gets_an_anchor_that_touches_it(boxes):
    anchors, labels = anchors_of(600, 800), labels_of(boxes)
    assigned = TextAssigner(0.7, 0.3).assign(anchors, labels).gt_inds
    for number, box in enumerate(labels.bboxes, start=1):
        own = anchors.priors[assigned == number]
        assert len(own)
        assert box_iou(own, box[None]).min() > 0


@pytest.mark.parametrize("with_grid", [True, False])
@pytest.mark.parametrize("region", [[40, 40, 160, 120], [90, 70, 98, 75]], ids=["large", "small"])
def test_no_background_is_taught_on_a_dont_care_region(region, with_grid):
    anchors, regions = anchors_of(160, 200, with_grid=with_grid), labels_of(region)
    assigned = TextAssigner(0.7, 0.3).assign(anchors, labels_of([]), regions).gt_inds
    priors, box = anchors.priors, regions.bboxes
    shared = (priors[:, 2:].minimum(box[:, 2:]) - priors[:, :2].maximum(box[:, :2])).clamp(min=0)
    share = shared.prod(dim=1) / box_area(priors).minimum(box_area(box))
    assert assigned[share > 0.251].unique().tolist() == [-1]
    assert assigned[share < 0.249].unique().tolist() == [0]


def test_a_word_inside_a_dont_care_region_is_still_learnt():
    word, region = labels_of([60, 60, 105, 82]), labels_of([40, 40, 160, 120])
    anchors, assigner = anchors_of(160, 200), TextAssigner(0.7, 0.3)
    alone = assigner.assign(anchors, word).gt_inds
    assert torch.equal(assigner.assign(anchors, word, region).gt_inds > 0, alone > 0)


def test_proposals_are_assigned_without_waiting_for_the_device():
    # The meta device has no values, so any operation that would copy one to the host fails there.
    proposals = InstanceData(priors=random_boxes(0, 50).to("meta"))
    labels, regions = (labels_of(random_boxes(seed, 4)).to("meta") for seed in (1, 2))
    assigner = TextAssigner(0.5, 0.5, match_low_quality=False)
    assert assigner.assign(proposals, labels, regions).gt_inds.shape == (50,)


@pytest.mark.parametrize("count", [0, 6])
def test_trying_all_pairs_as_on_a_gpu_gives_the_same(monkeypatch, count):
    anchors, regions = anchors_of(80, 100, with_grid=False), labels_of([0, 0, 30, 20])
    labels = labels_of([*random_boxes(0, count).tolist(), [900, 900, 910, 910]][: 2 * count])
    expected = TextAssigner(0.7, 0.3).assign(anchors, labels, regions).gt_inds
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    assert torch.equal(TextAssigner(0.7, 0.3).assign(anchors, labels, regions).gt_inds, expected)
