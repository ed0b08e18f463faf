"""Any labelled set that ``mmtocnn.formats`` reads, as an MMDetection data set."""

import hashlib
import inspect
import os
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from mmdet.datasets import CocoDataset
from mmdet.registry import DATASETS
from mmengine.dataset import BaseDataset

from mmtocnn.datasets.label_level import infer_level
from mmtocnn.datasets.sampler import Draw
from mmtocnn.errors import InputError, MissingData
from mmtocnn.formats import check_records, locate, read_labels
from mmtocnn.formats.classes import CARRIER_CLASSES, OBJECT_CLASSES, as_carriers
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.parts import VAL_FRACTION, part_of
from mmtocnn.formats.record import Record
from mmtocnn.images import load_image
from mmtocnn.inference.kernels import LEVELS

TEXT_CLASS = 0
_CLASS_LISTS = {
    "ntu-utoi": OBJECT_CLASSES,
    "coco": CocoDataset.METAINFO["classes"],
    "carriers": tuple(CARRIER_CLASSES),
}
_READER_KEYS = [key for key in inspect.signature(read_labels).parameters if key != "faults"]
_ENDINGS = b"\xff\xd9", b"\xaeB`\x82"  # JPEG's last marker, and the checksum of PNG's last chunk
_TWO_LOADERS = ["LoadImageFromFile", "LoadScaled"]
_PIPELINE_KEYS = dict(long_side=None, background=1.0, link_words=False)
_SOURCE_KEYS = (*_READER_KEYS, "level", "repeat", *_PIPELINE_KEYS)


def class_names(object_classes: str | Sequence[str]) -> tuple[str, ...]:
    """The names that a config's ``object_classes`` stands for."""
    if not isinstance(object_classes, str):
        return tuple(name for item in object_classes for name in _CLASS_LISTS.get(item, [item]))
    if object_classes not in _CLASS_LISTS:
        raise InputError(
            f"dataset.object_classes is {object_classes!r}. Use a list of names, or one "
            f"of {', '.join(_CLASS_LISTS)}."
        )
    return tuple(_CLASS_LISTS[object_classes])


def _has_text(records: Sequence[Record]) -> bool:
    return any(not record.dont_care.all() for record in records)


def _check_endings(records: Sequence[Record]) -> None:
    """Decode each image that does not end as a whole JPEG, PNG or WebP does: it may be cut."""
    faults = Faults()
    for path in filter(None, (record.path for record in records)):
        with faults.at(str(path)), path.open("rb") as stream:
            start, size = stream.read(8), stream.seek(-4, os.SEEK_END) + 4
            is_whole_riff = start == b"RIFF" + (size - 8).to_bytes(4, "little", signed=True)
            if not (is_whole_riff or stream.read().endswith(_ENDINGS)):
                load_image(path, size=(8, 8))
    faults.raise_any()


