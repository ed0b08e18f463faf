"""The share of licence plates whose number is found, for us and for PP-OCRv6 small.

The photographs are the folders br, eu and us under endtoend in openalpr/benchmarks. Each labels one
plate's outline and no other text, so there is no precision. A number counts as found if one line
lies mostly inside that outline and spans half its width. It needs: pip install rapidocr
"""

import argparse
from pathlib import Path

import numpy as np
import shapely
from detect_speed import ours, peer
from rapidocr import EngineType

from mmtocnn.images import load_image


def is_found(plate: shapely.Polygon, polygons: np.ndarray) -> bool:
    lines = shapely.make_valid(shapely.polygons(polygons))
    inside = shapely.area(shapely.intersection(lines, plate)) > shapely.area(lines) / 2
    left, _, right, _ = plate.bounds
    return bool((inside & (np.ptp(polygons[..., 0], axis=1) >= (right - left) / 2)).any())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    detectors = {"mmtocnn": ours(None)}
    detectors["PP-OCRv6 at 736"] = peer(EngineType.ONNXRUNTIME, 736)
    found = []
    for folder in parser.parse_args().folders:
        for label in sorted(folder.glob("*.txt")):
            name, *numbers = label.read_text().split()[:5]
            x, y, width, height = map(float, numbers)
            plate, rgb = shapely.box(x, y, x + width, y + height), load_image(folder / name)
            bgr = np.ascontiguousarray(rgb[..., ::-1])
            found.append([is_found(plate, detect(rgb, bgr)) for detect in detectors.values()])
    for name, share in zip(detectors, np.mean(found, axis=0), strict=True):
        print(f"{name:16} {share:.3f} of {len(found)}")


if __name__ == "__main__":
    main()
