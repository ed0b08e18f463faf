"""Generated training data. Each generator has a folder, and is a ``SceneGenerator``."""

from mmtocnn.scenes.folder import write_scenes
from mmtocnn.scenes.generator import SceneGenerator
from mmtocnn.scenes.street import make_scene

__all__ = ["SceneGenerator", "make_scene", "write_scenes"]
