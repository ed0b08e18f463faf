"""Writing PPOCRLabel's ``Label.txt`` in each folder of images."""

import json
import re
from pathlib import Path

from mmtocnn.errors import InputError
from mmtocnn.formats.corners import unpadded
from mmtocnn.formats.draft import DONT_CARE
from mmtocnn.formats.record import Record
from mmtocnn.formats.writers.tool_folder import ToolFolder

# PPOCRLabel respells these three words anywhere in a line, transcriptions included.
_RESPELT = re.compile(r"(?<=tru)e|(?<=fals)e|(?<=nul)l")


class PaddleOcrFolder(ToolFolder):
    """Appends a line for each image, and changes none.

    When PPOCRLabel saves, it keeps in ``Label.txt`` only the images that ``fileState.txt`` lists
    as checked. So labels are listed there, while a model's also go into ``Cache.cach``, where
    PPOCRLabel keeps its own unchecked ones.
    """

    def __init__(self, folder: Path, keep: bool = True) -> None:
        super().__init__(folder, keep)
        self._listed: dict[Path, set[str]] = {}

    def label_files(self, image: Path) -> list[Path]:
        return [image.with_name(name) for name in ("Label.txt", "Cache.cach", "fileState.txt")]

    def holds(self, image: Path) -> bool:
        if image.parent not in self._listed:
            lines = (line for file in self.label_files(image) for line in self._open(file))
            keys = (line.partition("\t")[0].replace("\\", "/") for line in lines)
            self._listed[image.parent] = {key.rpartition("/")[2] for key in keys}
        return image.name in self._listed[image.parent]

    def write(self, record: Record, image: Path) -> None:
        key = f"{image.parent.name}/{image.name}"
        if re.search("[\t\r\n\ud800-\udfff]", key):
            raise InputError(f"{image}: Label.txt cannot hold this name. Rename the image.")
        self.holds(image)
        self._listed[image.parent].add(image.name)
        regions = zip(record.polygons, record.texts, record.dont_care, strict=True)
        words = [
            {"transcription": DONT_CARE if dont_care else text, "points": unpadded(polygon)}
            for polygon, text, dont_care in regions
        ]
        listed = json.dumps(words, ensure_ascii=False)
        line = f"{key}\t" + _RESPELT.sub(lambda letter: f"\\u{ord(letter[0]):04x}", listed)
        labels, cache, checked = self.label_files(image)
        _append(labels, line)
        _append(*((checked, f"{key}\t1") if record.scores is None else (cache, line)))

    def _open(self, file: Path) -> list[str]:
        """The lines that are kept of a file."""
        if not self.keep:
            file.unlink(missing_ok=True)
        try:
            return file.read_text(encoding="utf-8").split("\n") if file.exists() else []
        except UnicodeDecodeError as error:
            raise InputError(f"{file}: PPOCRLabel needs UTF-8. Save it as that.") from error


def _append(file: Path, line: str) -> None:
    with file.open("a+b") as stream:
        stream.seek(max(0, stream.tell() - 1))
        start = "" if stream.read() in (b"", b"\n") else "\n"
        stream.write(f"{start}{line}\n".encode(errors="replace"))
