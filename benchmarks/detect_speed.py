"""The time to find words and lines, for us and for PP-OCRv6 small, on each public set's tests.

Each picture goes through every detector in turn, already decoded.
It needs: pip install ".[read]", and then: pip install openvino
"""

import argparse
import time

import numpy as np
from detection_peer import PAGE_SIDE, PHOTOGRAPH_SIDE, Peer
from detection_sets import BENCHMARKS

from mmtocnn import TextDetector
from mmtocnn.images import load_image

SETTLE_SECONDS = 0.05  # A runtime's idle threads spin for a while, and would slow the next one.


def seconds(detect, image: np.ndarray) -> float:
    time.sleep(SETTLE_SECONDS)
    start = time.perf_counter()
    detect(image)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sets", nargs="*", choices=list(BENCHMARKS), help="default: all")
    add("--split", choices=["val", "test"], default="test", help="default: %(default)s")
    add("--limit", type=int, default=30, help="images of each set (default: %(default)s)")
    add("--model", help="an export (default: the shipped model)")
    args = parser.parse_args()
    ours = [TextDetector(level, args.model) for level in ("word", "line")]
    print("mean ms      words  lines   peer  OpenVINO   peer/words  peer/lines")
    for name in args.sets or BENCHMARKS:
        side = PAGE_SIDE if BENCHMARKS[name].is_pages else PHOTOGRAPH_SIDE
        peers, rows = [Peer(side, engine) for engine in ("onnxruntime", "openvino")], []
        labels = BENCHMARKS[name].records(args.split, args.limit)
        for label in labels[0], *labels:
            rgb = load_image(label.path, label.orientation)
            bgr = rgb[..., ::-1].copy()
            rows.append([*(seconds(d, rgb) for d in ours), *(seconds(d, bgr) for d in peers)])
        words, lines, peer, openvino = 1000 * np.mean(rows[1:], axis=0)  # The first warms up.
        print(
            f"{name:11} {words:6.1f} {lines:6.1f} {peer:6.1f} {openvino:9.1f} "
            f"{peer / words:12.1f} {peer / lines:11.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
