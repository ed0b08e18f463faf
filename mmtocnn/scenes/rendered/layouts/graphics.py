"""Designed graphics: banners, posters, covers, packaging, slides and memes."""

from mmtocnn.scenes.colours import BLACK, WHITE, Colour
from mmtocnn.scenes.rendered import artwork, corpus, lettering
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import Box, css, div, fitted, placed, row, split, tag


def graphics(rng: Assets) -> str:
    """One design, or a few side by side."""
    count = rng.weighted({1: 5, 2: 3, 3: 2, 5: 1})
    panels = split(rng, Box(0, 0, rng.side, rng.side), count)
    return "".join(placed(p, _design(rng, Box(0, 0, p.width, p.height))) for p in panels)


def _design(rng: Assets, box: Box) -> str:
    paper, ground = (
        rng.colour(),
        rng.weighted({"flat": 3, "fade": 2, "pattern": 1, "photograph": 5}),
    )
    veil = rng.choice([0, 0, 0.3, 0.55]) if ground == "photograph" else 0.75
    background = {
        "fade": f"linear-gradient({rng.randrange(360)}deg,{css(paper)},{css(rng.colour())})",
        "pattern": artwork.pattern(rng, paper, rng.colour()),
    }.get(ground, paper)
    parts = [placed(box, artwork.photograph(rng) * (ground == "photograph"), background=background)]
    parts.append(placed(box, background=(*paper, veil * rng.uniform(0.7, 1))))
    count = max(1, round(rng.between(6, 30) * box.width * box.height / rng.side**2))
    count = 1 if rng.chance(0.03) else count
    for cell in split(rng, box.inset(6), count, rng.uniform(1.5, 4)):
        parts.append(_block(rng, cell.inset(3), paper, busy=veil < 0.5))
    return "".join(parts)


def _block(rng: Assets, box: Box, paper: Colour, busy: bool) -> str:
    language = rng.language
    if rng.chance(0.2):
        rng.language = "en"
    board = ""
    if rng.chance(0.35 if busy else 0.2):
        paper, busy = rng.colour(), False
        border = f"{rng.randint(0, 4)}px solid {css(rng.colour())}"
        board = placed(box, background=paper, border_radius=rng.choice([0, 8, 24]), border=border)
        box = box.inset(min(box.width, box.height) * 0.08)
    ink, side = rng.ink(paper, 85), min(box.width, box.height)
    style = {
        "color": ink,
        "font_family": rng.font("display", "display", "display", "sans", "serif"),
    }
    style["font_weight"] = rng.choice(["400", "700", "700", "900"])
    if busy:
        style["text_shadow"] = f"0 0 .08em {css(rng.ink(ink, 110))}," * 2 + "0 0 #0000"
    kind = rng.weighted(
        {
            "headline": 10,
            "paragraph": 2 * (not busy),
            "curve": 1.8 * (side > 70 and box.width > 1.2 * box.height),
            "seal": 2.5 * (side > 130),
            "column": (box.height > 0.7 * box.width)
            * (9 if rng.language in corpus.SQUARE else 1.5),
            "art": 2,
        }
    )
    if kind == "headline":
        content = _headline(rng, box, ink, paper, style)
    elif kind == "paragraph":
        size = rng.between(11, 26)
        text = rng.prose(max(2, int(box.width * box.height / size**2 / rng.uniform(4.5, 7))))
        style |= {
            "font_family": rng.font("sans", "serif"),
            "font_weight": rng.choice(["400", "700"]),
        }
        align = rng.choice(["start", "center"])
        content = placed(box, text, font_size=size, text_align=align, overflow="hidden", **style)
    elif kind == "column":
        columns = lettering.upright_column(rng, rng.randint(1, 3))
        content = fitted(box, columns, **style | _effect(rng, ink, paper))
    elif kind == "art":
        content = _art(rng, box, ink)
    else:
        content = (lettering.curved if kind == "curve" else lettering.seal)(rng, box, **style)
    rng.language = language
    return board + content


