"""Drawn streets, in which the object that marks lie on tells whether they are text."""

from mmtocnn.scenes.street.generator import StreetGenerator, make_scene

__all__ = ["StreetGenerator", "make_scene"]
