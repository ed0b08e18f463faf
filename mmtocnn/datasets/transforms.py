"""The ends of a pipeline: an image decoded at the size it is needed, and packed with its labels."""

import math
from functools import partial

import cv2
import numpy as np
from mmcv.image import rescale_size
from mmcv.transforms import BaseTransform
from mmdet.datasets.transforms import PackDetInputs
from mmdet.registry import TRANSFORMS
from numpy.typing import NDArray

from mmtocnn.datasets.image_cache import ImageCache
from mmtocnn.datasets.placing import place
from mmtocnn.formats.record import Record
from mmtocnn.images import MEAN_RGB, Picture, load_image


@TRANSFORMS.register_module()
class LoadScaled(BaseTransform):
    """``LoadImageFromFile``, ``LoadAnnotations`` and ``Resize`` in one step.

    A large JPEG is decoded at a fraction of its size. MMDetection's transforms can follow. Outside
    a data set it resizes the image that ``LoadImageFromFile`` has loaded.

    Args:
        scale: the longest that the long side and the short side may be, or None to leave the size.
        with_polygons: also give each label's outline, as ``gt_masks``.
    """

    def __init__(self, scale: tuple[int, int] | None, with_polygons: bool = False) -> None:
        self.scale, self.with_polygons = scale and tuple(scale), with_polygons

    def transform(self, results: dict) -> dict:
        """Add the BGR image, its shapes and scale, and its boxes."""
        if record := results.get("record"):
            image, factors = load_within(record, self.scale or record.size)
            place(results, image, np.diag([*factors, 1.0])[:2], 0.0, self.with_polygons)
        else:
            picture = Picture(results["img"])
            size, factors = _fitted(picture.size, self.scale or picture.size)
            results.update(img=picture.resized(size).copy(), img_shape=size[::-1])
        results["scale_factor"] = results["loaded_scale"] = factors
        return results


@TRANSFORMS.register_module()
class LoadRandomView(BaseTransform):
    """A crop of fixed size from the image at a random scale and tilt, never mirrored.

    Boxes are drawn around what is visible of the turned polygons, so they stay tight.

    Args:
        size: the crop's width and height.
        long_side: the range of the whole image's long side before cropping.
        max_tilt: degrees, either way.
        max_stretch: the largest factor between the horizontal and the vertical scale.
        on_text: how often the crop is placed over a counted label, not anywhere.
        min_visible: a label with less of its area in view becomes don't-care.
        any_tilt: how often the tilt is up to a quarter turn either way instead.
        with_polygons: also give each label's outline, as ``gt_masks``. They are not cropped.
        askew: how often the view is also narrowed and sheared, as a sign is when seen from aside.
        no_tilt: how often there is no tilt, as in a screenshot or a scan.
        quarter_turns: how often the view is also turned on its side or upside down.
        cache_mb: memory for decoded images.
    """

    def __init__(
        self,
        size: tuple[int, int],
        long_side: tuple[int, int],
        max_tilt: float = 10.0,
        max_stretch: float = 1.2,
        on_text: float = 0.8,
        min_visible: float = 0.4,
        any_tilt: float = 0.0,
        with_polygons: bool = False,
        askew: float = 0.0,
        no_tilt: float = 0.0,
        quarter_turns: float = 0.0,
        cache_mb: int = 0,
    ) -> None:
        self.no_tilt, self.quarter_turns, self._cache = no_tilt, quarter_turns, ImageCache(cache_mb)
        self.any_tilt, self.with_polygons, self.askew = any_tilt, with_polygons, askew
        self.size, self.long_side = tuple(size), long_side
        self.max_tilt, self.max_stretch = max_tilt, max_stretch
        self.on_text, self.min_visible = on_text, min_visible

    def transform(self, results: dict) -> dict:
        """Add the BGR crop, its shape, its boxes, and the ``affine`` map of the labels onto it."""
        record = results["record"]
        side = round(
            math.exp(np.random.uniform(*np.log(results.get("long_side") or self.long_side)))
        )
        # A JPEG halves as it is decoded. The rest is left to the warp, of the crop alone.
        loaded = max(record.size) >> max(0, int(math.log2(max(record.size) / side)))
        image, factors = load_within(record, (loaded, loaded), self._cache)
        stretch = self.max_stretch ** np.random.uniform(-0.5, 0.5)
        tilt = np.random.uniform(-self.max_tilt, self.max_tilt)
        if self.no_tilt and np.random.rand() < self.no_tilt:
            tilt = 0
        if self.any_tilt and np.random.rand() < self.any_tilt:
            tilt = np.random.uniform(-90, 90)
        if self.quarter_turns and np.random.rand() < self.quarter_turns:
            tilt += 90 * np.random.randint(1, 4)
        zoom = side / loaded
        turn = cv2.getRotationMatrix2D((0, 0), tilt, zoom)[:, :2] @ np.diag([stretch, 1 / stretch])
        if self.askew and np.random.rand() < self.askew:
            turn = turn @ [[np.random.uniform(0.6, 1), 0], [np.random.uniform(-0.35, 0.35), 1]]
        extent = np.array(image.shape[1::-1])
        centre = self._centre(record, extent * zoom, np.array(factors) * zoom) / zoom
        shift = np.array(self.size) / 2 - turn @ centre
        view = warped(image, turn, shift, self.size, fine=2 if zoom < 0.8 else 1)
        affine = np.column_stack([turn * factors, shift])
        place(results, view, affine, self.min_visible, self.with_polygons)
        return results | dict(affine=affine)

    def _centre(self, record: Record, extent: NDArray, factors: NDArray) -> NDArray:
        """The point of the scaled image that the crop is centred on."""
        half = np.array(self.size) / 2
        counted = record.boxes[~record.dont_care]
        if len(counted) and np.random.rand() < self.on_text:
            corners = counted[np.random.randint(len(counted))].reshape(2, 2) * factors
            play = np.abs(half - (corners[1] - corners[0]) / 2)
            centre = corners.mean(axis=0) + np.random.uniform(-play, play)
        else:
            centre = np.random.uniform(0, extent)
        return np.clip(centre, np.minimum(half, extent - half), np.maximum(half, extent - half))


