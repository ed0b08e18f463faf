"""What each of the VGG-16 model's CPU optimisations gains: the step's time without it alone.

The cases take turns in one process, so that a change in the machine's load reaches them all.
"""

import argparse
import math
from statistics import median
from unittest.mock import patch

from train_speed import LABELS, SIZES, make_step

# isort: split
from mmdet.models import RPNHead

from mmtocnn.cli.process import reuse_freed_memory
from mmtocnn.models import GatherRoIExtractor, SparseRPNHead
from mmtocnn.models.dense_heads import rpn_head
from mmtocnn.models.ops import winograd

WITHOUT = {
    "winograd": patch.object(winograd, "_LEAST_POSITIONS", math.inf),
    "nms": patch.object(rpn_head, "blocked_nms", "nms"),
    "gather": patch.object(
        GatherRoIExtractor,
        "forward",
        lambda self, maps, rois: self.roi_layers[0](maps[0].float(), rois),
    ),
    "sparse_rpn": patch.object(SparseRPNHead, "loss_and_predict", RPNHead.loss_and_predict),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = [*WITHOUT, "mallopt"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--step", choices=["1", "2", "3", "test"], default="3")
    parser.add_argument("--size", choices=SIZES, default="384x512")
    parser.add_argument("--labels", choices=LABELS, default="sparse")
    parser.add_argument("--fp32", action="store_true")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    timed_step = make_step("fp32" if args.fp32 else "tuned", args.step, args.size, args.labels)
    timed_step()
    times: dict[str, list[float]] = {}
    if "mallopt" in args.parts:  # It cannot be undone, so the steps without it come first.
        times["mallopt"] = [timed_step() for _ in range(args.rounds)]
    reuse_freed_memory()
    timed_step()
    baseline = []
    for _ in range(args.rounds):
        baseline.append(timed_step())
        for part in sorted(WITHOUT.keys() & args.parts):
            with WITHOUT[part]:
                times.setdefault(part, []).append(timed_step())
    usual = median(baseline)
    print(f"{'with all':18} {usual:6.3f} s")
    for part, seconds in times.items():
        print(f"without {part:10} {median(seconds):6.3f} s  {median(seconds) / usual - 1:+5.0%}")


if __name__ == "__main__":
    main()
