"""Choosing what kind of scene to draw, and labelling it."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import shapely
from PIL import Image

from mmtocnn.formats.record import Record
from mmtocnn.scenes.varied.backgrounds import in_folder, in_set
from mmtocnn.scenes.varied.camera import photographed, scanned
from mmtocnn.scenes.varied.fonts import Fonts
from mmtocnn.scenes.varied.pages import page, screen
from mmtocnn.scenes.varied.signs import photograph
from mmtocnn.scenes.varied.supplies import Supplies

SIDE = 640
# Each kind, its share of the scenes, and how often it goes through a camera.
_KINDS = ((photograph, 0.74, 0.85), (page, 0.14, 0.5), (screen, 0.12, 0.1))


class Studio:
    """Makes scenes from the given fonts and photographs.

    Args:
        backgrounds: folders of photographs, best without text: any in them stays unlabelled.
        fonts: folders of fonts. By default those of the system.
        labelled: labelled sets whose training images serve too, with their text wiped out.
    """

    def __init__(
        self,
        backgrounds: Sequence[Path] = (),
        fonts: Sequence[Path] = (),
        labelled: Sequence[Path] = (),
    ) -> None:
        self.fonts = Fonts(fonts)
        self.photographs = [*chain(*map(in_folder, backgrounds), *map(in_set, labelled))]

    def __str__(self) -> str:
        return (
            f"{len(self.fonts.latin)} Latin and {len(self.fonts.chinese)} Chinese font families, "
            f"{len(self.photographs)} backgrounds"
        )

    def make_scene(self, seed: int, index: int, size: int = SIDE) -> tuple[Image.Image, Record]:
        """A square RGB picture and its words, each with the number of its ``line``."""
        supplies = Supplies(Random(f"{seed}/{index}"), size, self.fonts, self.photographs)
        [(draw, _, through_camera)] = supplies.rng.choices(_KINDS, [k[1] for k in _KINDS])
        sheet = draw(supplies)
        picture = sheet.image.convert("RGB")
        if supplies.chance(through_camera):
            picture = photographed(supplies, picture)
        elif draw is page and supplies.chance(0.7):
            picture = scanned(supplies, picture)
        polygons = np.array([word.corners for word in sheet.words]).reshape(-1, 4, 2).round(1)
        shapes = shapely.polygons(polygons)
        shown = shapely.area(shapely.clip_by_rect(shapes, 0, 0, size, size)) / shapely.area(shapes)
        numbers: dict[object, int] = {}
        lines = [str(numbers.setdefault(word.line, len(numbers))) for word in sheet.words]
        record = Record(
            name=f"{seed}_{index:06d}",
            polygons=polygons,
            dont_care=shown < 0.5,
            texts=[word.text for word in sheet.words],
            size=picture.size,
            attributes={"line": lines},
        )
        return picture, record.only(shown > 0.05)
