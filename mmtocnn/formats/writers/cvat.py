"""Writing COCO JSON as CVAT imports it."""

import json
from pathlib import Path
from typing import Any

from mmtocnn.files import replacing
from mmtocnn.formats.faults import Faults
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.record import Record
from mmtocnn.formats.writers.coco import object_entries, text_entries
from mmtocnn.formats.writers.tool_folder import ToolFolder


class CvatFolder(ToolFolder):
    """``images/default/`` and one file of annotations, in which every earlier entry stays.

    CVAT keeps only what is among a shape's attributes, so ``text`` and ``ignore`` stand there.
    """

    images = "images/default"

    def __init__(self, folder: Path, keep: bool = True) -> None:
        super().__init__(folder, keep)
        self._file = self.folder / "annotations" / "instances_default.json"
        self._document: dict[str, Any] = {"categories": [], "images": [], "annotations": []}
        if keep and self._file.exists():
            self._document = LabelFile(self._file).json()
        faults = Faults()
        with faults.at(self._file, expected="Mend this COCO file, or name another folder."):
            lists = {key: self._document[key] for key in ("categories", "images", "annotations")}
            self._ids = {k: max((int(e["id"]) for e in v), default=0) for k, v in lists.items()}
            self._categories = {entry["name"]: entry["id"] for entry in lists["categories"]}
            self._names = {entry["file_name"] for entry in lists["images"]}
        faults.raise_any()
        self._saved = len(self._names)

    def label_files(self, image: Path) -> list[Path]:
        return [self._file]

    def holds(self, image: Path) -> bool:
        return self._name(image) in self._names

    def write(self, record: Record, image: Path) -> None:
        assert record.size is not None
        for name in ("text", *(record.objects.classes if record.objects else ())):
            if name not in self._categories:
                self._categories[name] = self._add("categories", name=name, supercategory="")
        self._names.add(name := self._name(image))
        image_id = self._add("images", file_name=name, width=record.size[0], height=record.size[1])
        for entry in text_entries(record, self._categories["text"]):
            stated = {"text": entry.pop("text"), "ignore": bool(entry["iscrowd"])}
            entry.update(iscrowd=0, attributes={**entry.get("attributes", {}), **stated})
            self._add("annotations", image_id=image_id, **entry)
        for entry in object_entries(record, self._categories):
            self._add("annotations", image_id=image_id, segmentation=[], **entry)
        if len(self._names) >= 2 * self._saved + 50:  # A kill loses half at most.
            self.finish()

    def finish(self) -> None:
        if len(self._names) > self._saved:
            with replacing(self._file) as stream:
                stream.write(json.dumps(self._document).encode())
            self._saved = len(self._names)

    def _name(self, image: Path) -> str:
        copies = self.folder / self.images
        return image.relative_to(copies if image.is_relative_to(copies) else self.folder).as_posix()

    def _add(self, table: str, **entry: Any) -> int:
        self._ids[table] += 1
        self._document[table].append({"id": self._ids[table], **entry})
        return self._ids[table]
