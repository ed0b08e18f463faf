"""Drawing a photograph with signs, and labelling it."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from PIL import Image

from mmtocnn.formats.record import Record
from mmtocnn.scenes.backgrounds import in_folder, in_set
from mmtocnn.scenes.fonts import Fonts
from mmtocnn.scenes.generator import SceneGenerator, scene_name
from mmtocnn.scenes.labels import record_of
from mmtocnn.scenes.varied.assets import Assets
from mmtocnn.scenes.varied.camera import photographed
from mmtocnn.scenes.varied.signs import photograph


class VariedGenerator(SceneGenerator):
    """Makes scenes from the given fonts and photographs. Each word has a ``line`` number.

    Args:
        backgrounds: folders of photographs, best without text: any in them stays unlabelled.
        fonts: folders of fonts. By default those of the system.
        labelled: labelled sets whose training images serve too, with their text wiped out.
    """

    kind, default_size, min_size = "varied", 640, 256

    def __init__(
        self,
        backgrounds: Sequence[Path] = (),
        fonts: Sequence[Path] = (),
        labelled: Sequence[Path] = (),
    ) -> None:
        self.fonts = Fonts(fonts)
        self.photographs = [*chain(*map(in_folder, backgrounds), *map(in_set, labelled))]
        self.assets = (
            f"{len(self.fonts.latin)} Latin and {len(self.fonts.chinese)} Chinese font families "
            f"on {len(self.photographs)} backgrounds"
        )

    def make_scene(self, seed: int, index: int, size: int) -> tuple[Image.Image, Record]:
        rng = Assets(f"{seed}/{index}", size, self.fonts, self.photographs)
        sheet, objects = photograph(rng)
        picture = sheet.image.convert("RGB")
        if rng.chance(0.85):
            picture = photographed(rng, picture)
        return picture, record_of(scene_name(seed, index), sheet.words, size, objects)
