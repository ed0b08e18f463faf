"""Data loaders that suit the machine, and validation batches that need no padding."""

import os
from collections.abc import Iterator
from itertools import batched, groupby
from typing import Any

import torch
from mmdet.registry import DATA_SAMPLERS
from mmengine.runner import Runner

from mmtocnn.inference.parallel import usable_cores


def accept_auto_settings() -> None:
    """Let any runner take ``"auto"`` for a loader's workers, pinned memory and batch size."""
    stock = Runner.build_dataloader

    def build_dataloader(dataloader: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(dataloader, dict):
            chosen = {k: v for k, v in auto_settings().items() if dataloader.get(k) == "auto"}
            dataloader = {**dataloader, **chosen}
        return stock(dataloader, *args, **kwargs)

    Runner.build_dataloader = staticmethod(build_dataloader)


def auto_settings() -> dict[str, int]:
    """What ``"auto"`` stands for on this machine."""
    if not torch.cuda.is_available():  # The network takes every core, and a worker would stall it.
        return dict(num_workers=0, pin_memory=False, batch_size=1)
    cores = usable_cores() // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    return dict(num_workers=min(max(cores - 1, 1), 16), pin_memory=True, batch_size=4)


@DATA_SAMPLERS.register_module()
class SameSizeBatchSampler:
    """Batches consecutive images of one size, since padding would change their detections."""

    def __init__(self, sampler: Any, batch_size: int) -> None:
        def size(index: int) -> object:
            record = sampler.dataset.get_data_info(index).get("record")
            return record.size if record else index

        runs = groupby(sampler, size)
        self.batches = [batch for _, run in runs for batch in batched(run, batch_size)]

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self.batches)

    def __len__(self) -> int:
        return len(self.batches)
