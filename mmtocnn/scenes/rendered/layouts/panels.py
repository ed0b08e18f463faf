"""Devices: segment and dot-matrix displays, keypads and licence plates."""

import re

from mmtocnn.scenes.colours import BLACK, WHITE
from mmtocnn.scenes.rendered import artwork
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.lettering import DotMatrix
from mmtocnn.scenes.rendered.markup import Box, css, div, fitted, placed, split, tag

_LIT = [(255, 40, 30), (60, 255, 90), (255, 170, 20), (90, 190, 255), (240, 245, 255)]
_GLASS = [(165, 178, 150), (190, 196, 190), (125, 138, 120), (120, 180, 240), (240, 170, 60)]
_READINGS = "##.#|##:##|###|##|####|#.###|-##.#|###.##|######|#|0000##.#|1#:##|1##|#1.1"
_PLATES = "AA##AAA|AAA ###|A #####|#AAA###|AA-###-AA|AA ## AA ####|AAA-####|AA# A#A"


def panels(rng: Assets) -> str:
    """Devices in front of a photograph."""
    rng.language, whole = "en", Box(0, 0, rng.side, rng.side)
    parts = [placed(whole, artwork.photograph(rng))]
    for box in split(rng, whole, round(rng.between(4, 20)), 1.8):
        box = box.inset(min(box.width, box.height) * rng.uniform(0.02, 0.15))
        inside, case = Box(0, 0, box.width, box.height), rng.colour()
        device = rng.weighted({_segments: 6, _dots: 2.5, _keypad: 1.2, _plate: 2})
        content = device(rng, inside)
        if device is not _keypad:
            rng.objects.append(("CarPlate" if device is _plate else "MonitorScreen", box.corners))
        turn = f'div data-turn="rotate({rng.gauss(0, 1):.1f}deg) skewY({rng.gauss(0, 1.5):.1f}deg)"'
        style = {"background": case, "color": rng.ink(case, 90), "font_family": rng.font("sans")}
        parts.append(placed(box, content, turn, border_radius=rng.choice([0, 10]), **style))
    return "".join(parts)


def _display(rng: Assets, box: Box) -> tuple[str, Box, dict[str, object]]:
    """A labelled window, the room in it, and the style of what it shows."""
    lit, strip = rng.chance(0.5), box.height * rng.uniform(0.12, 0.22)
    glass = (rng.randrange(45), 15, rng.randrange(30)) if lit else rng.choice(_GLASS)
    ink = rng.choice(_LIT) if lit else (rng.randrange(15, 60),) * 3
    room = Box(0, strip, box.width, box.height - strip).inset(strip / 3)
    glare = (
        f"linear-gradient({rng.randrange(360)}deg,{css((*WHITE, rng.uniform(0, 0.3)))},#0000 60%)"
    )
    window = placed(room, background=f"{glare},{css(glass)}", box_shadow="inset 0 2px 6px #000")
    shadow = f"0 0 {rng.uniform(0, 0.2):.2f}em" if lit else ".02em .03em .02em #0004"
    label = fitted(Box(0, 0, box.width, strip), rng.title(3), 0.8)
    return label + window, room, {"color": ink, "text_shadow": shadow}


def _segments(rng: Assets, box: Box) -> str:
    window, room, style = _display(rng, box)
    face = {"font_family": rng.font("segment"), "font_weight": rng.choice(["400", "700", "700"])}
    face |= {"font_style": rng.choice(["normal", "italic"]), "position": "relative"}
    lines, faint = [], f"{rng.uniform(0.03, 0.14) * rng.chance(0.6):.2f}"
    for number in range(rng.weighted({1: 5, 2: 2, 3: 1})):
        reading = rng.filled(_READINGS)
        unlit = tag(
            'span class="art"', re.sub(r"[\d-]", "8", reading), position="absolute", opacity=faint
        )
        unit = tag(
            "span", rng.choice(["kg", "°C", "V", "kWh", "mmHg", "PM", "km/h"]), font_size=".3em"
        )
        parts = [tag("span", unlit + reading, **face), unit * rng.chance(0.4)]
        lines.append(
            div(parts, font_size=f"{rng.uniform(0.5, 1) if number else 1}em", margin=".1em")
        )
    turn = f"scaleX({rng.uniform(0.65, 1.05):.2f})"
    return window + fitted(room, lines, rng.uniform(0.75, 0.97), turn, text_align="end", **style)


def _dots(rng: Assets, box: Box) -> str:
    window, room, style = _display(rng, box)
    count = max(1, round(room.height / rng.uniform(30, 90)))
    write = DotMatrix(rng, size := min(room.height / count / 1.35, room.width / 5))
    texts = [rng.choice([rng.title(3, True), rng.title(3), rng.code()]) for _ in range(count)]
    lines = [div(write(text[: int(room.width / size / 0.85)]), height=size * 1.3) for text in texts]
    return window + placed(room, lines, padding_left=size / 4, overflow="hidden", **style)


def _keypad(rng: Assets, box: Box) -> str:
    columns, rows = rng.randint(3, 6), rng.randint(2, 4)
    width, height, key = box.width / columns, box.height / rows, rng.colour()
    pattern, ink, radius, keys = (
        rng.choice(["#", "A", "#|A"]),
        rng.ink(key, 100),
        rng.choice([4, 99]),
        [],
    )
    for n in range(columns * rows):
        room = Box(n % columns * width, n // columns * height, width, height).inset(2)
        label = rng.weighted(
            {rng.filled(pattern): 6, artwork.icon(rng): 1, rng.filled("OK|F#|On|Esc"): 1}
        )
        keys.append(
            placed(room, background=key, border_radius=radius, box_shadow="1px 2px 3px #000")
        )
        keys.append(fitted(room, label, 0.65, color=ink))
    return "".join(keys)


def _plate(rng: Assets, box: Box) -> str:
    height = min(box.height, box.width / rng.uniform(2, 4.2))
    plate = Box(0, (box.height - height) / 2, box.width, height).inset(2)
    paper, ink = rng.choice(
        [(WHITE, BLACK), (WHITE, (20, 40, 120)), ((245, 200, 40), BLACK), ((20, 60, 170), WHITE)]
    )
    lines = [div(rng.filled(_PLATES), font_weight="700", line_height="1")]
    if plate.width < 3 * plate.height:
        lines = [div(rng.title(1), font_size=".4em"), *lines, div(rng.title(3), font_size=".25em")]
    style = {"color": ink, "font_family": rng.font("sans", "mono"), "text_align": "center"}
    board = placed(plate, background=paper, border=f"3px solid {css(ink)}", border_radius=8)
    return board + fitted(plate, lines, 0.9, f"scaleX({rng.uniform(0.55, 0.9):.2f})", **style)
