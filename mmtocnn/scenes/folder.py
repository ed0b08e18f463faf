"""Writing scenes to a folder as a data set."""

import hashlib
import json
from functools import partial
from io import BytesIO
from pathlib import Path
from random import Random

from tqdm import trange

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats import write_coco
from mmtocnn.scenes.backdrop import SIDE
from mmtocnn.scenes.layout import make_scene
from mmtocnn.scenes.varied.studio import SIDE as VARIED_SIDE
from mmtocnn.scenes.varied.studio import Studio

MIN_SIZE, MIN_VARIED_SIZE, MAX_SIZE = 96, 256, 2048
_RECEIPT = ".synthesized"


def write_scenes(
    folder: Path,
    count: int,
    seed: int,
    size: int | None = None,
    studio: Studio | None = None,
    spelt: bool = False,
) -> Path:
    """Write ``images/`` and ``labels.json`` into ``folder``, and return the path of the latter.

    The folder must be new, empty, or written before with the same seed and size.

    Args:
        studio: makes varied scenes. Without it they are the demo's streets.
        spelt: as for ``make_scene``, in streets.
    """
    if size is None:
        size = VARIED_SIDE if studio else SIDE
    least = MIN_VARIED_SIZE if studio else MIN_SIZE
    if count < 1:
        raise InputError(f"--count is {count}. Ask for at least one scene.")
    if not least <= size <= MAX_SIZE:
        raise InputError(f"--size is {size}. Choose from {least} to {MAX_SIZE} pixels.")
    labels, settings = folder / "labels.json", f"--seed {seed} --size {size}"
    if studio:
        settings += f" --kind varied, {studio}"
    elif spelt:
        settings += " --kind context"
    make = studio.make_scene if studio else partial(make_scene, spelt=spelt)
    _check_folder(labels, settings)
    _write(folder / _RECEIPT, json.dumps([settings, None]).encode())
    records = []
    for index in trange(count, desc="Drawing scenes", unit="scene", disable=None, leave=False):
        picture, record = make(seed, index, size)
        record.path = folder / "images" / f"{record.name}.{'jpg' if studio else 'png'}"
        encoded = BytesIO()
        if studio:
            picture.save(encoded, "JPEG", quality=Random(record.name).randint(50, 95))
        else:
            picture.save(encoded, "PNG", compress_level=1)
        _write(record.path, encoded.getvalue())
        records.append(record)
    write_coco(records, labels)
    _write(folder / _RECEIPT, json.dumps([settings, _digest(labels)]).encode())
    return labels


def _check_folder(labels: Path, settings: str) -> None:
    """Raise unless the folder is empty, or its receipt has these settings and its labels' hash.

    The hash is None while a run is under way.
    """
    folder, way_out = labels.parent, "Choose a new folder, or delete this one."
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder}: is a file. Name a folder for the scenes.")
    if all(path.name.startswith(_RECEIPT + ".") for path in folder.iterdir()):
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
