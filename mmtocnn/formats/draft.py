"""What a format's reader fills in, image by image, and how that becomes records."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mmtocnn.errors import InputError
from mmtocnn.formats.corners import extent, numbers
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.image_finder import (
    ImageFinder,
    is_label_folder,
    usual_folders,
    without_image_suffix,
)
from mmtocnn.formats.label_files import LabelFile, archive_of
from mmtocnn.formats.record import Objects, Origin, Record
from mmtocnn.geometry.shapes import untangle
from mmtocnn.images import Orientation

DONT_CARE = "###"
"""The transcription that marks a don't-care region, since ICDAR 2015."""

# Also behind a further field, as in ICDAR MLT, and before a stray separator.
_MARKED = re.compile(rf"(?:^|,) ?{DONT_CARE}[ ,]*$")


class _Text(NamedTuple):
    place: str
    corners: list[float]
    text: str
    dont_care: bool
    attributes: dict[str, str] | None
    score: float | None


@dataclass(slots=True)
class Draft:
    """One image's labels while they are read. Corners are flat, as ``corners`` makes them."""

    origin: Origin
    path: Path | None
    orientation: Orientation
    size: tuple[int, int] | None
    name: str | None = None
    objects_labelled: bool = False
    objects_labelled_by: str | None = None
    texts: list[_Text] = field(default_factory=list)
    objects: list[tuple[list[float], str, bool]] = field(default_factory=list)

    def add_text(
        self,
        place: str,
        corners: list[float],
        text: object = None,
        dont_care: bool | None = None,
        attributes: dict[str, str] | None = None,
        score: float | None = None,
    ) -> None:
        """Add a region. If ``dont_care`` is None, the transcription ``###`` marks it so."""
        text = "" if text is None else str(text)
        if dont_care is None and _MARKED.search(text):
            text, dont_care = "", True
        self.texts.append(_Text(place, corners, text, bool(dont_care), attributes, score))

    def add_object(self, corners: list[float], name: str, crowd: bool = False) -> None:
        """Add an object, as the upright box around its corners."""
        self.objects.append((extent(corners), name, crowd))

    def record(self, name: str) -> Record:
        """The finished record."""
        texts = self.texts
        length = max([8, *(len(text.corners) for text in texts)])
        padded = [t.corners + t.corners[-2:] * ((length - len(t.corners)) // 2) for t in texts]
        keys = dict.fromkeys(key for text in texts for key in text.attributes or ())
        scored = texts and all(text.score is not None for text in texts)
        self.origin.places = [text.place for text in texts]
        return Record(
            name=name,
            polygons=np.array(padded, dtype=np.float64).reshape(-1, length // 2, 2),
            dont_care=np.array([text.dont_care for text in texts], dtype=bool),
            texts=[text.text for text in texts],
            scores=np.array([text.score for text in texts], dtype=np.float64) if scored else None,
            path=self.path,
            size=self.size,
            orientation=self.orientation,
            objects=self._finished_objects() if self.objects or self.objects_labelled else None,
            attributes={key: [(t.attributes or {}).get(key, "") for t in texts] for key in keys},
            origin=self.origin,
        )

    def _finished_objects(self) -> Objects:
        return Objects(
            boxes=np.array([box for box, _, _ in self.objects], dtype=np.float64).reshape(-1, 4),
            classes=[name for _, name, _ in self.objects],
            crowd=np.array([crowd for _, _, crowd in self.objects], dtype=bool),
            labelled_by=self.objects_labelled_by,
        )


@dataclass(frozen=True)
class Format:
    """A label format.

    Attributes:
        name: what ``--format`` calls it.
        suffixes: the extensions of its files.
        orientation: the pixels that its coordinates are for.
        recognises: whether a file looks like it.
        read: adds the images of some files to a set.
        one_file: whether a set is one file, rather than a file for each image.
        has_splits: whether one file holds several splits.
        refines: a more general format, which gives way where both are recognised.
    """

    name: str
    suffixes: tuple[str, ...]
    orientation: Orientation
    recognises: Callable[[LabelFile], bool]
    read: Callable[[list[LabelFile], "DraftSet"], None]
    one_file: bool = False
    has_splits: bool = False
    refines: str | None = None


class DraftSet:
    """A set while it is read.

    Attributes:
        home: the folder or archive that holds the label files.
        whole_folder: false if only one of its files was asked for.
        split: the split asked for, or None.
        faults: what was wrong so far.
    """

    def __init__(
        self, format: Format, path: Path, images: Path | None, split: str | None, faults: Faults
    ) -> None:
        if images is not None and not images.is_dir():
            raise InputError(f"{images}: no such folder. Name the folder that holds the images.")
        archive = archive_of(path)
        self._top = path
        self._nearby: dict[Path, tuple[str, ImageFinder]] = {}
        self.whole_folder = path.is_dir() or path == archive
        # Absolute, because the layouts go by the names of the folder and of its parents.
        self.home = Path(os.path.abspath(archive or (path if path.is_dir() else path.parent)))
        self.split, self.faults = split, faults
        self.drafts: list[Draft] = []
        self._orientation, self._images = format.orientation, images
        self.look_in([])

    def look_in(self, folders: Iterable[Path]) -> None:
        """Say where the format's layout puts images. A folder that the user named overrules it."""
        usual = [*folders, *usual_folders(self.home)]
        self.finder = ImageFinder([self._images] if self._images else usual)
        self._searched = ", ".join(self.finder.folders)

    def add_image(
        self, file: LabelFile, image: str, width: Any = None, height: Any = None
    ) -> Draft:
        """Start on an image, named as ``file`` names it, with the size that it states."""
        image = image.replace("\\", "/")
        return self._add(file, image, self.finder.find(image), width, height)

    def add_image_of(
        self, file: LabelFile, name: str, width: Any = None, height: Any = None
    ) -> Draft:
        """The same where each image has a file, which may lie in a subfolder of the set."""
        image = posixpath.join(self._surroundings(file)[0], name)
        return self._add(file, image, self.image_of(file, name), width, height)

    def image_of(self, file: LabelFile, name: str) -> Path | None:
        """The image of this name that goes with a file: near it, or in the same subfolder."""
        subfolder, nearby = self._surroundings(file)
        return nearby.at(name) or self.finder.at(posixpath.join(subfolder, name))

    def _surroundings(self, file: LabelFile) -> tuple[str, ImageFinder]:
        folder = file.path.parent
        if folder not in self._nearby:
            steps = folder.relative_to(self._top).parts if file.path != self._top else ()
            near = usual_folders(Path(os.path.abspath(folder)), nested=True) if steps else []
            subfolder = "/".join(step for step in steps if not is_label_folder(step))
            if archive_of(folder) and not any(
                Path(root, subfolder).is_dir() for root in self.finder.folders
            ):
                subfolder = subfolder.partition("/")[2]  # the folder that was zipped
            self._nearby[folder] = subfolder, ImageFinder([] if self._images else near)
        return self._nearby[folder]

    def _add(
        self, file: LabelFile, image: str, path: Path | None, width: Any, height: Any
    ) -> Draft:
        size = None
        if width and height:
            with self.faults.at(file, f"image {image}", "Its width and height are in pixels."):
                width, height = numbers([width, height])
                size = (round(width), round(height))
        origin = Origin(str(file), image, self._searched, [])
        self.drafts.append(Draft(origin, path, self._orientation, size))
        return self.drafts[-1]

    def records(self) -> list[Record]:
        """The finished records, each under the shortest name that no other image shares."""
        _untangle_quads([text.corners for draft in self.drafts for text in draft.texts])
        images = [draft.origin.image for draft in self.drafts]
        paths = [without_image_suffix(image) for image in images]
        names = [
            draft.name or posixpath.basename(path)
            for draft, path in zip(self.drafts, paths, strict=True)
        ]
        for longer in (paths, images):
            uses = Counter(names)
            names = [a if uses[a] == 1 else b for a, b in zip(names, longer, strict=True)]
        records = []
        taken: set[str | Path] = set()
        for draft, name in zip(self.drafts, names, strict=True):
            if name in taken or draft.path in taken:
                self.faults.append(
                    f"{draft.origin.file}: image {draft.path or name} is labelled twice. "
                    "Keep one entry."
                )
            else:
                taken.update((name, draft.path or name))
                records.append(draft.record(name))
        return records


def _untangle_quads(polygons: list[list[float]]) -> None:
    """Put four corners in order around their shape, in place, if their sides cross."""
    quads = [polygon for polygon in polygons if len(polygon) == 8]
    untangled, crossed = untangle(np.array(quads, dtype=np.float64).reshape(-1, 4, 2))
    for index in np.flatnonzero(crossed):
        quads[index][:] = untangled[index].ravel().tolist()