@TRANSFORMS.register_module()
class PackWithRecord(PackDetInputs):
    """``PackDetInputs`` that also passes on the image's record, which ``TextMetric`` scores by."""

    def __init__(self) -> None:
        super().__init__(("record", "level", "img_path", "ori_shape", "img_shape", "scale_factor"))

    def transform(self, results: dict) -> dict:
        """Pack, with the scale from the original image."""
        loaded, latest = results["loaded_scale"], results["scale_factor"]
        if latest is not loaded:  # A later Resize has replaced the factor with its own.
            results["scale_factor"] = (loaded[0] * latest[0], loaded[1] * latest[1])
        return super().transform(results)


def warped(
    image: NDArray, turn: NDArray, shift: NDArray, size: tuple[int, ...], fine: int
) -> NDArray:
    """The view of that size, drawn ``fine`` times as large and then averaged against aliasing."""
    # OpenCV counts from the centre of the first pixel, and labels from its corner.
    on_centres = np.column_stack([turn * fine, (shift + turn @ [0.5, 0.5]) * fine - 0.5])
    view = cv2.warpAffine(image, on_centres, [side * fine for side in size], borderValue=MEAN_RGB)
    return cv2.resize(view, size, interpolation=cv2.INTER_AREA)


def load_within(
    record: Record, scale: tuple[int, ...], cache: ImageCache | None = None
) -> tuple[NDArray, tuple[float, float]]:
    """The RGB image fitted to ``scale``, and the factors from its labels' x and y to it."""
    assert record.path is not None  # The data set has checked its records.
    assert record.size is not None
    size, factors = _fitted(record.size, scale)
    load = partial(load_image, record.path, record.orientation, size)
    return (cache.get(load.args, load) if cache else load()), factors


def _fitted(
    size: tuple[int, int], scale: tuple[int, ...]
) -> tuple[tuple[int, int], tuple[float, float]]:
    width, height = (max(1, side) for side in rescale_size(size, scale))
    return (width, height), (width / size[0], height / size[1])
