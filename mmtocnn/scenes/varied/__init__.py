"""Signs, plates and lettering in many fonts, laid on photographs."""

from mmtocnn.scenes.varied.generator import VariedGenerator

__all__ = ["VariedGenerator"]