@DATASETS.register_module()
class TextDataset(BaseDataset):
    """One or several sets in their original layouts. Images without text are kept.

    Example:
        ``dataset=dict(type="TextDataset", labels="data/MSRA-TD500/train", part="train")``

    Args:
        labels: a label file, folder or archive; or a list of sets to mix, each a path or a dict
            of ``read_labels``'s arguments. A dict may also give the set's own ``level``; how
            often to ``repeat`` it; its ``long_side`` for ``LoadRandomView``; ``background``, the
            loss weight from 0 to 1 of all that its labels leave out; and ``link_words``, to teach
            lines too by linking its words.
        level: whether the labels are each a ``"word"`` or a ``"line"``; ``"auto"`` infers it
            from their transcriptions. If given, those two are the classes, and words that name
            their ``line`` in an attribute give both. ``metainfo["level"]`` is the level of all
            the sets, or None if they differ.
        part: ``"all"``, ``"val"`` for the fixed validation part of each set, or ``"train"`` for
            the rest.
        val_fraction: the validation part's share of each set.
        object_classes: for stage 1, the classes that follow text: a list of names,
            ``"ntu-utoi"`` for the paper's 42, or ``"coco"``. A list may hold those two too.
            ``"carriers"`` merges the paper's classes into carriers, and drops the others.
        withhold: ``"objects"`` or ``"text"``, whose labels are dropped while their classes stay.
        kwargs: any key of a set's dict, such as ``images``, for each set that lacks it. The rest
            are ``BaseDataset``'s, such as ``pipeline`` and ``indices``.
    """

    def __init__(
        self,
        labels: str | Mapping | Sequence[str | Mapping],
        part: str = "all",
        val_fraction: float = VAL_FRACTION,
        object_classes: str | Sequence[str] = (),
        level: str | None = None,
        withhold: str | None = None,
        **kwargs: Any,
    ) -> None:
        if part not in ("all", "train", "val"):
            raise InputError(f"dataset.part is {part!r}. Use all, train or val.")
        if withhold not in (None, "objects", "text"):
            raise InputError(f"dataset.withhold is {withhold!r}. Use objects, text or None.")
        sources = [labels] if isinstance(labels, str | Mapping) else labels
        defaults = {key: kwargs.pop(key) for key in _SOURCE_KEYS if key in kwargs}
        self.sources: list[dict[str, Any]] = [
            defaults | (dict(labels=s) if isinstance(s, str) else dict(s)) for s in sources
        ]
        self.part, self.val_fraction, self.withhold = part, val_fraction, withhold
        self.level, self.object_classes = level, class_names(object_classes)
        self.classes = (*(LEVELS if level else ["text"]), *self.object_classes)
        steps = list(kwargs.pop("pipeline", ()))
        # MMDetection's inferencers need that first step. Here it would decode each image twice.
        if [s["type"] for s in steps[:2] if isinstance(s, Mapping)] == _TWO_LOADERS:
            del steps[0]
        kwargs["pipeline"] = steps
        metainfo = dict(classes=self.classes, palette=(0, 200, 0))
        super().__init__(metainfo=metainfo, serialize_data=False, **kwargs)

    def load_data_list(self) -> list[dict]:
        """One entry per image, after every image and label has been checked."""
        classes = {name: index for index, name in enumerate(self.classes)}
        records: list[Record] = []
        entries: list[dict] = []
        for number, source in enumerate(self.sources, start=1):
            whole = self._read(source)
            part = part_of(whole, self.part, self.val_fraction)
            if not part:
                raise InputError(
                    f"{source['labels']}: has too few images for a {self.part!r} part."
                )
            if len(self.sources) > 1:
                part = [replace(record, name=f"set{number}/{record.name}") for record in part]
            records += part
            level = self.level and source.get("level", self.level)
            if level == "auto":  # From the whole set, so that its parts agree.
                level = infer_level(whole, source["labels"]) if _has_text(whole) else "word"
            if level not in (None, *LEVELS):
                raise InputError(f"{source['labels']}: level is {level!r}. Use word, line or auto.")
            shared: dict[str, Any] = {k: source.get(k, v) for k, v in _PIPELINE_KEYS.items()}
            if not 0 <= shared["background"] <= 1:
                raise InputError(f"{source['labels']}: background must be from 0 to 1.")
            shared |= dict(classes=classes, level=level)
            repeat = 1 if self.test_mode else source.get("repeat", 1)
            entries += [dict(record=r, img_path=str(r.path), **shared) for r in part] * repeat
        levels = {entry["level"] for entry in entries}
        self._metainfo["level"] = levels.pop() if len(levels) == 1 else None
        check_records(records)
        _check_endings(records)
        if not self.test_mode and self.part != "val":
            self._check_text(records)
        if self.object_classes and self.withhold != "objects":
            self._check_objects(records)
        return entries

    def _read(self, source: dict[str, Any]) -> list[Record]:
        if "labels" not in source or not set(source) <= set(_SOURCE_KEYS):
            raise InputError(
                f"dataset.labels holds {source}. A set is a path, or a dict with labels and any "
                f"of {', '.join(_SOURCE_KEYS[1:])}."
            )
        if self.withhold == "objects":
            source = {**source, "objects": None}
        paths = {key: locate(source[key]) for key in ("labels", "images") if source.get(key)}
        if source.get("objects"):
            try:
                paths["objects"] = locate(source["objects"])
            except MissingData as error:
                raise MissingData(
                    f"{error}\nTo have a model label the objects, run: "
                    f"mmtocnn data label-objects {paths['labels']} {source['objects']}"
                ) from error
        arguments = {k: v for k, v in {**source, **paths}.items() if k in _READER_KEYS}
        records: list[Record] = read_labels(**arguments)
        if self.object_classes == _CLASS_LISTS["carriers"]:
            records = [replace(r, objects=r.objects and as_carriers(r.objects)) for r in records]
        if self.withhold == "text":
            return [record.only(np.zeros_like(record.dont_care)) for record in records]
        return [replace(record, objects=None) for record in records] if self.withhold else records

    @property
    def _place(self) -> str:
        return ", ".join(str(source["labels"]) for source in self.sources)

    def _check_text(self, records: list[Record]) -> None:
        in_stage_1 = self.object_classes and not self.level
        if not (in_stage_1 or self.withhold == "text" or _has_text(records)):
            raise InputError(
                f"{self._place}: its training images have no text label that counts, "
                "so the model would learn to find nothing. If the text has a class name of its "
                'own, add text_classes=["NAME"] beside these labels in the config.'
            )

    def _check_objects(self, records: list[Record]) -> None:
        found = {name for record in records if record.objects for name in record.objects.classes}
        if not found:
            raise InputError(
                f"{self._place}: has no object labels, and dataset.object_classes asks for them. "
                "Run: mmtocnn data label-objects LABELS OUT.json, and give OUT.json as the labels."
            )
        if unknown := sorted(found - set(self.object_classes)):
            raise InputError(
                f"{self._place}: the object classes {', '.join(unknown)} are not in "
                "dataset.object_classes. List them there, and set the box head's num_classes."
            )

    @cached_property
    def digest(self) -> str:
        """A hash of the images' names and labels."""
        digest = hashlib.sha256()
        for record in (entry["record"] for entry in self.data_list):
            parts = [record.name.encode(), record.polygons.round(2), record.dont_care]
            if record.objects and self.object_classes:
                parts += [record.objects.boxes.round(2), str(record.objects.classes).encode()]
            for part in parts:
                digest.update(np.asarray(part).tobytes())
        return digest.hexdigest()

    @cached_property
    def picture_digests(self) -> list[str]:
        """A hash of each image file's content."""
        paths = dict.fromkeys(entry["img_path"] for entry in self.data_list)
        return [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in paths]

    def get_data_info(self, idx: int) -> dict:
        """The entry of one image. Transforms add to it and leave the record as it is."""
        return dict(self.data_list[idx])

    def __getitem__(self, idx: int) -> dict:
        if not isinstance(idx, Draw):
            return super().__getitem__(idx)
        # MMDetection's transforms draw from the global generators, which are the caller's.
        states = np.random.get_state(), random.getstate()
        np.random.seed(idx.seed)
        random.seed(str(idx.seed))
        try:
            return super().__getitem__(idx)
        finally:
            np.random.set_state(states[0])
            random.setstate(states[1])
