"""Writing scenes to a folder as a data set."""

import hashlib
import json
from io import BytesIO
from itertools import batched
from pathlib import Path
from random import Random

from PIL import Image
from tqdm import tqdm

from mmtocnn.errors import InputError
from mmtocnn.files import partial_files, replacing
from mmtocnn.formats import read_labels, write_coco
from mmtocnn.formats.record import Record
from mmtocnn.scenes.generator import SceneGenerator
from mmtocnn.scenes.street import StreetGenerator

MAX_SIZE = 2048
_RECEIPT = ".synthesized"
_BATCH = 100  # Scenes whose labels are saved together, so that a stopped run can resume.


def write_scenes(
    folder: Path,
    count: int,
    seed: int,
    size: int | None = None,
    generator: SceneGenerator | None = None,
) -> Path:
    """Write ``images/`` and ``labels.json`` into ``folder``, and return the path of the latter.

    The folder must be new, empty, or written before with the same settings.

    Args:
        generator: by default that of the demo's streets.
    """
    generator = generator or StreetGenerator()
    size = generator.default_size if size is None else size
    if count < 1:
        raise InputError(f"--count is {count}. Ask for at least one scene.")
    if not generator.min_size <= size <= MAX_SIZE:
        raise InputError(
            f"--size is {size}. Choose from {generator.min_size} to {MAX_SIZE} pixels."
        )
    labels, settings = folder / "labels.json", f"--seed {seed} --size {size}"
    if generator.kind != "street":
        settings += f" --kind {generator.kind}"
    if generator.assets:
        settings += f", {generator.assets}"
    _check_folder(labels, settings)
    _write(folder / _RECEIPT, json.dumps([settings, None]).encode())
    records: list[Record] = []
    with tqdm(total=count, desc="Drawing scenes", unit="scene", disable=None, leave=False) as bar:
        for indices in batched(range(count), _BATCH):
            saved = folder / f".progress-{indices[0]}-{indices[-1]}.json"
            batch = read_labels(saved) if saved.exists() else []
            if batch and all(record.path and record.path.exists() for record in batch):
                records += batch
                bar.update(len(batch))
                continue
            for index in indices:
                picture, record = generator.make_scene(seed, index, size)
                record.path = folder / "images" / (record.name + generator.suffix)
                _write(record.path, _encoded(picture, record.path))
                records.append(record)
                bar.update()
            write_coco(records[indices[0] :], saved)
    write_coco(records, labels)
    _write(folder / _RECEIPT, json.dumps([settings, _digest(labels)]).encode())
    for saved in folder.glob(".progress-*.json"):
        saved.unlink()
    return labels


def _encoded(picture: Image.Image, path: Path) -> bytes:
    encoded = BytesIO()
    if path.suffix == ".jpg":
        picture.save(encoded, "JPEG", quality=Random(path.stem).randint(50, 95))
    else:
        picture.save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()


def _check_folder(labels: Path, settings: str) -> None:
    """Raise unless the folder is empty, or its receipt has these settings and its labels' hash.

    The hash is None while a run is under way.
    """
    folder, way_out = labels.parent, "Choose a new folder, or delete this one."
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder}: is a file. Name a folder for the scenes.")
    if sorted(folder.iterdir()) == partial_files(folder):
        return  # at most a receipt that a kill left half-written
    try:
        earlier, digest = json.loads((folder / _RECEIPT).read_bytes())
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"{folder}: holds files that synthesize did not write. Choose a new or empty folder."
        ) from None
    if earlier != settings:
        raise InputError(f"{folder}: holds other scenes, made with {earlier}. {way_out}")
    if digest is not None and labels.exists() and digest != _digest(labels):
        raise InputError(f"{labels}: has been changed since it was written. {way_out}")


def _write(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        with replacing(path) as stream:
            stream.write(content)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
