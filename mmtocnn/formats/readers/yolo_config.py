"""What a YOLO set's ``data.yaml`` or list of classes says: the classes, and the splits' images."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mmtocnn.errors import InputError
from mmtocnn.formats.image_finder import image_names
from mmtocnn.formats.label_files import LabelFile

CLASS_LISTS = ("classes.txt", "obj.names")
_SPLITS = ("train", "val", "test")


def nearest_config(files: list[LabelFile], home: Path) -> dict[str, Any]:
    """As ``read_config``, from the nearest list of classes. Without one, class 0 is text."""
    lists = [file for file in files if file.path.name in CLASS_LISTS]
    # The set's root lies two folders above labels/train, and above train/labels.
    depth = 2 if "labels" in home.parts[-2:] else 1
    for folder in (home, *home.parents[:depth]):
        paths = sorted(folder.glob("*.y*ml"))
        usual = [path for path in paths if path.stem in ("data", "dataset")]
        for candidates in (usual, paths):
            found = {
                path: config for path in candidates if (config := read_config(LabelFile(path)))
            }
            if len({str(config["names"]) for config in found.values()}) > 1:
                listed = " and ".join(path.name for path in found)
                raise InputError(f"{folder}: {listed} list other classes. Name one as the labels.")
            if found:
                return next(iter(found.values()))
        lists += [LabelFile(folder / name) for name in CLASS_LISTS if (folder / name).is_file()]
        if lists:
            return {"names": dict(enumerate(line for _, line in lists[0].lines()))}
    return {"names": {0: "text"}}


def read_config(file: LabelFile) -> dict[str, Any]:
    """The file's keys, with ``names`` by class index. Empty for some other program's file."""
    content = file.text().replace("\r\n", "\n").replace("\r", "\n")
    if not re.search(r"""^["']?names["']?\s*:""", content, re.MULTILINE):
        return {}
    import yaml  # slow to import, and every command loads this module

    try:
        # BaseLoader makes only strings, so a class called "no" does not become False.
        config = yaml.load(content, yaml.BaseLoader)
        names = config["names"]
        pairs = enumerate(names) if isinstance(names, list) else names.items()
        return {**config, "names": {int(index): name.strip() for index, name in pairs}}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{file}: {cause}. Write the classes as names: [text, ...].") from error


def split_images(file: LabelFile, config: dict[str, Any], split: str | None) -> Iterator[Path]:
    """The images of one split, which need not be named if all splits are the same."""
    entries = {name: config[name] for name in _SPLITS if config.get(name)}
    if split is None and len(set(map(str, entries.values()))) == 1:
        split = next(iter(entries))
    if split not in entries:
        choice = " or ".join(entries) or "a folder of labels"
        raise InputError(f"{file}: name one of its splits, with --split: {choice}.")
    # A path from another machine or under Ultralytics' own folder of sets falls back on this one.
    roots = [file.path.parent / config.get("path", ""), file.path.parent]
    listed = entries[split]
    for entry in [listed] if isinstance(listed, str) else listed:
        # Roboflow writes ../train/images for a folder that lies beside the file.
        places = (root / path for root in roots for path in (entry, entry.removeprefix("../")))
        place = next(filter(Path.exists, places), None)
        if place is None:
            raise InputError(f"{file}: the {split} images, {entry}, are not found. Mend the path.")
        if place.is_file():
            yield from (place.parent / line for _, line in LabelFile(place).lines())
        for folder in sorted(Path(folder) for folder, _, _ in os.walk(place)):
            yield from (folder / name for name in image_names(folder))


def label_path(image: Path) -> Path:
    """Where Ultralytics looks for an image's labels."""
    folders = f"{os.path.abspath(image.parent)}{os.sep}".rsplit(f"{os.sep}images{os.sep}", 1)
    return Path(f"{os.sep}labels{os.sep}".join(folders), f"{image.stem}.txt")
