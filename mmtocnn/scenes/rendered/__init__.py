"""Pages, screens and graphics from real renderers, with their words and lines labelled."""

from mmtocnn.scenes.rendered.generator import RenderedGenerator

__all__ = ["RenderedGenerator"]
