"""Step time and peak memory of each stage, beside MMDetection's stock parts on the same batch.

Each case runs in a process of its own, on the GPU if there is one. The weights are ImageNet's.
"""

import argparse
import itertools
import json
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import torch

import mmtocnn.plugin  # noqa: F401

# isort: split
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmengine.device import get_device
from mmengine.logging import MMLogger
from mmengine.optim import build_optim_wrapper
from mmengine.registry import init_default_scope
from mmengine.structures import InstanceData

from mmtocnn.cli.process import ignore_stack_warnings, reuse_freed_memory
from mmtocnn.compat.configs import find_config, read_config
from mmtocnn.scenes import make_scene

SIZES = {"384x512": (384, 512), "600x800": (600, 800)}
LABELS = {"sparse": 4, "dense": 200}
PATHS = ("stock", "tuned", "fp32")


def make_batch(size: tuple[int, int], count: int) -> dict:
    """A generated scene, with word-shaped boxes strewn over it."""
    height, width = size
    image, _ = make_scene(0, 0, max(size))
    rng = np.random.default_rng(0)
    extents = rng.uniform([30, 12], [120, 30], (count, 2))
    corners = rng.uniform(0, [width, height] - extents)
    sample = DetDataSample(metainfo=dict(img_shape=size, ori_shape=size, scale_factor=(1.0, 1.0)))
    sample.gt_instances = InstanceData(
        bboxes=torch.tensor(np.hstack([corners, corners + extents]), dtype=torch.float32),
        labels=torch.zeros(count, dtype=torch.long),
    )
    pixels = torch.tensor(np.asarray(image)[:height, :width]).permute(2, 0, 1).contiguous()
    return dict(inputs=[pixels], data_samples=[sample])


def make_step(path: str, step: str, size: str, labels: str) -> Callable[[], float]:
    """A function that takes one training or test step, and returns its time in seconds."""
    ignore_stack_warnings()
    MMLogger.get_instance("benchmark", log_level="ERROR")
    init_default_scope("mmdet")
    torch.manual_seed(0)
    cfg = read_config(find_config(f"tocnn_vgg16_stage{3 if step == 'test' else step}_td500.py"))
    stock = read_config(find_config("stock_parts.py"))
    # Untrained scores say nothing of how many proposals there would be, so all paths get as many.
    cfg.merge_from_dict(
        {"model.test_cfg": stock.model.test_cfg, "model.test_cfg.rpn.min_score": None}
    )
    if path == "stock":
        cfg.merge_from_dict(stock.to_dict())
    else:
        cfg.model.precision = "fp32" if path == "fp32" else "auto"
    model = MODELS.build(cfg.model).to(get_device())
    model.init_weights()
    model.train(step != "test")
    optimizer = build_optim_wrapper(model, cfg.optim_wrapper)
    batch = make_batch(SIZES[size], LABELS[labels])

    def timed_step() -> float:
        start = time.perf_counter()
        if step == "test":
            with torch.no_grad():
                model.test_step(batch)
        else:
            model.train_step(batch, optimizer)
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        return time.perf_counter() - start

    return timed_step


def measure(path: str, step: str, size: str, labels: str, seconds: float) -> dict[str, float]:
    """The median time of the later half of the steps, and the process's peak memory in MB."""
    if path != "stock":
        reuse_freed_memory()
    timed_step = make_step(path, step, size, labels)
    times: list[float] = []
    while len(times) < 3 or sum(times[1:]) < seconds:
        times.append(timed_step())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    if torch.cuda.is_available():
        peak = torch.cuda.max_memory_allocated()
    return dict(seconds=statistics.median(times[len(times) // 2 :]), megabytes=peak / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = ["1", "2", "3", "test"]
    parser.add_argument("--steps", nargs="+", choices=steps, default=steps, help="stages, or test")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--labels", nargs="+", choices=LABELS, default=list(LABELS))
    parser.add_argument("--seconds", type=float, default=6, help="the least time for each case")
    parser.add_argument("--json", action="store_true", help="print JSON, and the table to stderr")
    args = parser.parse_args()

    table = sys.stderr if args.json else sys.stdout
    print(
        "step  size     labels  stock s  tuned s  ratio  fp32 ratio  stock MB  tuned MB", file=table
    )
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["mmtocnn.plugin"])
    rows = []
    for step, size, labels in itertools.product(args.steps, args.sizes, args.labels):
        if step == "test" and labels != args.labels[0]:
            continue  # A test step does not see the labels.
        row = dict(step=step, size=size, labels=labels)
        for path in PATHS:
            with ProcessPoolExecutor(1, context) as pool:
                row[path] = pool.submit(measure, path, step, size, labels, args.seconds).result()
        stock, tuned, fp32 = (row[path] for path in PATHS)
        row["ratio"] = stock["seconds"] / tuned["seconds"]
        row["fp32_ratio"] = stock["seconds"] / fp32["seconds"]
        rows.append(row)
        print(
            f"{step:4}  {size}  {labels:6}  {stock['seconds']:7.3f}  {tuned['seconds']:7.3f}  "
            f"{row['ratio']:5.2f}  {row['fp32_ratio']:10.2f}  "
            f"{stock['megabytes']:8.0f}  {tuned['megabytes']:8.0f}",
            file=table,
            flush=True,
        )
    if args.json:
        speedup = min((row["ratio"] for row in rows if row["step"] == "3"), default=None)
        print(json.dumps(dict(speedup=speedup, device=get_device(), cases=rows)))


if __name__ == "__main__":
    main()
