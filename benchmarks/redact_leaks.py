"""The share of labelled words that can still be read after `mmtocnn redact`.

The recogniser is given each word's labelled place in the redacted file, so it need not find the
word. A word is read if the reading holds all its letters and digits in order, whatever their case.
The validation plates have no transcriptions: there, the reading of the original stands in.

A word is uncovered if under half of its place is filled. A person might read more of those than
the recogniser does. It needs: pip install ".[read]"
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from detection_sets import BENCHMARKS
from PIL import Image

from mmtocnn import FoundText, InputError
from mmtocnn.evaluation.reading import tokens
from mmtocnn.formats import Record
from mmtocnn.images import Picture, reorient
from mmtocnn.inference.parallel import map_in_order
from mmtocnn.inference.reader import LEAST_SCORE
from mmtocnn.inference.recogniser import Recogniser
from mmtocnn.workflows.redact import Redactor

SETS = ("icdar2015", "funsd", "plates")
BLACK = 8  # The lightest that a filled pixel is after compression.


def letters(text: str) -> str:
    return "".join(token for character in text for token in tokens([character]))


def read(recogniser: Recogniser, crop: np.ndarray) -> str:
    if crop.max() <= BLACK:
        return ""
    [text], [score] = recogniser([crop])
    return letters(text) if score >= LEAST_SCORE else ""


def measure(redactor: Redactor, recogniser: Recogniser, record: Record) -> np.ndarray:
    """The counts of a picture's words, those still read and those uncovered; its filled share."""
    original = Picture(record.path)
    with tempfile.TemporaryDirectory() as folder:
        copy = Picture(redactor.redact_file(record.path, Path(folder, "copy")).read_bytes())
    counted = record.only(~record.dont_care)
    polygons = reorient(counted.polygons, record.path, record.orientation, "displayed")
    places = FoundText(polygons, np.ones(len(polygons)))
    # What was black before, such as ink, is not counted as filled.
    dark, was_dark = (np.asarray(p.whole).max(axis=2) <= BLACK for p in (copy, original))
    telling = Image.fromarray(np.dstack([dark & ~was_dark, ~dark, dark]).astype(np.uint8) * 255)
    crops = (places.crops(source, turn_tall=True) for source in (original, copy, telling))
    counts = np.zeros(3)
    for text, before, after, mask in zip(counted.texts, *crops, strict=True):
        if word := letters(text) if text else read(recogniser, before):
            filled, clear, _ = mask.mean(axis=(0, 1))
            counts += 1, word in read(recogniser, after), filled < clear
    return np.append(counts, (dark & ~was_dark).mean())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--sets", nargs="+", choices=SETS, default=SETS)
    add("--split", choices=["val", "test"], default="test", help="choose settings on val only")
    add("--limit", type=int, help="this many evenly spaced images of each set")
    add("--model", type=Path)
    add("--threshold", type=float)
    add("--margin", type=float)
    add("--on", nargs="+", default=())
    args = parser.parse_args()
    redactor = Redactor(args.model, args.threshold, args.margin, on=args.on)
    job = partial(measure, redactor, Recogniser())
    print("| Set | Images | Words | Still read | Uncovered | Area filled |")
    print("|---|---|---|---|---|---|")
    for name in args.sets:
        records = BENCHMARKS[name].records(args.split, args.limit)
        totals = np.zeros(4)
        for result in map_in_order(job, records, redactor.workers):
            if isinstance(result, InputError):
                raise result
            totals += result
        words, leaked, uncovered, area = totals
        shares = " | ".join(f"{count:.0f} ({count / words:.2%})" for count in (leaked, uncovered))
        print(f"| {name} | {len(records)} | {words:,.0f} | {shares} | {area / len(records):.0%} |")


if __name__ == "__main__":
    main()
