"""Crops a second that the compact model trains on, loading included, as tools/train.py logs them.

Give the folders of other checkouts to time them in turn on the same config and data.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

CONFIG = """
_base_ = "{checkout}/configs/compact/tocnn_compact_stage{stage}_mixed.py"
stage1_config = stage2_overrides = None
model = dict(precision="{precision}")
train_dataloader = dict(batch_size={batch}, dataset=dict(indices={indices}))
train_cfg = dict(max_iters={steps})
val_dataloader = val_evaluator = val_cfg = None
default_hooks = dict(logger=dict(interval=1))
log_processor = dict(window_size=1)
"""
STEP = re.compile(r" time: ([\d.]+) +data_time: ([\d.]+).* loss: ([\d.]+)")
HERE = Path(__file__).resolve().parents[1]


def steps_of(checkout: Path, **settings: object) -> list[list[float]]:
    """Each step's seconds, seconds of loading, and loss."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "speed.py")
        config.write_text(CONFIG.format(checkout=checkout, **settings))
        paths = os.pathsep.join([str(checkout), os.environ.get("PYTHONPATH", "")])
        command = [
            sys.executable,
            checkout / "tools/train.py",
            config,
            "--work-dir",
            f"{folder}/run",
        ]
        run = subprocess.run(
            command, env=os.environ | dict(PYTHONPATH=paths), capture_output=True, text=True
        )
    if run.returncode:
        sys.exit(run.stderr)
    return [list(map(float, step)) for step in STEP.findall(run.stdout)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("others", type=Path, nargs="*", metavar="CHECKOUT")
    add("--stage", type=int, choices=[2, 3], default=2, help="2 freezes the object branch")
    add("--precision", default="auto")
    add("--batch", type=int, default=16)
    add("--steps", type=int, default=24, help="of which the second half is timed")
    add("--images", type=int, default=192, help="few, so that they recur as in a long run")
    args = parser.parse_args()
    indices = [n * 7000 // args.images for n in range(args.images)]
    print("crops/s  one worker's  first losses")
    for checkout in HERE, *args.others:
        steps = steps_of(checkout.resolve(), **vars(args), indices=indices)
        whole, loading, _ = map(mean, zip(*steps[args.steps // 2 :], strict=True))
        losses = " ".join(f"{loss:.4f}" for *_, loss in steps[:3])
        print(f"{args.batch / whole:7.1f}  {args.batch / loading:12.0f}  {losses}  {checkout.name}")


if __name__ == "__main__":
    main()
