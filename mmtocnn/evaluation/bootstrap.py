"""How sure a difference in F is, given that the images are a sample."""

import numpy as np
from numpy.typing import NDArray

from mmtocnn.evaluation.comparison import Comparison
from mmtocnn.evaluation.score import ratios_of

FEWEST_IMAGES = 20  # Resamples of fewer vary too little, and the interval would be too narrow.
_RESAMPLES = 2000


def counts_by_image(comparison: Comparison, threshold: float | None) -> NDArray[np.float64]:
    """(images, 4) the detections' credit and count, and the labels' credit and count."""
    outcome, count = comparison.at(threshold), len(comparison.labels)
    found, labelled = comparison.detection_shapes.images, comparison.label_shapes.images
    columns: list[tuple[NDArray, NDArray]] = [
        (found, outcome.detection_credit),
        (found, outcome.counted),
        (labelled, outcome.label_credit),
        (labelled, comparison.cared),
    ]
    return np.stack([np.bincount(owners, values, count) for owners, values in columns], axis=1)


def difference_interval(ours: NDArray, theirs: NDArray) -> tuple[float, float]:
    """The 95% interval of one model's F less another's, each the mean over its runs.

    Both are scored on each resample of the images. The runs are not resampled.

    Args:
        ours: (runs, images, 4) counts.
        theirs: likewise, of the same images.
    """
    rng, count = np.random.default_rng(0), ours.shape[1]
    differences = []
    for _ in range(_RESAMPLES):
        drawn = np.bincount(rng.integers(count, size=count), minlength=count)
        one, other = (ratios_of(drawn @ runs)[:, 2].mean() for runs in (ours, theirs))
        differences.append(one - other)
    low, high = np.percentile(differences, [2.5, 97.5])
    return float(low), float(high)
