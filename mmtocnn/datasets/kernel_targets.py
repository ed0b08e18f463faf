"""Drawing the maps that a ``KernelHead`` should give for an image's labels."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
import torch
from mmdet.datasets.transforms import PackDetInputs
from mmdet.registry import TRANSFORMS
from mmdet.structures import DetDataSample
from mmengine.structures import InstanceData
from numpy.typing import NDArray

from mmtocnn.datasets.collate import SAMPLE_TENSORS
from mmtocnn.errors import InputError
from mmtocnn.geometry.outlines import as_points
from mmtocnn.inference.kernels import LEVELS, SHRINK, UNIT

_OVERSAMPLING = 2  # Shapes are drawn this much finer than the map, whose cells then hold shares.
_BITS = 4
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
# Text heights in cells: too low to have a kernel, surely small text, and surely not.
_TOO_LOW, _SMALL_TEXT, _PLAIN_TEXT = 2.5, 3.5, 5.0
_WEIGHS_ONE = 12.0
_GAP_WEIGHT = 4.0  # A few cells between two words decide whether both are found or neither.


@TRANSFORMS.register_module()
class PackKernelTargets(PackDetInputs):
    """``PackDetInputs`` that also draws a ``KernelHead``'s targets, in the loader's worker.

    Args:
        cell, fine_print: as the head has them.
    """

    def __init__(self, cell: int = 2, fine_print: bool = True) -> None:
        super().__init__(("img_path", "img_shape", "labelled_classes", "background"))
        self.cell, self.fine_print = cell, fine_print

    def transform(self, results: dict) -> dict:
        """Pack, with ``kernel_targets`` in the sample, and all that ``LoadScene`` has added."""
        packed = super().transform(results)
        sample, (height, width) = packed["data_samples"], results["img_shape"]
        classes = len(LEVELS if results.get("level") else results["classes"])
        size = height // self.cell, width // self.cell
        targets = draw_targets(sample, size, self.cell, classes, self.fine_print)
        arrays = results | dict(kernel_targets=targets)
        sample.set_data({n: torch.from_numpy(arrays[n]) for n in SAMPLE_TENSORS if n in arrays})
        return packed


def rectangles_of(instances: InstanceData) -> NDArray[np.float64]:
    """(N, 5) the smallest rectangle around each label: centre, sides and angle in radians."""
    found = [cv2.minAreaRect(outline) for outline in _outlines_of(instances)]
    rows = [(*centre, *sides, np.radians(angle)) for centre, sides, angle in found]
    return np.array(rows).reshape(-1, 5)


def _outlines_of(instances: InstanceData) -> list[NDArray[np.float32]]:
    if "masks" not in instances:
        raise InputError(
            "train_dataloader.dataset.pipeline: this model learns from outlines. Add "
            "with_polygons=True to its LoadRandomView or LoadScaled."
        )
    return [parts[0].reshape(-1, 2).astype("f") for parts in instances.masks]


@dataclass(frozen=True)
class _Shapes:
    """Each label in cells: its smallest rectangle or, if it is curved, its own polygon."""

    rectangles: NDArray[np.float64]
    curved: dict[int, shapely.Polygon]
    heights: NDArray[np.float64]
    directions: NDArray[np.complex128]
    turns: NDArray[np.float64]

    @classmethod
    def of(cls, instances: InstanceData, cell: int) -> "_Shapes":
        rectangles = rectangles_of(instances) / [cell, cell, cell, cell, 1]
        heights, curved = rectangles[:, 2:4].min(axis=1), {}
        outlines = _outlines_of(instances)
        for index, outline in enumerate(outlines):
            if len(outline) > 4 and _is_curved(outline):
                curved[index] = shape = shapely.Polygon(outline / cell)
                # That of a rectangle with the same area and perimeter.
                quarter = shape.length / 4
                heights[index] = quarter - np.sqrt(max(0, quarter**2 - shape.area))
        tops = np.array([outline[1] - outline[0] for outline in outlines]).reshape(-1, 2) @ [1, 1j]
        turns = as_points(np.exp(1j * rectangles[:, 4:]) * [1, 1j])
        return cls(rectangles, curved, heights.clip(min=0.1), np.exp(1j * np.angle(tops)), turns)

    def draw(
        self, size: tuple[int, int], chosen: NDArray, grow: float = 0.0, order: int = 1
    ) -> NDArray[np.int32]:
        """An oversampled map of each chosen one's index plus one, grown by a share of its height.

        The lowest lies on top, or with an ``order`` of -1 the highest.
        """
        canvas = np.zeros((size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING), dtype=np.int32)
        rows, margins = self.rectangles * _OVERSAMPLING, grow * self.heights
        # OpenCV fills each pixel that an edge touches, which adds half a pixel on every side.
        sides = np.maximum(rows[:, None, 2:4] + (2 * _OVERSAMPLING * margins - 1)[:, None, None], 0)
        corners = _fixed_point(rows[:, None, :2] + (_CORNERS * sides) @ self.turns)
        indices = np.flatnonzero(chosen)
        for index in indices[np.argsort(-self.heights[indices])][::order].tolist():
            if index not in self.curved:
                cv2.fillConvexPoly(canvas, corners[index], (index + 1,), shift=_BITS)
                continue
            grown = self.curved[index].buffer(margins[index] - 0.5 / _OVERSAMPLING, join_style=2)
            for part in shapely.get_parts(grown) if grown.area else ():
                points = _fixed_point(shapely.get_coordinates(part) * _OVERSAMPLING)
                cv2.fillPoly(canvas, [points], (index + 1,), shift=_BITS)
        return canvas

    def gaps(self, size: tuple[int, int], chosen: NDArray) -> NDArray:
        """Each cell's share in the short stretch between the ends of two of the chosen."""
        rows = self.rectangles.copy()
        along = np.eye(2)[rows[:, 2:4].argmax(axis=1)]
        rows[:, 2:4] += (3 * along - 1) * 2 * SHRINK * self.heights[:, None]
        stretched = replace(self, rectangles=rows)
        first, last = (stretched.draw(size, chosen, order=order) for order in (1, -1))
        return _shares((first != last) & (self.draw(size, chosen, -SHRINK) == 0))


