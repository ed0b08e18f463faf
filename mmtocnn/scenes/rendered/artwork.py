"""All that is not text: photographs, patterns, icons, bar codes and scribbles."""

from html import escape

import segno

from mmtocnn.scenes.colours import Colour
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import Box, css, div, tag

# Faces, animals, food and vehicles, none of which bears letters.
_EMOJI = [*range(0x1F600, 0x1F634), *range(0x1F400, 0x1F43E), *range(0x1F330, 0x1F37A)]


def photograph(rng: Assets, **style: object) -> str:
    """A photograph that fills its parent, or without any a pattern."""
    size = {"width": "100%", "height": "100%", "display": "block"} | style
    if not rng.photographs:
        return div(background=pattern(rng, rng.colour(), rng.colour()), **size)
    address = escape(rng.choice(rng.photographs).path.resolve().as_uri())
    return tag(f'img src="{address}"', object_fit="cover", **size).removesuffix("</img>")


def pattern(rng: Assets, paper: Colour, ink: tuple) -> str:
    """A CSS background of stripes, dots, checks or rays."""
    step, one, other = rng.between(5, 50), css(ink), css(paper)
    angle, tile = rng.choice([0, 90, 45, rng.randrange(180)]), f"0 0/{step:.0f}px {step:.0f}px"
    layer = rng.choice(
        [
            f"repeating-linear-gradient({angle}deg,{one} 0 {step / 3}px,#0000 0 {step}px)",
            f"radial-gradient({one} {rng.randint(15, 45)}%,#0000 0) {tile}",
            f"conic-gradient({one} 25%,#0000 0 50%,{one} 0 75%,#0000 0) {tile}",
            f"repeating-conic-gradient({one} 0 {step / 6}deg,#0000 0 {step / 2}deg)",
        ]
    )
    return f"{layer},{other}"


def icon(rng: Assets, size: float = 1.2, **style: object) -> str:
    """An icon or an emoji, ``size`` ems high."""
    family, character = "Noto Color Emoji", chr(rng.choice(_EMOJI))
    if rng.icons and rng.chance(0.8):
        family = rng.choice(list(rng.icons))
        character = rng.choice(rng.icons[family])
    font = f"400 {size:.2f}em/1 '{escape(family)}'"
    return tag('span class="art"', character, font=font, **style)


def drawing(width: float, height: float, shapes: str, **style: object) -> str:
    """SVG shapes in the colour of the text."""
    opening = f'svg width="{width:.1f}" height="{height:.1f}"'
    return tag(
        opening, shapes, **{"fill": "none", "stroke": "currentColor", "flex": "none"} | style
    )


def bar_code(rng: Assets, width: float, height: float) -> str:
    """Bars of random widths."""
    x, bars, unit = 0.0, "", rng.uniform(1, 2.4)
    while x < width - 4 * unit:
        bar = unit * rng.choice([1, 1, 2, 3])
        bars += f"M{x:.1f} 0h{bar:.1f}v{height:.0f}h{-bar:.1f}z"
        x += bar + unit * rng.choice([1, 1, 2, 3])
    return drawing(width, height, f'<path d="{bars}" fill="currentColor" stroke="none"/>')


def qr_code(rng: Assets, side: float) -> str:
    """A real QR code."""
    code = segno.make_qr(rng.randbytes(rng.randint(4, 50)).hex(), mask=rng.randrange(8))
    cells = (f"M{x} {y}.5h1" for y, r in enumerate(code.matrix) for x, on in enumerate(r) if on)
    scale = side / len(code.matrix)
    path = f'<path d="{"".join(cells)}" transform="scale({scale})" shape-rendering="crispEdges"/>'
    return drawing(side, side, path)


def scribble(rng: Assets, box: Box, curves: int = 5, **style: object) -> str:
    """A wandering line, as a road, a doodle or a crack."""

    def point() -> str:
        return f"{rng.uniform(0, box.width):.0f} {rng.uniform(0, box.height):.0f}"

    path = f"M{point()}" + "".join(f"S{point()} {point()}" for _ in range(curves))
    place = {"position": "absolute", "left": box.left, "top": box.top}
    return drawing(box.width, box.height, f'<path d="{path}"/>', **place, **style)
