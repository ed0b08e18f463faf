"""Drawing the maps that a ``KernelHead`` should give for an image's labels."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from mmdet.structures import DetDataSample
from mmengine.structures import InstanceData
from numpy.typing import NDArray

from mmtocnn.errors import InputError
from mmtocnn.geometry.rectangles import corners_of
from mmtocnn.inference.kernels import SHRINK, UNIT

_FINE = 2  # Shapes are drawn this much finer than the cells, which then hold shares.
_BITS = 4
# Thicknesses in cells: too thin to have a kernel, surely fine print, and surely not.
_TOO_THIN, _FINE_PRINT, _PLAIN_PRINT = 2.5, 3.5, 5.0
_WEIGHS_ONE = 12.0
_GAP_WEIGHT = 4.0  # A few cells between two words decide whether both are found or neither.


def rectangles_of(instances: InstanceData) -> NDArray[np.float64]:
    """(N, 5) the smallest rectangle around each label: centre, sides and angle in radians."""
    if "masks" not in instances:
        raise InputError(
            "train_dataloader.dataset.pipeline: this model learns from outlines. Add "
            "with_polygons=True to its LoadRandomView or LoadScaled."
        )
    found = [cv2.minAreaRect(parts[0].reshape(-1, 2).astype("f")) for parts in instances.masks]
    rows = [(*centre, *sides, np.radians(angle)) for centre, sides, angle in found]
    return np.array(rows).reshape(-1, 5)


@dataclass(frozen=True)
class _Shapes:
    """The smallest rectangle around each label, in cells."""

    centres: NDArray[np.float64]
    sides: NDArray[np.float64]
    radians: NDArray[np.float64]

    @classmethod
    def of(cls, instances: InstanceData, cell: int) -> "_Shapes":
        rows = rectangles_of(instances)
        return cls(rows[:, :2] / cell, rows[:, 2:4] / cell, rows[:, 4])

    @property
    def thickness(self) -> NDArray[np.float64]:
        return self.sides.min(axis=1).clip(min=0.1)

    def draw(
        self, size: tuple[int, int], chosen: NDArray, grow: float = 0.0, order: int = 1
    ) -> NDArray[np.int32]:
        """A fine map of each chosen one's number plus one, grown by a share of its thickness.

        The thinnest lies on top, or with an ``order`` of -1 the thickest.
        """
        canvas = np.zeros((size[0] * _FINE, size[1] * _FINE), dtype=np.int32)
        # OpenCV fills each pixel that an edge touches, which adds half a pixel on every side.
        sides = ((self.sides + 2 * grow * self.thickness[:, None]) * _FINE - 1).clip(min=0)
        corners = corners_of(np.column_stack([self.centres * _FINE, sides, self.radians]))
        fixed = ((corners - 0.5) * 2**_BITS).round().astype(np.int32)
        numbers = np.flatnonzero(chosen)
        for number in numbers[np.argsort(-self.thickness[numbers])][::order].tolist():
            cv2.fillConvexPoly(canvas, fixed[number], (number + 1,), shift=_BITS)
        return canvas

    def gaps(self, size: tuple[int, int], chosen: NDArray) -> NDArray:
        """Each cell's share in the short stretch between the ends of two of the chosen."""
        along = np.eye(2)[self.sides.argmax(axis=1)]
        sides = self.sides + (2 * along - 1) * 2 * SHRINK * self.thickness[:, None]
        stretched = replace(self, sides=sides + along * 2 * SHRINK * self.thickness[:, None])
        first, last = (stretched.draw(size, chosen, order=order) for order in (1, -1))
        return _shares((first != last) & (self.draw(size, chosen, -SHRINK) == 0))


def draw_targets(
    sample: DetDataSample, size: tuple[int, int], cell: int, classes: int, fine_print: bool
) -> NDArray[np.float32]:
    """(3, maps, H, W): each cell's share of kernel, its logarithmic thickness, and its weight.

    A class that the image's set does not label has no weight near the text that it does label.
    """
    shapes = _Shapes.of(sample.gt_instances, cell)
    labels, thickness = sample.gt_instances.labels.cpu().numpy(), shapes.thickness
    targets = np.zeros((3, classes + fine_print, *size), dtype=np.float32)
    kernels, thicknesses, weights = targets

    def cover(chosen: NDArray, grow: float = 0.0, of: _Shapes = shapes) -> NDArray | float:
        return _shares(of.draw(size, chosen, grow)) if chosen.any() else 0.0

    ignored = _Shapes.of(sample.ignored_instances, cell)
    weights[:] = 1 - cover(ignored.thickness > 0, 0.1, ignored)
    too_thin = fine_print & (thickness < _TOO_THIN)
    for number in range(classes):
        chosen = (labels == number) & ~too_thin
        if number not in sample.get("labelled_classes", [number]):
            weights[number] *= 1 - cover(thickness > 0, 0.6)
        elif (labels == number).any():
            if fine_print and chosen.sum() > 1:
                weights[number] *= 1 + (_GAP_WEIGHT - 1) * shapes.gaps(size, chosen)
            weights[number] *= 1 - cover((labels == number) & too_thin)
            kernels[number] = cover(chosen, -SHRINK)
            owners = shapes.draw(size, chosen)[::_FINE, ::_FINE]
            thicknesses[number] = np.log(np.r_[1, thickness * cell / UNIT])[owners]
            # Or one headline would outweigh a dozen small words.
            weights[number] *= np.r_[1, (_WEIGHS_ONE / thickness).clip(0.4, 1.5)][owners]
    if fine_print:
        kernels[-1] = cover(thickness < _FINE_PRINT, 0.25)
        weights[-1] *= 1 - cover((thickness >= _FINE_PRINT) & (thickness < _PLAIN_PRINT), 0.25)
    return targets


def _shares(fine: NDArray) -> NDArray:
    covered = (fine > 0).astype(np.float32)
    return cv2.resize(covered, None, fx=1 / _FINE, fy=1 / _FINE, interpolation=cv2.INTER_AREA)