def _headline(rng: Assets, box: Box, ink: Colour, paper: Colour, style: dict) -> str:
    lines = []
    for number in range(rng.weighted({1: 4, 2: 4, 3: 2, 5: 1})):
        text = rng.weighted(
            {rng.title(rng.choice([1, 2, 4])): 10, rng.code(): 1, rng.filled("A|#|##%"): 0.6}
        )
        if rng.chance(0.1):
            text = f"{artwork.icon(rng, 1)} {text}"
        elif rng.chance(0.12):
            text += rng.choice("!?.:")
        own = _effect(rng, ink, paper)
        if rng.language in corpus.SEPARATE_LETTERS and rng.chance(0.22):
            own["letter_spacing"] = f"{rng.between(0.06, 0.6):.2f}em"
        if number and rng.chance(0.5):
            own["font_family"] = rng.font("display", "sans", "hand")
        size = f"{rng.between(0.35, 1.2) if number else 1:.2f}em"
        lines.append(
            div(text, font_size=size, font_style=rng.weighted({None: 6, "italic": 1}), **own)
        )
    degrees = rng.weighted({0: 14, rng.uniform(-12, 12): 3, rng.uniform(-50, 50): 1.5})
    if box.height > 1.3 * box.width and rng.chance(0.4):
        degrees = rng.choice([90, -90])
    skew, squeeze = (
        rng.uniform(-15, 15) * rng.chance(0.12),
        rng.between(0.6, 1.3) if rng.chance(0.2) else 1,
    )
    turn = f"rotate({degrees:.1f}deg) skewY({skew:.1f}deg) scaleX({squeeze:.2f})"
    align, leading = rng.choice(["center", "center", "start"]), f"{rng.uniform(0.95, 1.35):.2f}"
    fill = rng.uniform(0.7, 0.98)
    return fitted(box, lines, fill, turn, text_align=align, line_height=leading, **style)


def _effect(rng: Assets, ink: Colour, paper: Colour) -> dict[str, object]:
    """An outline, a shadow, a glow or a gradient, or nothing."""
    rim, (x, y) = css(rng.ink(ink, 100)), (rng.uniform(-0.02, 0.02), rng.uniform(0.005, 0.02))
    stroke: dict[str, object] = {
        "_webkit_text_stroke": f"{rng.uniform(0.04, 0.16):.2f}em {rim}",
        "paint_order": "stroke",
    }
    fade = (
        f"linear-gradient({rng.choice([0, 90, 160])}deg,{css(ink)},{css(rng.ink(paper, 80))}) text"
    )
    effects: list[dict[str, object]] = [
        {},
        stroke,
        stroke | {"color": WHITE, "_webkit_text_stroke_color": BLACK},
        {"text_shadow": ",".join(f"{x * n:.3f}em {y * n:.3f}em {rim}" for n in range(1, 5))},
        {"text_shadow": f".04em .05em .06em {rim}"},
        {"text_shadow": f"0 0 .25em {css(ink)}"},
        {"color": "#0000", "background": fade, "text_shadow": "none", "padding": ".15em"},
        {"color": paper, "_webkit_text_stroke": f".035em {css(ink)}"},
        {
            "color": rng.ink(ink, 100),
            "background": ink,
            "text_shadow": "none",
            "padding": ".1em .3em",
        },
    ]
    return rng.choices(effects, (14, 3, 1.5, 2, 2, 1, 2, 1, 1.5))[0]


def _art(rng: Assets, box: Box, ink: Colour) -> str:
    kind, side = rng.randrange(6), min(box.width, box.height)
    if kind < 2:
        return placed(box, artwork.photograph(rng, border_radius=rng.choice([0, 12, 500])))
    if kind == 2:
        return placed(box, background=artwork.pattern(rng, rng.colour(), ink))
    if kind == 3:
        code = tag("div", artwork.qr_code(rng, side * 0.85), padding=side * 0.05, background=WHITE)
        return placed(box, row(code, justify_content="center"), color=BLACK)
    icons = [artwork.icon(rng) for _ in range(rng.randint(1, 6))]
    return fitted(box, icons * rng.choice([1, 1, 2]), rng.uniform(0.5, 0.9), color=ink)
