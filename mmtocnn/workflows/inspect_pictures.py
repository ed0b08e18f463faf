"""Pictures of a labelled set: plots of its sizes and shapes, and samples with their labels."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from numpy.typing import NDArray

from mmtocnn.files import replacing
from mmtocnn.formats import Record
from mmtocnn.formats.corners import from_box
from mmtocnn.formats.faults import Faults
from mmtocnn.geometry.rectangles import smallest_rectangles
from mmtocnn.geometry.shapes import gather_shapes
from mmtocnn.images import draw_polygons, image_size, load_image, save_image

_LONG_SIDE = 1280
_BINS = 40


def plot_shapes(records: Sequence[Record], path: Path, signature: str) -> None:
    """Write a PNG of six plots of sizes and shapes, with ``signature`` in its metadata."""
    shapes = gather_shapes([record.polygons[~record.dont_care] for record in records])
    has_area = shapes.areas > 0
    along, across, angle = smallest_rectangles(shapes.geometries())[has_area, 2:].T
    length, text_height = np.maximum(along, across), np.minimum(along, across)
    angle = np.where(along >= across, angle, angle + np.pi / 2)
    width, height = (shapes.boxes[has_area, 2:] - shapes.boxes[has_area, :2]).T
    sizes = np.array(sorted({record.size for record in records if record.size})).reshape(-1, 2)
    counts = [int((~record.dont_care).sum()) for record in records]

    figure = Figure(figsize=(12, 7), dpi=100, layout="constrained")
    figure.suptitle(f"{len(records):,} images, {len(shapes):,} counted text regions")
    plots = list(figure.subplots(2, 3).flat)
    plots[0].scatter(sizes[:, 0], sizes[:, 1], s=14)
    plots[0].set(xlabel="image width, pixels", ylabel="image height, pixels")
    most = max(counts, default=0)
    plots[1].hist(counts, bins=np.arange(-0.5, most + 1 + most // _BINS, 1 + most // _BINS))
    plots[1].set(xlabel="regions in an image", ylabel="images")
    plots[1].xaxis.set_major_locator(MaxNLocator(integer=True))
    plots[2].hist((np.degrees(angle) + 90) % 180 - 90, bins=np.arange(-92.5, 95, 5))
    plots[2].set(xlabel="angle of the long side, degrees clockwise", ylabel="regions")
    _log_histogram(plots[3], text_height, "text height, pixels")
    _log_histogram(plots[4], length / np.maximum(text_height, 1e-3), "length / text height")
    _log_histogram(plots[5], width / height, "width / height of the upright box")
    with replacing(path) as stream:
        figure.savefig(stream, format="png", metadata={"Creator": signature})


def choose_samples(records: Sequence[Record], folder: Path, count: int) -> dict[Path, Record]:
    """Images from evenly across the set, each under the file that it is to be drawn in."""
    found = [record for record in records if record.path]
    indices = np.linspace(0, len(found) - 1, min(count, len(found))).round().astype(int)
    return {folder / (re.sub(r"[^\w.-]", "_", found[i].name) + ".jpg"): found[i] for i in indices}


def draw_samples(samples: Mapping[Path, Record]) -> int:
    """Draw counted text green, don't-care red and objects blue; return how many could be drawn."""
    drawn = 0
    for path, record in samples.items():
        picture = None
        with Faults().at(record.name):  # a broken image is the inspection's to report
            picture = _picture(record)
        if picture is not None:
            save_image(path, picture)
            drawn += 1
    return drawn


def _picture(record: Record) -> NDArray[np.uint8]:
    assert record.path is not None
    width, height = image_size(record.path, record.orientation)
    scale = min(1, _LONG_SIDE / max(width, height))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    image = load_image(record.path, record.orientation, size)
    if record.objects:
        boxes = np.array([from_box(box) for box in record.objects.boxes]).reshape(-1, 4, 2)
        image = draw_polygons(image, boxes * scale, "deepskyblue", record.objects.classes)
    image = draw_polygons(image, record.polygons[record.dont_care] * scale, "red")
    counted = record.only(~record.dont_care)
    return draw_polygons(image, counted.polygons * scale, "lime", counted.texts)


def _log_histogram(axes: Axes, values: NDArray[np.float64], label: str) -> None:
    values = values[values > 0]
    low, high = (values.min() / 1.5, values.max() * 1.5) if len(values) else (1, 10)
    axes.hist(values, bins=np.geomspace(low, high, _BINS).tolist())
    axes.set(xscale="log", xlim=(low, high), xlabel=label, ylabel="regions")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
