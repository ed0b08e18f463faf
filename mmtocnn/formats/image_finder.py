"""Finding the image that a label names."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from mmtocnn.images import IMAGE_SUFFIXES

_LABEL_WORD = r"(gts?|labels?|annotations?|annots?|box(es)?)"


def is_label_folder(name: str) -> bool:
    """Whether a folder's name says only that it holds labels."""
    return bool(re.fullmatch(_LABEL_WORD, name, re.IGNORECASE))


def usual_folders(labels: Path, nested: bool = False) -> list[Path]:
    """Where the images of a folder of labels usually are, best first.

    Args:
        labels: an absolute path.
        nested: whether it is one of a set's subfolders, whose siblings' images are not its own.
    """
    names = ("images", "imgs", "img", "JPEGImages")
    folders = [labels, *(labels / name for name in names)]
    # train_gts goes with train_images.
    if split := re.fullmatch(rf"(.+[-_]){_LABEL_WORD}", labels.name, re.IGNORECASE):
        folders += [labels.parent / f"{split[1]}{name}" for name in names]
    if is_label_folder(labels.name) or not nested:
        folders += [labels.parent / name for name in names]
    return [*folders, labels.parent] if is_label_folder(labels.name) else folders


def without_image_suffix(name: str) -> str:
    """A file name or path without its extension, if that is an image's."""
    stem, dot, suffix = name.rpartition(".")
    return stem if dot and f".{suffix.lower()}" in IMAGE_SUFFIXES else name


class ImageFinder:
    """Looks for images under a few folders, best first, and lists each folder only once."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.folders = [str(folder) for folder in dict.fromkeys(folders) if folder.is_dir()]
        self._listings: dict[tuple[str, str], dict[str, list[str]]] = {}

    def find(self, image: str) -> tuple[Path | None, tuple[str, ...]]:
        """The file for a path, and the leading folders that were dropped to find it.

        They are dropped one by one where no folder has the whole path, as after a move from
        another machine; but never past a folder of images that exists and lacks this one.
        """
        steps = image.split("/")
        for start in range(len(steps)):
            subfolder = "/".join(steps[start:-1])
            if path := self.at("/".join(steps[start:])):
                return path, tuple(steps[:start])
            if any(self._listing(folder, subfolder) for folder in self.folders):
                break
        return None, ()

    def at(self, image: str) -> Path | None:
        """The file for a whole path, whose last extension may be absent. Case settles a tie."""
        subfolder, name = posixpath.split(image)
        stem = without_image_suffix(name)
        for folder in self.folders:
            found = self._listing(folder, subfolder).get(_folded(stem), [])
            if stem != name:
                found = [file for file in found if _folded(file) == _folded(name)]
                found = found or self._listing(folder, subfolder).get(_folded(name), [])
            if found:
                best = next((f for f in found if name in (f, without_image_suffix(f))), None)
                return Path(folder, subfolder, best or found[0])
        return None

    def _listing(self, folder: str, subfolder: str) -> dict[str, list[str]]:
        if (folder, subfolder) not in self._listings:
            listing = self._listings[folder, subfolder] = {}
            for file in image_names(Path(folder, subfolder)):
                listing.setdefault(_folded(without_image_suffix(file)), []).append(file)
        return self._listings[folder, subfolder]


def image_names(folder: Path) -> list[str]:
    """The sorted names of a folder's images; none if it cannot be listed."""
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return []
    return sorted(n for n in names if n.lower().endswith(IMAGE_SUFFIXES) and not n.startswith("."))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
