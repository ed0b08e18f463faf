"""Writing records in other tools' label formats."""

from mmtocnn.formats.writers.cvat import CvatFolder
from mmtocnn.formats.writers.labelme import LabelMeFolder
from mmtocnn.formats.writers.paddleocr import PaddleOcrFolder
from mmtocnn.formats.writers.tool_folder import ToolFolder
from mmtocnn.formats.writers.yolo import YoloFolder

TOOLS: dict[str, type[ToolFolder]] = {
    "labelme": LabelMeFolder,
    "paddleocr": PaddleOcrFolder,
    "yolo": YoloFolder,
    "coco": CvatFolder,
}
