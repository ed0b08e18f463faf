"""Charts and maps."""

from mmtocnn.scenes.colours import WHITE
from mmtocnn.scenes.rendered import artwork, lettering
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import Box, css, div, fitted, placed, split


def charts(rng: Assets) -> str:
    """A few charts and maps."""
    parts = []
    for box in split(rng, Box(0, 0, rng.side, rng.side), rng.randint(2, 4)):
        content = rng.weighted({_chart: 3, _map: 2})(rng, Box(0, 0, box.width, box.height))
        parts.append(placed(box, content, font_family=rng.font("sans", "sans", "serif")))
    return "".join(parts)


def _chart(rng: Assets, box: Box) -> list[str]:
    size, colour, bars = rng.uniform(11, 18), rng.ink(WHITE), rng.chance(0.6)
    left, top = 5.5 * size, 2.5 * size
    plot = Box(left, top, max(box.width - left - size, 1), max(box.height - top - 5 * size, 1))
    parts = [
        placed(plot, border="1px solid"),
        fitted(Box(left, 4, plot.width, 1.7 * size), rng.title(5)),
        fitted(Box(2, top, 1.5 * size, plot.height), rng.title(3), 0.95, "rotate(-90deg)"),
    ]
    ticks, unit = int(plot.height / size / 2.5) + 1, rng.choice([1, 1, 2, 0.5, 0.25, 10, 500])
    first = rng.choice([0, -ticks // 2])
    for tick in range(ticks + 1):
        y, label = top + plot.height * (1 - tick / ticks), f"{(first + tick) * unit:g}"
        parts.append(placed(Box(left - 4, y, plot.width, 1), background="#8886"))
        room = Box(0, y - size * 0.6, left - 8, size)
        parts.append(placed(room, label, font_size=size, text_align="right", direction="ltr"))
    count, degrees = int(plot.width / size / 3.5) + 1, rng.choice([0, -45, -45, -90, 30])
    step, bottom = plot.width / count, top + plot.height
    for x in (left + n * step for n in range(count)):
        height = plot.height * rng.uniform(0.1, 0.85)
        label = rng.title(1) if degrees else rng.filled("20##")
        room = Box(x, bottom + 4, step, size * (4.3 if degrees else 1.3))
        parts.append(fitted(room, label, 0.85, f"rotate({degrees}deg)"))
        mark = Box(x + step / 4, bottom - height, step / 2, height if bars else 6)
        parts.append(placed(mark, background=colour))
        parts.append(
            fitted(Box(x, mark.top - size * 1.3, step, size * 1.2), rng.filled("#|##|#.#"))
        )
    return parts


def _map(rng: Assets, box: Box) -> list[str]:
    land = rng.choice([(238, 234, 224), (215, 232, 205), (226, 230, 236)])
    parts = [placed(box, background=land)]
    for _ in range(12):
        colour = rng.choice([WHITE, WHITE, (250, 210, 120), (160, 200, 240), (170, 160, 150)])
        parts.append(
            artwork.scribble(rng, box.inset(30), 3, color=colour, stroke_width=rng.between(1, 8))
        )
    halo = {"_webkit_text_stroke": f".2em {css(land)}", "paint_order": "stroke"}
    for cell in split(rng, box, int(box.width * box.height / 13000) + 1):
        ink, turn = rng.ink(land, 100), f"rotate({rng.uniform(-90, 90) * rng.chance(0.6):.0f}deg)"
        if rng.chance(0.15) and cell.width > cell.height > 70:
            parts.append(lettering.curved(rng, cell, color=ink))
        else:
            name = div([artwork.icon(rng) * rng.chance(0.2), rng.title(2)], **halo)
            parts.append(fitted(cell, name, rng.uniform(0.6, 0.95), turn, color=ink))
    return parts
