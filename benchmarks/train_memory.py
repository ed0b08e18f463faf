"""Memory in use over a long stage-3 run on images of mixed sizes, through the real runner."""

import argparse
import resource
import tempfile
from pathlib import Path

import mmtocnn.plugin  # noqa: F401

# isort: split
from mmengine.hooks import Hook

from mmtocnn.cli.process import prepare_process
from mmtocnn.engine import StageRunner
from mmtocnn.experiments.train import build_runner, read_stage
from mmtocnn.scenes import write_scenes


class PrintMemory(Hook):
    """Prints the resident memory and its peak so far. Linux only."""

    def __init__(self, interval: int) -> None:
        self.interval = interval

    def after_train_iter(self, runner: StageRunner, *args: object, **kwargs: object) -> None:
        if self.every_n_train_iters(runner, self.interval):
            now = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
            print(f"{runner.iter + 1:5}  {now / 1e6:6.0f}  {peak / 1e6:7.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", default="tocnn_vgg16_stage3_td500.py")
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--sides", type=int, nargs=2, default=[128, 800], metavar=("LEAST", "MOST"))
    args = parser.parse_args()
    prepare_process()
    with tempfile.TemporaryDirectory() as folder:
        # Width and height are drawn apart, so hardly two steps have the same shape.
        resize = dict(
            type="RandomResize", scale=[(side, side) for side in args.sides], keep_ratio=False
        )
        pipeline = [dict(type="LoadScaled", scale=(192, 192)), resize, dict(type="PackDetInputs")]
        dataset = dict(labels=str(write_scenes(Path(folder, "scenes"), 200, 0)), pipeline=pipeline)
        overrides = dict(
            train_dataloader=dict(batch_size=1, dataset=dataset),
            train_cfg=dict(max_iters=args.steps),
            log_level="ERROR",
            **dict.fromkeys(["val_dataloader", "val_evaluator", "val_cfg"]),
            **dict.fromkeys(["stage1_config", "stage2_overrides"]),
        )
        runner = build_runner(read_stage(args.config, overrides), Path(folder, "run"))
        runner.register_hook(PrintMemory(max(1, args.steps // 10)))
        print(" step  now MB  peak MB")
        runner.train()


if __name__ == "__main__":
    main()
