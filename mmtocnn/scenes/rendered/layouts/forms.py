"""Tables, invoices and forms."""

from mmtocnn.scenes.colours import BLACK, WHITE, Colour
from mmtocnn.scenes.rendered import artwork, lettering
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import Box, css, div, placed, row, tag

PENS = [(20, 30, 130), (25, 25, 30), (40, 60, 170), (150, 25, 30), (70, 70, 75)]


def form(rng: Assets) -> str:
    """A letterhead, then fields, choices, tables and small print."""
    size, accent = rng.between(11, 23), rng.choice([BLACK, rng.ink(WHITE, 110)])
    entry: dict[str, object] = {"font_family": rng.font("mono")}
    if rng.chance(0.5):
        entry = {"font_family": rng.font("hand"), "color": rng.choice(PENS), "font_size": "1.35em"}
    columns = max(2, int(rng.side / size / 8))
    sections = {
        lambda: table(rng, rng.randint(2, columns + 2), rng.randint(3, 12), accent): rng.choice(
            [2, 6]
        ),
        lambda: _fields(rng, max(1, columns // 3), entry): 4,
        lambda: _choices(rng): 1.5,
        lambda: _contents(rng): 1,
        lambda: div(rng.prose(rng.randint(10, 50)), font_size=f"{rng.uniform(0.85, 1)}em"): 1.5,
        lambda: _letterhead(rng, accent): 0.7,
    }
    parts = [_letterhead(rng, accent)]
    for _ in range(int(rng.side / size / 7) + 1):
        heading = div(rng.title(4), font_weight="700", color=accent) * rng.chance(0.5)
        parts.append(
            div([heading, rng.weighted(sections)()], margin_top=f"{rng.uniform(0.4, 1.6)}em")
        )
    font = rng.font("sans", "sans", "serif", "mono")
    return div(parts, font_size=size, font_family=font, padding=rng.uniform(10, 50))


def _letterhead(rng: Assets, accent: Colour) -> str:
    name = div(
        rng.title(3),
        font_size=f"{rng.uniform(1.4, 2.6)}em",
        font_family=rng.font("display", "sans"),
    )
    address = div([div([rng.title(2), rng.code()]) for _ in range(rng.randint(1, 4))])
    side = rng.uniform(110, 170)
    stamp = lettering.seal(rng, Box(0, 0, side, side), color=rng.choice([(200, 30, 40), *PENS]))
    marks = [
        artwork.icon(rng, 4, color=accent),
        artwork.qr_code(rng, side * 0.6),
        artwork.bar_code(rng, side, 36),
        div(stamp, position="relative", width=side, height=side, flex="none"),
    ]
    parts = rng.sample([name, address, rng.choice(marks)], 3)
    return row(parts, justify_content="space-between", gap="2em")


def table(rng: Assets, columns: int, rows: int, accent: Colour) -> str:
    """Columns of words and numbers under a heading, with or without rules."""
    patterns = [
        rng.amount_pattern() if rng.chance(0.75 if n else 0.3) else "" for n in range(columns)
    ]
    rule, ruling = (
        f"{rng.choice([1, 1, 2])}px solid",
        rng.choice(["border", "border", "border_top", ""]),
    )
    cell: dict[str, object] = {
        "padding": f"{rng.uniform(0.05, 0.5):.2f}em {0.3 if ruling == 'border' else 0.8}em"
    }
    cell |= {ruling: rule + rng.choice(["", " #8888"])} if ruling else {}
    head: dict[str, object] = rng.choice(
        [{}, {"background": "#8884"}, {"background": accent, "color": rng.ink(accent, 110)}]
    )
    lines = [tag("tr", [tag("th", rng.title(2), **cell) for _ in patterns], **head)]
    align, striped, blank = rng.choice(["end", "center"]), rng.chance(0.25), rng.choice([0, 0, 0.3])
    for number in range(rows):
        texts = [(rng.filled(p) if p else rng.title(3)) * (not rng.chance(blank)) for p in patterns]
        cells = [
            tag("td", text, text_align=align if p else None, direction="ltr" if p else None, **cell)
            for text, p in zip(texts, patterns, strict=True)
        ]
        lines.append(tag("tr", cells, background="#8882" if striped and number % 2 else None))
    return tag("table", lines, width=rng.choice(["100%", "100%", "100%", "70%"]))


def _fields(rng: Assets, most: int, entry: dict[str, object]) -> str:
    boxed, lines = rng.chance(0.35), []
    rule = f"1px {rng.choice(['solid', 'solid', 'dotted', 'none'])} {css(BLACK)}"
    for _ in range(rng.randint(2, 6)):
        fields = []
        for _ in range(rng.randint(1, most)):
            value = tag("span", rng.choice([rng.title(3), rng.title(2), rng.code(), ""]), **entry)
            if boxed:
                parts = div(rng.title(3), font_size=".85em"), div(value, min_height="1.3em")
                fields.append(
                    tag('div class="cell"', parts, flex="1", outline="1px solid", padding=3)
                )
            else:
                blank = div(
                    value, flex="1", border_bottom=rule, padding_inline=f"{rng.uniform(0, 2)}em"
                )
                fields.append(
                    row([div(rng.title(2) + ":"), blank], flex="1", align_items="baseline")
                )
        gap, margin = (0, 0) if boxed else ("1.5em", ".5em")
        lines.append(
            row(fields, gap=gap, margin_top=margin, align_items="stretch", white_space="nowrap")
        )
    return "".join(lines)


def _choices(rng: Assets) -> str:
    shape = rng.choice(
        ['<rect x="1" y="1" width="11" height="11"/>', '<circle cx="7" cy="7" r="6"/>']
    )
    tick = '<path d="M2 6l4 5l8-12" stroke-width="2"/>'
    options = [
        row([artwork.drawing(13, 13, shape + tick * rng.chance(0.3)), div(rng.title(2))])
        for _ in range(rng.randint(3, 12))
    ]
    return row(options, flex_wrap="wrap", gap=".4em 2em")


def _contents(rng: Assets) -> str:
    leader = div(flex="1", border_bottom="2px dotted", min_width="3em")
    lines = [
        [div(rng.title(5)), leader, div(rng.filled("#|##|##.##"))] for _ in range(rng.randint(3, 7))
    ]
    return "".join(row(line, align_items="baseline") for line in lines)


def puzzle(rng: Assets) -> str:
    """Grids of lone digits and letters, as in calendars, timetables and answer sheets."""
    grids, half = [], rng.side / 2
    for x, y in (0, 0), (0, half), (half, 0), (half, half):
        count, pattern = rng.randint(5, 13), rng.choice(["#", "#", "A", "#|##", "#|-#"])
        filled, rule = rng.uniform(0.4, 1), rng.choice(["1px solid", "1px solid #999", None])
        cells = [
            tag(
                'div class="cell"',
                rng.filled(pattern) * rng.chance(filled),
                outline=rule,
                align_content="center",
            )
            for _ in range(count**2)
        ]
        style = {"display": "grid", "grid": f"repeat({count},1fr)/repeat({count},1fr)"}
        size, font = half / count * rng.uniform(0.3, 0.55), rng.font("sans", "serif", "hand")
        style["font"] = f"{size:.0f}px/1 {font}"
        grids.append(
            placed(
                Box(x, y, half, half).inset(12),
                cells,
                text_align="center",
                direction="ltr",
                **style,
            )
        )
    return "".join(grids)
