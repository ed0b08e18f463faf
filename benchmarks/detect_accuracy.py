"""F by overlap, and Reading F, for us and for PP-OCRv6 small on each public set.

For Reading F, one recogniser reads each detector's crops of lines. A plate counts as found if one
line lies mostly inside its box and spans half its width. It needs: pip install ".[read]"
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import shapely
from detection_peer import PAGE_SIDE, PHOTOGRAPH_SIDE, Peer
from detection_sets import BENCHMARKS, Benchmark

from mmtocnn import FoundText, TextDetector
from mmtocnn.evaluation import evaluate
from mmtocnn.evaluation.reading import reading_f
from mmtocnn.formats.record import Record
from mmtocnn.images import load_image
from mmtocnn.inference.reader import LEAST_SCORE
from mmtocnn.inference.recogniser import Recogniser


def overlap_f(labels: list[Record], results: Iterable[FoundText]) -> float:
    records = [
        Record(label.name, found.outlines, np.zeros(len(found), bool), [""] * len(found))
        for label, found in zip(labels, results, strict=True)
    ]
    return evaluate(labels, records, "icdar2015").hmean


def plates_found(labels: list[Record], results: Iterable[FoundText]) -> float:
    hits = []
    for label, found in zip(labels, results, strict=True):
        lines = shapely.make_valid(shapely.polygons(found.polygons))
        for box in label.boxes:
            shared = shapely.area(shapely.intersection(lines, shapely.box(*box)))
            wide = np.ptp(found.polygons[..., 0], axis=1) >= (box[2] - box[0]) / 2
            hits.append((wide & (shared > shapely.area(lines) / 2)).any())
    return float(np.mean(hits))


def measure(benchmark: Benchmark, labels: list[Record], model: Path | str | None) -> str:
    if model == "peer":
        peer = Peer(PAGE_SIDE if benchmark.is_pages else PHOTOGRAPH_SIDE)
    else:
        detectors = {level: TextDetector(level, model) for level in ("word", "line")}
    recognise, results, strings = Recogniser(), [], []
    for label in labels:
        rgb = load_image(label.path, label.orientation)
        found = peer(rgb[..., ::-1].copy()) if model == "peer" else detectors[benchmark.level](rgb)
        results.append(found)
        if benchmark.is_read:
            if model == "peer":
                crops = peer.crops(found, rgb)
            else:
                lines = found if benchmark.level == "line" else detectors["line"](rgb)
                crops = lines.crops(rgb, turn_tall=True)
            read = zip(*recognise(crops), strict=True)
            strings.append([text for text, score in read if score >= LEAST_SCORE])
    if benchmark.is_plates:
        return f"found {plates_found(labels, results):.3f}"
    row = f"F {overlap_f(labels, results):.3f}"
    if benchmark.is_read:
        wanted = [label.only(~label.dont_care).texts for label in labels]
        row += f"  Reading F {reading_f(wanted, strings):.3f}"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sets", nargs="*", choices=list(BENCHMARKS), help="default: all")
    add("--split", choices=["val", "test"], default="val", help="default: %(default)s")
    add("--limit", type=int, help="at most this many images of each set")
    add("--models", nargs="+", default=["shipped", "peer"], help="shipped, peer, or an export")
    args = parser.parse_args()
    for name in args.sets or BENCHMARKS:
        benchmark = BENCHMARKS[name]
        labels = benchmark.records(args.split, args.limit)
        for model in args.models:
            row = measure(benchmark, labels, None if model == "shipped" else model)
            print(f"{name:11} {len(labels):4} images  {model:8} {row}", flush=True)


if __name__ == "__main__":
    main()
