"""How well stage 1 finds objects, and how often a line's carrier is the right one.

The held-out pictures are the validation part of data/train. But for the plate sets' own boxes,
their objects are model-labelled, so these figures are of agreement with that model.
"""

import argparse
from collections import Counter
from dataclasses import replace

import numpy as np
from detect_accuracy import plates_found
from detection_sets import BENCHMARKS

from mmtocnn import TextDetector
from mmtocnn.formats import Record, read_labels
from mmtocnn.formats.classes import CARRIER_CLASSES, as_carriers
from mmtocnn.formats.parts import part_of
from mmtocnn.geometry.intersection import box_areas, box_intersections
from mmtocnn.images import Picture
from mmtocnn.inference.scene import Scene

WITH_TEXT = "td500", "icdar2015", "total-text", "au-mstr"
WITH_OBJECTS = *WITH_TEXT, "photos", "dashcam", "motorcycles"
LEAST_AREA = 32**2


def held_out(names: tuple[str, ...]) -> list[Record]:
    sets = (read_labels(f"data/train/{name}/labels.json") for name in names)
    return [replace(r, objects=as_carriers(r.objects)) for s in sets for r in part_of(s, "val")]


def object_recall(detector: TextDetector) -> None:
    labelled, hits, predicted = Counter(), Counter(), Counter()
    for record in held_out(WITH_OBJECTS):
        scene = Scene(detector.model, picture := Picture(record.path))
        scene.run(np.array([0, 0, *picture.size]), picture.size)
        for name in CARRIER_CLASSES:
            found = scene.objects((name,)).boxes
            predicted[name] += (box_areas(found) >= LEAST_AREA).sum()
            boxes = record.objects.boxes[[c == name for c in record.objects.classes]]
            for box in boxes[box_areas(boxes) >= LEAST_AREA, None]:
                shared = box_intersections(box, found)
                labelled[name] += 1
                hits[name] += (3 * shared >= box_areas(box) + box_areas(found)).any()  # IoU 0.5
    for name, count in labelled.items():
        print(f"{name:9} recall {hits[name] / count:.3f} of {count}, with {predicted[name]} boxes")


def carrier_agreement(detector: TextDetector) -> None:
    pairs = Counter()
    for record in held_out(WITH_TEXT):
        found, objects = detector(record.path), record.objects
        for middle, carrier in zip(found.polygons.mean(axis=1), found.carriers, strict=True):
            holds = ((objects.boxes[:, :2] <= middle) & (middle <= objects.boxes[:, 2:])).all(
                axis=1
            )
            holders = sorted(np.flatnonzero(holds), key=box_areas(objects.boxes).__getitem__)
            pairs[objects.classes[holders[0]] if holders else "other", carrier] += 1
    for name in sorted({label for label, _ in pairs}):
        said = Counter({carrier: n for (label, carrier), n in pairs.items() if label == name})
        print(f"lines on {name}: {dict(said.most_common())}")
    elsewhere = [(carrier, n) for (label, carrier), n in pairs.items() if label != "plate"]
    wrong = sum(n for carrier, n in elsewhere if carrier == "plate")
    print(f"called plate, and on none: {wrong} of {sum(n for _, n in elsewhere)}")


def carriers_by_set(detector: TextDetector) -> None:
    """What the lines of each set are said to be on. This needs no object labels."""
    for name, benchmark in BENCHMARKS.items():
        results = detector.batch(label.path for label in benchmark.records("val", 50))
        print(name, dict(Counter(c for found in results for c in found.carriers).most_common()))


def plates(detector: TextDetector) -> None:
    labels = BENCHMARKS["plates"].records("test")
    results = detector.batch(label.path for label in labels)
    on_plates = (found[np.array(found.carriers, str) == "plate"] for found in results)
    print(f"OpenALPR, found with the carrier plate: {plates_found(labels, on_plates):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="an export of the scene model")
    parser.add_argument("--test", action="store_true", help="also score OpenALPR's plates")
    args = parser.parse_args()
    lines = TextDetector("line", args.model)
    object_recall(lines)
    carrier_agreement(lines)
    carriers_by_set(lines)
    if args.test:
        plates(lines)
