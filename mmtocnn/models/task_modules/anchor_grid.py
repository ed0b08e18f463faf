"""Finding the anchors near a box from the grid's geometry, without trying every anchor."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torchvision.ops import box_area


@dataclass(frozen=True)
class AnchorGrid:
    """One level of anchors, ordered as MMDetection does: by row, then column, then shape.

    Attributes:
        shapes: (A, 4) the anchors of the top-left position, as x1, y1, x2, y2.
        size: the count of rows and of columns.
        stride: pixels between columns and between rows.
    """

    shapes: Tensor
    size: tuple[int, int]
    stride: tuple[int, int]

    def near(self, boxes: Tensor) -> "Overlaps":
        """How (G, 4) boxes overlap each column and each row of anchors."""
        rows, columns = self.size
        return Overlaps(self, self._along(boxes, 0, columns), self._along(boxes, 1, rows))

    def _along(self, boxes: Tensor, axis: int, count: int) -> Tensor:
        shifts = torch.arange(count, device=boxes.device) * self.stride[axis]
        starts = torch.maximum(boxes[:, axis, None, None], self.shapes[:, axis, None] + shifts)
        ends = torch.minimum(
            boxes[:, axis + 2, None, None], self.shapes[:, axis + 2, None] + shifts
        )
        return ends.sub_(starts).clamp_(min=0)

    @property
    def areas(self) -> Tensor:
        """(A,) each shape's area."""
        return box_area(self.shapes)


@dataclass(frozen=True)
class Overlaps:
    """Intersections of boxes with anchors, each of which is a width times a height.

    Attributes:
        widths: (G, A, columns) of the intersection.
        heights: (G, A, rows) of the intersection.
    """

    grid: AnchorGrid
    widths: Tensor
    heights: Tensor

    @property
    def largest(self) -> Tensor:
        """(G, A) the largest intersection of each box with an anchor of each shape."""
        return self.widths.amax(dim=2) * self.heights.amax(dim=2)

    def pairs(self, least: Tensor) -> tuple[Tensor, Tensor]:
        """Box and anchor indices of every pair whose intersection reaches (G, A) ``least``.

        Some pairs with less come too: the result is a rectangle of positions per box and shape.
        """
        least = (least * 0.999).clamp(min=1e-6)  # Rounding must not lose a pair at the limit.
        box, shape = torch.nonzero(self.largest >= least, as_tuple=True)
        least = least[box, shape, None]
        widths, heights = self.widths[box, shape], self.heights[box, shape]
        left, columns = _run(widths * heights.amax(dim=1, keepdim=True) >= least)
        top, rows = _run(heights * widths.amax(dim=1, keepdim=True) >= least)
        counts = rows * columns
        owner = torch.repeat_interleave(counts)
        within = torch.arange(len(owner), device=owner.device) - (counts.cumsum(0) - counts)[owner]
        row = top[owner] + within // columns[owner]
        column = left[owner] + within % columns[owner]
        return box[owner], (row * self.grid.size[1] + column) * len(self.grid.shapes) + shape[owner]


def _run(mask: Tensor) -> tuple[Tensor, Tensor]:
    """Start and length of each row's one run of true values."""
    return mask.byte().argmax(dim=1), mask.sum(dim=1)