def _is_curved(outline: NDArray[np.float32]) -> bool:
    return cv2.contourArea(outline) < 0.99 * cv2.contourArea(cv2.convexHull(outline))


def _fixed_point(points: NDArray) -> NDArray[np.int32]:
    return ((points - 0.5) * 2**_BITS).round().astype(np.int32)


def draw_targets(
    sample: DetDataSample, size: tuple[int, int], cell: int, classes: int, fine_print: bool
) -> NDArray[np.float32]:
    """(3, maps, H, W): each cell's share of kernel, its value to regress, and its weight.

    The value is the logarithmic text height, or in the map of small text the text's direction:
    see ``mmtocnn.inference.kernels``. A class that the image's set does not label has no weight
    near the text that it does label.
    """
    shapes = _Shapes.of(sample.gt_instances, cell)
    labels, heights = sample.gt_instances.labels.cpu().numpy(), shapes.heights
    is_label = labels < classes
    targets = np.zeros((3, classes + fine_print, *size), dtype=np.float32)
    kernels, values, weights = targets

    def cover(chosen: NDArray, grow: float = 0.0, of: _Shapes = shapes) -> NDArray | float:
        return _shares(of.draw(size, chosen, grow)) if chosen.any() else 0.0

    ignored = _Shapes.of(sample.ignored_instances, cell)
    weights[:] = 1 - cover(sample.ignored_instances.labels.cpu().numpy() < classes, 0.1, ignored)
    if (background := sample.get("background", 1)) != 1:
        weights *= background + (1 - background) * cover(is_label, 0.4)
    too_low = fine_print & (heights < _TOO_LOW)
    for label in range(classes):
        chosen = (labels == label) & ~too_low
        if label not in sample.get("labelled_classes", [label]):
            weights[label] *= 1 - cover(is_label, 0.6)
        elif (labels == label).any():
            if fine_print and chosen.sum() > 1:
                weights[label] *= 1 + (_GAP_WEIGHT - 1) * shapes.gaps(size, chosen)
            weights[label] *= 1 - cover((labels == label) & too_low)
            kernels[label] = cover(chosen, -SHRINK)
            owners = shapes.draw(size, chosen)[::_OVERSAMPLING, ::_OVERSAMPLING].astype(np.intp)
            np.log(np.append(1, heights * cell / UNIT), dtype="f").take(owners, out=values[label])
            # Or one headline would outweigh a dozen small words.
            weights[label] *= np.r_[1, (_WEIGHS_ONE / heights).clip(0.4, 1.5)].astype("f")[owners]
            if fine_print:
                directions = np.r_[0, shapes.directions].astype("F").view("f")
                owners *= 2
                owners[::2, 1::2] += 1
                owners[1::2, ::2] += 1
                np.copyto(values[-1], directions.take(owners), where=values[-1] == 0)
    if fine_print:
        kernels[-1] = cover(is_label & (heights < _SMALL_TEXT), 0.25)
        unsure = is_label & (heights >= _SMALL_TEXT) & (heights < _PLAIN_TEXT)
        weights[-1] *= 1 - cover(unsure, 0.25)
    return targets


def _shares(oversampled: NDArray) -> NDArray:
    covered, factor = (oversampled > 0).astype(np.float32), 1 / _OVERSAMPLING
    return cv2.resize(covered, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
