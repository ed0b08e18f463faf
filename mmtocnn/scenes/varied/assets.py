"""What one scene is made of: its random choices, fonts and photographs."""

from collections.abc import Sequence

from PIL import Image, ImageOps

from mmtocnn.scenes.backgrounds import Background
from mmtocnn.scenes.fonts import Fonts
from mmtocnn.scenes.sampler import Sampler


class Assets(Sampler):
    """Random choices for a scene whose side is ``side`` pixels."""

    def __init__(
        self, seed: str, side: int, fonts: Fonts, photographs: Sequence[Background]
    ) -> None:
        super().__init__(seed)
        self.side, self.fonts, self.photographs = side, fonts, photographs

    def chinese(self, share: float) -> bool:
        """True that often, if any font can write Chinese."""
        return self.chance(share) and bool(self.fonts.chinese)

    def picture(self, width: int, height: int) -> Image.Image:
        """A part of a photograph, or without any, clouds of colour."""
        if not self.photographs:
            cells = self.randint(2, 24)
            noise = Image.frombytes("RGB", (cells, cells), self.randbytes(3 * cells**2))
            return noise.resize((width, height), Image.Resampling.BICUBIC)
        part = self.choice(self.photographs).part(self, width, height)
        return ImageOps.mirror(part) if self.chance(0.5) else part
