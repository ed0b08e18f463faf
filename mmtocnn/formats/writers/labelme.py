"""Writing LabelMe's JSON file beside each image."""

import json
from pathlib import Path
from typing import Any

from mmtocnn.files import replacing
from mmtocnn.formats.corners import unpadded
from mmtocnn.formats.draft import DONT_CARE
from mmtocnn.formats.record import Record
from mmtocnn.formats.writers.tool_folder import ToolFolder


class LabelMeFolder(ToolFolder):
    """Each shape has the label ``text`` or ``###``, and its transcription as the description."""

    def label_files(self, image: Path) -> list[Path]:
        return [image.with_suffix(".json")]

    def write(self, record: Record, image: Path) -> None:
        assert record.size is not None
        regions = zip(record.polygons, record.texts, record.dont_care, strict=True)
        shapes: list[dict[str, Any]] = [
            {
                "label": DONT_CARE if dont_care else "text",
                "points": unpadded(polygon),
                "group_id": None,
                "description": text,
                "shape_type": "polygon",
                "flags": {},
            }
            for polygon, text, dont_care in regions
        ]
        document: dict[str, Any] = {
            "version": "5.0.0",
            "flags": {},
            "shapes": shapes,
            "imagePath": image.name,
            "imageData": None,
            "imageHeight": record.size[1],
            "imageWidth": record.size[0],
        }
        with replacing(self.label_files(image)[0], sync=False) as stream:
            stream.write(json.dumps(document).encode())
