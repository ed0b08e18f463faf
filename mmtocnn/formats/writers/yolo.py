"""Writing Ultralytics' oriented boxes."""

from functools import cached_property
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.files import replacing
from mmtocnn.formats.classes import names_text
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.readers.yolo_config import label_path, read_config
from mmtocnn.formats.record import Record
from mmtocnn.formats.writers.tool_folder import ToolFolder
from mmtocnn.geometry.rectangles import as_quads

_CONFIG = """\
train: {images}
val: {images}  # Hold some images out, and name their folder here.
names:
  0: text
"""


class YoloFolder(ToolFolder):
    """``images/``, ``labels/`` and ``data.yaml``. The format has no text and no don't-care."""

    images = "images"

    def can_stay(self, image: Path) -> bool:
        return super().can_stay(image) and label_path(image).is_relative_to(self.folder)

    def label_files(self, image: Path) -> list[Path]:
        return [label_path(image)]

    def write(self, record: Record, image: Path) -> None:
        assert record.size is not None
        if not (self.folder / "data.yaml").exists():
            images = self.images if image.is_relative_to(self.folder / self.images) else "."
            with replacing(self.folder / "data.yaml") as stream:
                stream.write(_CONFIG.format(images=images).encode())
        # Ultralytics drops the whole image if one corner lies outside it.
        quads = (as_quads(record.polygons[~record.dont_care]) / record.size).clip(0, 1)
        lines = [f"{self._index} {' '.join(f'{v:.6f}' for v in quad.flat)}\n" for quad in quads]
        with replacing(label_path(image), sync=False) as stream:
            stream.write("".join(lines).encode())

    @cached_property
    def _index(self) -> int:
        """The text class, in a ``data.yaml`` that may be the user's."""
        config = LabelFile(self.folder / "data.yaml")
        names = read_config(config).get("names", {})
        for index, name in names.items():
            if names_text(name) or len(names) == 1:
                return int(index)
        raise InputError(f"{config}: has no class called text. Add one, or name another folder.")
