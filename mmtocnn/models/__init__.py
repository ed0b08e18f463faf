"""TO-CNN's networks, as parts for MMDetection's detectors."""

import mmtocnn.compat  # noqa: F401  MMDetection's models cannot be imported before it.
from mmtocnn.models.backbones.dual_mobile import DualMobileNet, SceneMobileNet
from mmtocnn.models.backbones.dual_vgg import DualVGG
from mmtocnn.models.data_preprocessor import CropPreprocessor
from mmtocnn.models.dense_heads.carrier_head import CarrierHead
from mmtocnn.models.dense_heads.kernel_head import KernelHead
from mmtocnn.models.dense_heads.rpn_head import SparseRPNHead
from mmtocnn.models.detectors.compact import CompactTOCNN
from mmtocnn.models.detectors.scene import SceneTOCNN
from mmtocnn.models.detectors.tuned import TunedTOCNN
from mmtocnn.models.detectors.two_stage import TOCNN
from mmtocnn.models.necks.hourglass import HourglassNeck
from mmtocnn.models.ops.precision import Float32Linear
from mmtocnn.models.ops.roi_align import GatherRoIExtractor
from mmtocnn.models.roi_heads.oriented_head import OrientedHead
from mmtocnn.models.roi_heads.roi_head import TextRoIHead
from mmtocnn.models.task_modules.assigner import TextAssigner

__all__ = [
    "TOCNN",
    "CarrierHead",
    "CompactTOCNN",
    "CropPreprocessor",
    "DualMobileNet",
    "DualVGG",
    "Float32Linear",
    "GatherRoIExtractor",
    "HourglassNeck",
    "KernelHead",
    "OrientedHead",
    "SceneMobileNet",
    "SceneTOCNN",
    "SparseRPNHead",
    "TextAssigner",
    "TextRoIHead",
    "TunedTOCNN",
]
