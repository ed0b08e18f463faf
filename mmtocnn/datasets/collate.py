"""A batch as a few large tensors. Hundreds of small ones take longer to send than to train on."""

from collections.abc import Sequence

from mmdet.structures import DetDataSample
from mmengine.registry import FUNCTIONS
from torch.utils.data import default_collate

SAMPLE_TENSORS = ("kernel_targets", "scene", "view", "carriers")


@FUNCTIONS.register_module()
def stack_crops(batch: Sequence[dict]) -> dict:
    """Stack what ``PackKernelTargets`` gave, and drop the labels that it has drawn already.

    ``CropPreprocessor`` hands each sample its tensors again, on the device.
    """
    samples = [item["data_samples"] for item in batch]
    tensors = {n: [sample.get(n) for sample in samples] for n in SAMPLE_TENSORS if n in samples[0]}
    tensors["kernel_targets"] = [targets.half() for targets in tensors["kernel_targets"]]
    tensors["inputs"] = [item["inputs"] for item in batch]
    stacked = {name: default_collate(values) for name, values in tensors.items()}
    return stacked | dict(data_samples=[DetDataSample(metainfo=s.metainfo) for s in samples])
