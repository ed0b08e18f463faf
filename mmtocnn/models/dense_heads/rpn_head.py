"""The region proposal network, with a backward pass at the sampled anchors only."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models import RPNHead
from mmdet.models.task_modules import SamplingResult
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmengine.config import ConfigDict
from mmengine.structures import InstanceData
from torch import Tensor
from torch.nn import functional as F

from mmtocnn.errors import InputError
from mmtocnn.models.ops.nms import blocked_nms
from mmtocnn.models.ops.precision import in_float32
from mmtocnn.models.task_modules.anchor_grid import AnchorGrid


@MODELS.register_module()
class SparseRPNHead(RPNHead):
    """``RPNHead`` on one map, with the same weights, losses and gradients.

    Of an image's several hundred thousand anchors 256 carry loss, so the loss comes from the
    3x3 patches under those, and the pass over the whole map only proposes boxes.

    A proposal config may give ``min_score`` in place of the cap ``nms_pre``. Each position then
    proposes those of its ``per_position`` best anchors that reach the score, however many that is.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        train_cfg = self.train_cfg or {}
        if (
            self.prior_generator.num_levels != 1
            or self.num_convs != 1
            or not self.use_sigmoid_cls
            or train_cfg.get("allowed_border", -1) >= 0
            or train_cfg.get("pos_weight", -1) > 0
        ):
            raise InputError(
                "model.rpn_head: SparseRPNHead needs one stride, one convolution, a sigmoid loss, "
                'allowed_border=-1 and pos_weight=-1. For anything else set type="RPNHead".'
            )

    def forward_single(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (N, A, H, W) and box offsets (N, 4A, H, W), both in fp32."""
        hidden = self.rpn_conv(x).relu_().permute(0, 2, 3, 1).float()
        return (
            in_float32(self.rpn_cls, hidden).permute(0, 3, 1, 2),
            in_float32(self.rpn_reg, hidden).permute(0, 3, 1, 2),
        )

    def loss(self, x: Sequence[Tensor], batch_data_samples: list[DetDataSample]) -> dict:
        """The two RPN losses of a batch."""
        [features] = x
        places, positive, anchors, boxes = [], [], [], []
        avg_factor = 0
        for image, sample in enumerate(batch_data_samples):
            grid, chosen = self._sample(sample, features)
            indices = torch.cat([chosen.pos_inds, chosen.neg_inds])
            place = torch.unravel_index(indices, (*grid.size, self.num_base_priors))
            places.append(torch.stack([torch.full_like(indices, image), *place]))
            positive.append(
                torch.arange(len(indices), device=indices.device) < len(chosen.pos_inds)
            )
            anchors.append(chosen.pos_priors)
            boxes.append(chosen.pos_gt_bboxes)
            avg_factor += chosen.avg_factor

        logits, offsets = self._forward_at(features, *torch.cat(places, dim=1))
        is_text, priors, targets = torch.cat(positive), torch.cat(anchors), torch.cat(boxes)
        predicted = offsets[is_text]
        if self.reg_decoded_bbox:
            predicted = self.bbox_coder.decode(priors, predicted)
        else:
            targets = self.bbox_coder.encode(priors, targets)
        # In MMDetection's RPN class 0 is the foreground and class 1 the background.
        return dict(
            loss_rpn_cls=self.loss_cls(logits, (~is_text).long(), avg_factor=avg_factor),
            loss_rpn_bbox=self.loss_bbox(predicted, targets, avg_factor=avg_factor),
        )

    def loss_and_predict(
        self,
        x: Sequence[Tensor],
        batch_data_samples: list[DetDataSample],
        proposal_cfg: ConfigDict | None = None,
    ) -> tuple[dict, list[InstanceData]]:
        """The losses, and each image's proposals."""
        losses = self.loss(x, batch_data_samples)
        with torch.no_grad():
            metas = [sample.metainfo for sample in batch_data_samples]
            return losses, self.predict_by_feat(*self(x), batch_img_metas=metas, cfg=proposal_cfg)

    def _sample(self, sample: DetDataSample, features: Tensor) -> tuple[AnchorGrid, SamplingResult]:
        """Choose among the anchors of the part of the map that is this image's."""
        generator, device = self.prior_generator, features.device
        stride = generator.strides[0]
        size = (
            min(math.ceil(sample.pad_shape[0] / stride[1]), features.shape[2]),
            min(math.ceil(sample.pad_shape[1] / stride[0]), features.shape[3]),
        )
        grid = AnchorGrid(generator.base_anchors[0].to(device), size, stride)
        priors = generator.single_level_grid_priors(size, 0, device=device)
        anchors = InstanceData(priors=priors, metainfo=dict(grid=grid))
        labels = sample.gt_instances
        assigned = self.assigner.assign(anchors, labels, sample.get("ignored_instances"))
        return grid, self.sampler.sample(assigned, anchors, labels)

    def _forward_at(
        self, features: Tensor, image: Tensor, row: Tensor, column: Tensor, shape: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits (S, 1) and box offsets (S, 4) of S anchors."""
        _, channels, height, width = features.shape
        steps = torch.arange(-1, 2, device=features.device)
        rows, columns = row[:, None, None] + steps[:, None], column[:, None, None] + steps
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        cells = (image[:, None, None] * height + rows) * width + columns
        flat = features.permute(0, 2, 3, 1).reshape(-1, channels)
        patches = flat.index_select(0, (cells * inside).flatten()) * inside.view(-1, 1)
        kernel = self.rpn_conv.weight.permute(0, 2, 3, 1).flatten(1)
        hidden = F.linear(patches.view(-1, 9 * channels), kernel, self.rpn_conv.bias).relu()
        each = torch.arange(len(shape), device=shape.device)
        logits = in_float32(self.rpn_cls, hidden)[each, shape, None]
        offsets = in_float32(self.rpn_reg, hidden).unflatten(1, (self.num_base_priors, -1))
        return logits, offsets[each, shape]

    def _predict_by_feat_single(
        self,
        cls_score_list: list[Tensor],
        bbox_pred_list: list[Tensor],
        mlvl_priors: list[Tensor],
        cfg: ConfigDict | None,
        **kwargs: Any,
    ) -> InstanceData:
        """Pick the candidates without sorting every anchor, and leave the rest to ``RPNHead``."""
        cfg = cfg or self.test_cfg
        logits = cls_score_list[0].permute(1, 2, 0).flatten(0, 1)
        if cfg.get("min_score") is None:
            cap = cfg.get("nms_pre", -1)
            count = cap if 0 < cap < logits.numel() else logits.numel()
            chosen = logits.flatten().topk(count).indices
        else:
            best, shape = logits.topk(min(cfg.per_position, self.num_base_priors), dim=1)
            position, rank = torch.nonzero(best.sigmoid() >= cfg.min_score, as_tuple=True)
            chosen = position * self.num_base_priors + shape[position, rank]
        if logits.is_cpu and cfg.nms.keys() == {"type", "iou_threshold"} and cfg.nms.type == "nms":
            cfg = ConfigDict({**cfg, "nms": {**cfg.nms, "type": blocked_nms}})
        if len(chosen) == 1:  # RPNHead squeezes a lone score into a scalar. NMS drops the copy.
            chosen = chosen.repeat(2)
        offsets = bbox_pred_list[0].permute(1, 2, 0).reshape(logits.numel(), -1)
        return super()._predict_by_feat_single(
            cls_score_list=[logits.flatten()[chosen][None, :, None]],
            bbox_pred_list=[offsets[chosen].T[:, :, None]],
            mlvl_priors=[mlvl_priors[0][chosen]],
            cfg=cfg,
            **kwargs,
        )
