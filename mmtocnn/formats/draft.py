"""What a format's reader fills in, image by image, and how that becomes records."""

import logging
import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mmtocnn.errors import InputError
from mmtocnn.formats.classes import choose_text_classes
from mmtocnn.formats.corners import extent, numbers, stacked
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.image_finder import (
    ImageFinder,
    is_label_folder,
    usual_folders,
    without_image_suffix,
)
from mmtocnn.formats.label_files import LabelFile, archive_of, flag
from mmtocnn.formats.record import Objects, Origin, Record
from mmtocnn.geometry.shapes import untangle
from mmtocnn.images import Orientation

DONT_CARE = "###"
"""The transcription that marks a don't-care region, since ICDAR 2015."""

# Also behind a further field, as in ICDAR MLT, and before a stray separator.
_MARKED = re.compile(rf"(?:^|,) ?{DONT_CARE}[ ,]*$")


def marked_dont_care(flags: Mapping[str, Any]) -> bool:
    """Whether a labelling tool's check boxes make a region don't-care."""
    return any(flag(flags.get(name)) for name in ("difficult", "ignore", "dont_care"))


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
        keys = dict.fromkeys(key for text in texts for key in text.attributes or ())
        scored = texts and all(text.score is not None for text in texts)
        self.origin.places = [text.place for text in texts]
        return Record(
            name=name,
            polygons=stacked([text.corners for text in texts]),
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
        folder_file: the name of a file that holds one folder's part of a larger set.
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
    folder_file: str | None = None


class DraftSet:
    """A set while it is read.

    Attributes:
        top: the labels, as the user named them.
        home: the folder or archive that holds the label files.
        whole_folder: false if only one of its files was asked for.
        split: the split asked for, or None.
        named_classes: the classes that the user says are text, or None.
        faults: what was wrong so far.
    """

    def __init__(
        self,
        format: Format,
        path: Path,
        faults: Faults,
        images: Path | None = None,
        split: str | None = None,
        named_classes: Collection[str] | None = None,
    ) -> None:
        if images is not None and not images.is_dir():
            raise InputError(f"{images}: no such folder. Name the folder that holds the images.")
        self._archive = archive_of(path)
        self.whole_folder = path.is_dir() or path == self._archive
        # Absolute, because the layouts go by the names of the folder and of its parents.
        self.home = Path(os.path.abspath(self._archive or (path if path.is_dir() else path.parent)))
        self.top, self.split, self.named_classes, self.faults = path, split, named_classes, faults
        self.drafts: list[Draft] = []
        self._orientation, self._images = format.orientation, images
        self._nearby: dict[Path, tuple[str, ImageFinder]] = {}
        self._dropped: list[tuple[Draft, tuple[str, ...]]] = []
        self.look_in([])

    def text_classes(self, classes: Collection[str]) -> set[str]:
        """Those of the set's classes that are text."""
        return choose_text_classes(classes, self.named_classes, self.top)

    def passes_over(self, file: LabelFile, name: str) -> bool:
        """Whether a file that does not look like labels has no image either. If so, say it."""
        stray = file.path != self.top and self.image_of(file, name) is None
        if stray:
            logging.getLogger(__name__).warning("%s: passed over, as it holds no labels.", file)
        return stray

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
        path, dropped = self.finder.find(image)
        draft = self.add_found(file, image, path, width, height)
        if path is not None:
            self._dropped.append((draft, dropped))
        return draft

    def add_image_of(
        self, file: LabelFile, name: str, width: Any = None, height: Any = None
    ) -> Draft:
        """The same where each image has a file, which may lie in a subfolder of the set."""
        path = self.image_of(file, name)
        return self.add_found(file, self.name_of(file, name), path, width, height)

    def name_of(self, file: LabelFile, name: str) -> str:
        """An image's name behind the subfolder of its label file."""
        return posixpath.join(self._surroundings(file)[0], name)

    def image_of(self, file: LabelFile, name: str) -> Path | None:
        """The image of this name that goes with a file: near it, or in the same subfolder."""
        subfolder, nearby = self._surroundings(file)
        return nearby.at(name) or self.finder.at(posixpath.join(subfolder, name))

    def _surroundings(self, file: LabelFile) -> tuple[str, ImageFinder]:
        folder = file.path.parent
        if folder not in self._nearby:
            steps = folder.relative_to(self.top).parts if file.path != self.top else ()
            near = usual_folders(Path(os.path.abspath(folder)), nested=True) if steps else []
            subfolder = "/".join(step for step in steps if not is_label_folder(step))
            if self._archive and not any(
                Path(root, subfolder).is_dir() for root in self.finder.folders
            ):
                subfolder = subfolder.partition("/")[2]  # the folder that was zipped
            self._nearby[folder] = subfolder, ImageFinder([] if self._images else near)
        return self._nearby[folder]

    def add_found(
        self, file: LabelFile, image: str, path: Path | None, width: Any, height: Any
    ) -> Draft:
        """Start on an image that has been looked for."""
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
        self._unbind_namesakes()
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

    def _unbind_namesakes(self) -> None:
        """Where ``day1/1.jpg`` is found whole, a ``1.jpg`` is not the missing ``day2/1.jpg``."""
        used = {dropped for _, dropped in self._dropped}
        for draft, dropped in self._dropped:
            # A path from another machine says nothing about those that were written for this one.
            fewest = 1 if dropped and re.fullmatch(r"|\w:|\.\.", dropped[0]) else 0
            if any(dropped[:count] in used for count in range(fewest, len(dropped))):
                draft.path = None


def _untangle_quads(polygons: list[list[float]]) -> None:
    """Put four corners in order around their shape, in place, if their sides cross."""
    quads = [polygon for polygon in polygons if len(polygon) == 8]
    untangled, crossed = untangle(np.array(quads, dtype=np.float64).reshape(-1, 4, 2))
    for index in np.flatnonzero(crossed):
        quads[index][:] = untangled[index].ravel().tolist()
