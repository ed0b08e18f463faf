"""PP-OCRv6 small's detector from ``rapidocr``, as the peer that ours is compared with."""

from pathlib import Path

import numpy as np
import rapidocr
from rapidocr.utils.process_img import get_rotate_crop_image

from mmtocnn import FoundText

PHOTOGRAPH_SIDE, PAGE_SIDE = 736, 1280


class Peer:
    """Finds lines, with the picture's long side at most ``side``."""

    def __init__(self, side: int, engine: str = "onnxruntime") -> None:
        model = Path(rapidocr.__file__).parent / "models" / "PP-OCRv6_det_small.onnx"
        settings = {
            "Global.max_side_len": side,
            "Global.log_level": "error",
            "Det.limit_side_len": 32,
            "Det.engine_type": rapidocr.EngineType(engine),
            "Det.model_path": str(model),
        }
        self._ocr = rapidocr.RapidOCR(params=settings)

    def __call__(self, bgr: np.ndarray) -> FoundText:
        boxes = getattr(self._ocr(bgr, use_cls=False, use_rec=False), "boxes", None)
        return (
            FoundText() if boxes is None else FoundText(np.array(boxes, float), np.ones(len(boxes)))
        )

    @staticmethod
    def crops(found: FoundText, rgb: np.ndarray) -> list[np.ndarray]:
        """Cut as it cuts them, but from the picture at its full size."""
        return [get_rotate_crop_image(rgb, quad.astype(np.float32)) for quad in found.polygons]
