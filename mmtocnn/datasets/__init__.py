"""Label files and images, as MMDetection's data sets, transforms and samplers."""

import mmtocnn.compat  # noqa: F401  MMDetection's data sets cannot be imported before it.
from mmtocnn.datasets.collate import stack_crops
from mmtocnn.datasets.kernel_targets import PackKernelTargets
from mmtocnn.datasets.lighting import RandomLighting
from mmtocnn.datasets.sampler import ResumableSampler
from mmtocnn.datasets.scene import LoadScene
from mmtocnn.datasets.text_dataset import TextDataset
from mmtocnn.datasets.transforms import LoadRandomView, LoadScaled, PackWithRecord
from mmtocnn.datasets.underlines import RandomUnderlines

__all__ = [
    "LoadRandomView",
    "LoadScaled",
    "LoadScene",
    "PackKernelTargets",
    "PackWithRecord",
    "RandomLighting",
    "RandomUnderlines",
    "ResumableSampler",
    "TextDataset",
    "stack_crops",
]
