"""Boxes of Table 1's classes from an open-vocabulary detector."""

import json
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torchvision.ops import box_area, box_convert, nms
from transformers.utils import logging

from mmtocnn.formats.record import Objects
from mmtocnn.pseudo_labels.model import digest_model, find_model, load_model
from mmtocnn.pseudo_labels.prompts import PROMPTS, TEMPLATE, WEIGHTS

NMS_IOU = 0.5
# A box around the whole picture is the model's guess at the kind of scene, not an object.
MAX_AREA = 0.9
MIN_SIDE = 4.0


class ObjectDetector:
    """An OWL-ViT or OWLv2 model, with the prompts of the 42 classes encoded once.

    Attributes:
        fingerprint: changes with anything that changes the boxes.
    """

    def __init__(self, model: str, threshold: float) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        folder = find_model(model)
        network, processor = load_model(folder)
        self._name = folder.resolve().name if folder == Path(model).expanduser() else model
        self._threshold = threshold
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._bf16 = self._device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        self._network = network.to(self._device)
        self._prepare = processor.image_processor

        self._classes = [name for name, prompts in PROMPTS.items() for _ in prompts]
        self._weights = torch.tensor([WEIGHTS.get(name, 1.0) for name in self._classes])
        phrases = [TEMPLATE.format(prompt) for prompts in PROMPTS.values() for prompt in prompts]
        tokens = processor.tokenizer(phrases, padding=True, return_tensors="pt").to(self._device)
        encoder = getattr(network, network.config.model_type)
        with torch.inference_mode():
            pooled = encoder.text_model(tokens.input_ids, tokens.attention_mask).pooler_output
            self._queries = encoder.text_projection(pooled)[None]

        rules = [threshold, NMS_IOU, MAX_AREA, MIN_SIDE, TEMPLATE, PROMPTS, WEIGHTS]
        self.fingerprint = json.dumps([self._name, digest_model(folder), rules])

    @torch.inference_mode()
    def __call__(self, array: NDArray[np.uint8]) -> Objects:
        """The objects of an (H, W, 3) RGB image, in its pixels, best first."""
        image = Image.fromarray(array)
        pixels = self._prepare(images=image, return_tensors="pt")["pixel_values"]
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=self._bf16):
            grid = self._network.image_embedder(pixels.to(self._device))[0]
        grid = grid.float()
        patches = grid.flatten(1, 2)
        boxes = self._network.box_predictor(patches, grid)[0].cpu()
        logits = self._network.class_predictor(patches, self._queries)[0][0].cpu()

        # OWL-ViT stretches an image to its square input; OWLv2 pads it on the right or below.
        padded = getattr(self._prepare, "do_pad", False)
        extent = (max(image.size),) * 2 if padded else image.size
        boxes = box_convert(boxes, "cxcywh", "xyxy") * torch.tensor(extent * 2)
        scores = logits.sigmoid() * self._weights
        boxes, prompts = select_boxes(boxes, scores, image.size, self._threshold)
        return Objects(
            boxes=boxes.double().numpy(),
            classes=[self._classes[prompt] for prompt in prompts.tolist()],
            crowd=np.zeros(len(boxes), dtype=bool),
            labelled_by=self._name,
        )


def select_boxes(
    boxes: Tensor, scores: Tensor, size: tuple[int, int], threshold: float
) -> tuple[Tensor, Tensor]:
    """Keep one box for each object.

    Args:
        boxes: (N, 4) x1, y1, x2, y2 in pixels.
        scores: (N, P), one for each prompt.
        size: the image's width and height.
        threshold: the lowest score to keep.

    Returns:
        (M, 4) boxes inside the image, best first, and (M,) indices of their best prompts.
    """
    boxes = boxes.clamp(min=0).minimum(torch.tensor(size * 2))
    best, prompts = scores.max(dim=1)
    sides = (boxes[:, 2:] - boxes[:, :2]).amin(dim=1)
    fit = (best >= threshold) & (sides >= MIN_SIDE)
    fit &= box_area(boxes) <= MAX_AREA * size[0] * size[1]
    # Across classes: one board answers to "sign", "poster" and "billboard" alike.
    kept = nms(boxes[fit], best[fit], NMS_IOU)
    return boxes[fit][kept], prompts[fit][kept]
