"""Which pictures of a folder are found whole, such as kinds that users report as failing.

Beside each NAME.png lies NAME.json, with the "level" and the "polygons" around the ink. A case
holds if nine in ten boxes are 70% covered by one detection, and spare detections are at most a
tenth of the boxes. That detection may have three times the area of the box grown on each side by
0.3 of its height.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import shapely

from mmtocnn import TextDetector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", help="an export (default: the shipped model)")
    args = parser.parse_args()
    detectors = {level: TextDetector(level, args.model) for level in ("word", "line")}
    verdicts = []
    for path in sorted(args.folder.glob("*.json")):
        case = json.loads(path.read_text())
        corners = np.reshape(case["polygons"], (-1, 4, 2))
        boxes = shapely.polygons(corners)[:, None]
        heights = np.linalg.norm(np.diff(corners, axis=1), axis=2).min(axis=1, keepdims=True)
        found = shapely.polygons(detectors[case["level"]](path.with_suffix(".png")).polygons)
        shared = shapely.area(shapely.intersection(boxes, shapely.make_valid(found)))
        grown = shapely.area(shapely.buffer(boxes, 0.3 * heights, join_style="mitre"))
        holds = (shared >= 0.7 * shapely.area(boxes)) & (shapely.area(found) <= 3 * grown)
        covered, spare = holds.any(axis=1).sum(), (~holds.any(axis=0)).sum()
        verdicts.append(covered >= 0.9 * len(boxes) and spare <= 0.1 * len(boxes))
        verdict = "holds" if verdicts[-1] else "fails"
        print(f"{path.stem:24} {verdict}  {covered} of {len(boxes)} covered, {spare} spare")
    print(f"{sum(verdicts)} of {len(verdicts)} hold")


if __name__ == "__main__":
    main()
