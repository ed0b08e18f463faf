"""Build data/train, which the shipped model's configs read, from the public sets in data/.

Each set becomes WebP pictures, no larger than training needs, and one COCO file of text and
objects. Together they are small enough to send to a rented GPU. Run it again to resume.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from mmtocnn import TextDetector
from mmtocnn.files import replacing
from mmtocnn.formats import Objects, Record, check_records, read_labels, write_coco
from mmtocnn.images import Picture, load_image
from mmtocnn.inference.recogniser import Recogniser
from mmtocnn.pseudo_labels.labelling import label_objects, load_detector

DATA, TRAIN = Path("data"), Path("data/train")
PHOTOS, BACKGROUNDS = DATA / "photos", DATA / "photos_without_text"
TD500 = DATA / "MSRA-TD500/train"
ICDAR2015 = DATA / "icdar2015/ch4_training_localization_transcription_gt"


def photos() -> list[Record]:
    """Unlabelled photographs as negatives. What is read, or is surely text, is don't-care."""
    if not (labels := DATA / "photos.json").exists():
        detector, recognise = TextDetector("word", side=640, threshold=0.6), Recogniser()
        paths = sorted(p for p in PHOTOS.rglob("*") if p.suffix.lower() in (".jpg", ".jpeg"))
        BACKGROUNDS.mkdir(exist_ok=True)
        records = []
        for path, found in zip(paths, detector.batch(tqdm(paths, "photos")), strict=True):
            name, picture = "_".join(path.relative_to(PHOTOS).parts), Picture(path)
            if not len(found):  # Text in a background would be taught as no text.
                shutil.copyfile(path, BACKGROUNDS / name)
            kept = found.scores >= 0.8
            texts, scores = recognise(found[~kept].crops(picture))
            kept[~kept] = [len(t) > 1 and s >= 0.6 for t, s in zip(texts, scores, strict=True)]
            text = found.polygons[kept], np.ones(kept.sum(), bool), [""] * kept.sum()
            records.append(Record(Path(name).stem, *text, None, path, picture.size, "displayed"))
        write_coco(records, labels)
    return read_labels(labels)


def generated(kind: str, seed: int, count: int) -> list[Record]:
    photos()
    folder = DATA / f"{kind}{seed}"
    options = ["--kind", kind, "--seed", seed, "--count", count, "--backgrounds", BACKGROUNDS]
    if kind == "varied":
        options += ["--labelled-backgrounds", TD500, ICDAR2015]
    if not (folder / "labels.json").exists():
        command = [sys.executable, "-m", "mmtocnn", "data", "synthesize", folder, *options]
        subprocess.run(list(map(str, command)), check=True)
    return read_labels(folder / "labels.json")


def with_objects(record: Record, name: str, boxes: np.ndarray) -> Record:
    objects = Objects(boxes, [name] * len(boxes), np.zeros(len(boxes), bool))
    return replace(record, objects=objects)


def all_on(record: Record, name: str) -> Record:
    return with_objects(record, name, np.array([[0.0, 0, *record.size]]))


def plates(labels: str) -> list[Record]:
    """The sets' own boxes, as objects. Their text is not labelled."""
    records = read_labels(DATA / "plates" / labels, text_classes="*")
    return [with_objects(r.only(np.zeros_like(r.dont_care)), "CarPlate", r.boxes) for r in records]


def receipts() -> list[Record]:
    records = read_labels(DATA / "SROIE/box", include="[0-4]??")
    check_records(records)
    return [all_on(record, "Page") for record in records]


def displays() -> Iterator[Record]:
    """The readings' surroundings stand for the screen."""
    for record in read_labels(DATA / "displays/train_icdar2015_label.txt", skip_missing=True):
        corners = record.polygons.reshape(-1, 2)
        if len(corners):
            low, high = corners.min(axis=0), corners.max(axis=0)
            box = np.r_[low - (high - low) * 0.1, high + (high - low) * 0.1].clip(0)
            yield with_objects(record, "MonitorScreen", box[None])


def public(labels: Path, **options: object) -> Callable[[], list[Record]]:
    return partial(read_labels, labels, skip_missing=True, **options)


# Without a model to label their objects, all their text is taken to be on signs.
_STREETS = "td500", "icdar2015", "total-text", "au-mstr"
_IN_TEST_TOO = ["img81", "img212", "img890"]
# Each set's records, longest side, WebP quality, and whether a model labels its objects.
SETS = {
    "photos": (photos, 448, 50, True),
    "td500": (public(TD500), 1000, 75, True),
    "icdar2015": (public(ICDAR2015), 1280, 80, True),
    "total-text": (public(DATA / "total_text/train_gts", exclude=_IN_TEST_TOO), 1000, 70, True),
    "au-mstr": (public(DATA / "AU-MSTR/Trainset"), 1100, 65, True),
    "dashcam": (partial(plates, "dashcam/train/annots"), 1280, 65, True),
    "motorcycles": (partial(plates, "motorcycles/train/labels"), 640, 50, True),
    "sroie": (receipts, 1700, 60, False),
    "displays": (displays, 700, 65, False),
    "varied1": (partial(generated, "varied", 1, 1500), 640, 60, False),
    **{
        f"rendered{n}": (partial(generated, "rendered", n, 1000), 900, 50, False)
        for n in range(1, 8)
    },
}


def shrunk(record: Record, folder: Path, side: int, quality: int) -> Record:
    """The record of a copy of its picture, whose long side is at most ``side``."""
    size = np.maximum(1, np.round(np.multiply(record.size, min(1, side / max(record.size)))))
    factors, size = size / record.size, tuple(size.astype(int).tolist())
    path = folder / "images" / f"{record.name.replace('/', '_')}.webp"
    if not path.exists():
        image = Image.fromarray(load_image(record.path, record.orientation, size))
        with replacing(path, sync=False) as stream:
            image.save(stream, "WEBP", quality=quality, method=2)
    if objects := record.objects:
        objects = replace(objects, boxes=(objects.boxes * np.tile(factors, 2)).round())
        objects = objects.only(objects.has_area)
    polygons = (record.polygons * factors).round(1)
    return replace(
        record, polygons=polygons, objects=objects, path=path, size=size, orientation="stored"
    )


def build(name: str, without_model: bool) -> None:
    read, side, quality, needs_objects = SETS[name]
    labels = TRAIN / name / "labels.json"
    copied = labels.with_name("text.json") if needs_objects else labels
    if not copied.exists():
        check_records(records := list(read()))
        write_coco([shrunk(r, labels.parent, side, quality) for r in tqdm(records, name)], copied)
    if without_model and name in _STREETS:
        records = read_labels(copied)
        write_coco([all_on(r, "SignBoard") for r in records], labels.with_name("signs.json"))
    if not labels.exists() and not without_model:
        detector = partial(load_detector, "google/owlvit-base-patch32", 0.1)
        label_objects(read_labels(copied), labels, detector)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", choices=list(SETS), help="default: all")
    parser.add_argument(
        "--no-objects",
        action="store_true",
        help="leave out the model's labels, which take hours on a CPU",
    )
    args = parser.parse_args()
    for name in args.sets or SETS:
        build(name, args.no_objects)
