"""Receipts, tickets and labels."""

from collections.abc import Callable

from mmtocnn.scenes.colours import WHITE
from mmtocnn.scenes.rendered import artwork
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.lettering import DotMatrix
from mmtocnn.scenes.rendered.markup import Box, div, placed, row


def receipts(rng: Assets) -> str:
    """Slips of paper side by side."""
    count, dotted = rng.choice([1, 2, 2, 3]), rng.chance(0.3)
    if dotted:
        rng.language = "en"
    parts, width = (
        [placed(Box(0, 0, rng.side, rng.side), artwork.photograph(rng))],
        rng.side / count,
    )
    for number in range(count):
        box = Box(number * width, 0, width, rng.side).inset(rng.uniform(2, 16))
        size = max(12, box.width / rng.uniform(17, 30))
        write = DotMatrix(rng, size) if dotted else str
        paper = rng.weighted({WHITE: 5, (240, 236, 222): 3, (250, 225, 225): 1, (250, 240, 170): 1})
        ink = rng.weighted({(15, 15, 15): 4, (80, 80, 85): 2, (125, 125, 130): 1, (70, 60, 150): 1})
        style = {"font_family": rng.font("mono", "mono", "sans"), "font_size": size, "color": ink}
        style |= {"line_height": f"{rng.uniform(1.05, 1.5):.2f}", "background": paper}
        content = _slip(rng, box, size, write)
        parts.append(
            placed(box, content, padding="1em", overflow="hidden", white_space="nowrap", **style)
        )
    return "".join(parts)


def _slip(rng: Assets, box: Box, size: float, write: Callable[[str], str]) -> list[str]:
    upper = rng.chance(0.6)

    def spread(*texts: str) -> str:
        return row(
            [div(write(text)) for text in texts], justify_content="space-between", gap="1.5em"
        )

    def centred(content: str, **style: object) -> str:
        return div(content, text_align="center", **style)

    def item() -> str:
        quantity = [rng.filled("#|# x|#.##|#####")] * rng.chance(0.5)
        return spread(rng.title(2, upper), *quantity, rng.filled("#.##|##.##|-#.##|$#.##|#,## A"))

    sections = {
        lambda: "".join(item() for _ in range(rng.randint(2, 6))): 5,
        lambda: spread(
            f"{rng.title(1, upper)}{rng.choice([':', ' :'])} {rng.code()}", rng.code()
        ): 4,
        lambda: (
            centred(write(rng.title(4, upper))) + centred(write(f"{rng.code()} {rng.title(2)}"))
        ): 3,
        lambda: centred(write(rng.title(2, upper)), font_size="1.6em", font_weight="700"): 1.5,
        lambda: div(
            border_top=f"{rng.choice(['2px dashed', '4px double', '1px solid'])}", margin=".5em 0"
        ): 2,
        lambda: f'<div class="art">{rng.choice("*=-") * int(box.width / size * 1.4)}</div>': 1.5,
        lambda: (
            centred(artwork.bar_code(rng, box.width * 0.7, size * 3))
            + centred(write(rng.filled("# ###### ######|############")))
        ): 1,
        lambda: centred(artwork.qr_code(rng, size * rng.uniform(4, 9)), margin=".4em"): 0.8,
    }
    return [rng.weighted(sections)() for _ in range(int(box.height / size / 2.2))]
