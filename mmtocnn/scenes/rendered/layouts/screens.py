"""Screens: web pages, applications, chats, terminals and video."""

import inspect
import re
from functools import cache
from html import escape
from importlib import import_module

from mmtocnn.scenes.colours import BLACK, WHITE, Colour
from mmtocnn.scenes.rendered.artwork import icon, photograph
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.layouts.forms import table
from mmtocnn.scenes.rendered.markup import Box, css, div, fitted, placed, row, split, tag


def screen(rng: Assets) -> str:
    """A few windows."""
    windows, size = [], rng.between(9.5, 21)
    for box in split(rng, Box(0, 0, rng.side, rng.side), rng.randint(2, 5)):
        paper = rng.weighted({WHITE: 4, (240, 241, 244): 2, (30, 31, 36): 3, rng.colour(): 1})
        fill = rng.weighted({_menu: 3, _cards: 3, _chat: 2, _code: 2.5, _video: 1.2, _grid: 1})
        ink, accent, font = rng.ink(paper, 110), rng.ink(paper, 80), rng.font("sans")
        content = _toolbar(rng, accent) * rng.chance(0.7) + fill(rng, box, size, accent)
        style = {"background": paper, "color": ink, "font_size": size, "font_family": font}
        windows.append(placed(box, content, overflow="hidden", border="1px solid #8888", **style))
    return "".join(windows)


def _button(rng: Assets, accent: Colour) -> str:
    filled = {"background": accent, "color": rng.ink(accent, 110)} if rng.chance(0.5) else {}
    shape = {"border": f"1px solid {css(accent)}", "border_radius": rng.choice([0, 4, 20])}
    return tag('div class="cell"', rng.title(2), padding=".3em .8em", **shape, **filled)


def _toolbar(rng: Assets, accent: Colour) -> str:
    makers = [lambda: icon(rng, 1.4), lambda: div(rng.title(2)), lambda: _button(rng, accent)]
    items = [make() for make in rng.choices(makers, (4, 5, 1), k=rng.randint(4, 12))]
    return row(items, gap="1.6em", padding=".5em", white_space="nowrap", background="#8882")


def _menu(rng: Assets, box: Box, size: float, accent: Colour) -> str:
    items, pitch, detailed = [], rng.uniform(1.5, 3.2), rng.chance(0.4)
    rule = rng.choice([None, "1px solid #8884"])
    columns = max(1, int(box.width / size / 18))
    for _ in range(int(columns * box.height / size / max(pitch, 2.4 * detailed))):
        label = rng.title(4) + div(rng.prose(7), font_size=".88em", opacity=".7") * detailed
        end = rng.choice([rng.code(), icon(rng), rng.filled("#|##|Ctrl+A"), ""])
        parts = (
            icon(rng, 1.4, color=accent),
            div(label, flex="1", padding_inline_end="1em"),
            div(end),
        )
        items.append(row(parts, min_height=f"{pitch}em", padding="0 .7em", border_bottom=rule))
    return div(items, columns=str(columns), column_gap="2em")


def _cards(rng: Assets, box: Box, size: float, accent: Colour) -> str:
    columns, cards = max(1, int(box.width / size / rng.uniform(11, 20))), []
    for _ in range(columns * int(box.height / size / 10 + 1)):
        parts = [photograph(rng, height=f"{rng.randint(4, 9)}em")] if rng.chance(0.5) else []
        parts.append(div(rng.title(4), font_weight="700", font_size=f"{rng.uniform(1, 1.6)}em"))
        parts.append(div([rng.prose(rng.randint(3, 14)), tag("u", rng.title(2), color=accent)]))
        parts.append(row([icon(rng) * rng.randint(1, 5), div(rng.code()), _button(rng, accent)]))
        cards.append(div(parts, padding=".7em", overflow="hidden", border="1px solid #8883"))
    return div(cards, display="grid", grid_template_columns=f"repeat({columns},1fr)", gap=".5em")


def _chat(rng: Assets, box: Box, size: float, accent: Colour) -> str:
    messages, mine = [], {"background": accent, "color": rng.ink(accent, 110)}
    for _ in range(int(box.height / size / 3)):
        own, text = (
            rng.chance(0.5),
            [rng.prose(round(rng.between(1, 22))), icon(rng) * rng.chance(0.3)],
        )
        style = mine if own else {"background": "#8883"}
        bubble = div(text, padding=".5em .9em", border_radius="1em", max_width="70%", **style)
        parts = icon(rng, 2), bubble, div(rng.filled("1#:##"), font_size=".85em", opacity=".7")
        messages.append(row(parts, margin=".5em", flex_direction="row-reverse" if own else None))
    return "".join(messages)


@cache
def _source(module: str) -> list[str]:
    return inspect.getsource(import_module(module)).splitlines()


def _code(rng: Assets, box: Box, size: float, accent: Colour) -> str:
    source = _source(rng.choice(["argparse", "tarfile", "difflib", "calendar", "smtplib", "pdb"]))
    count, numbered = int(box.height / size / 1.2), rng.chance(0.5)
    start, lines = rng.randrange(len(source) - count), []
    for number, line in enumerate(source[start : start + count], start):
        marked = re.sub(
            r"\b(def|if|for|return|self|in|else)\b", tag("span", r"\1", color=accent), escape(line)
        )
        lines.append(f"{number:4}   " * numbered + marked)
    language, rng.language = rng.language, "en"
    font, rng.language = rng.font("mono"), language
    return tag("pre", "\n".join(lines), font_family=font, margin=".5em", direction="ltr")


def _video(rng: Assets, box: Box, size: float, accent: Colour) -> str:
    rim = {"_webkit_text_stroke": f".14em {css(BLACK)}", "paint_order": "stroke"}
    lines = [div(rng.prose(rng.randint(3, 7))) for _ in range(rng.randint(1, 2))]
    style = rng.choice([rim, rim, {"background": "#000b"}]) | {"text_align": "center"}
    below = Box(0, box.height * 0.72, box.width, min(box.height * 0.2, 70))
    stamp = placed(Box(10, 8, box.width, 30), [rng.code(), rng.code()], font_size="1.3em", **rim)
    parts = [photograph(rng), stamp, fitted(below, lines, **style)]
    return div(parts, position="relative", height="100%", color=rng.choice([WHITE, (255, 230, 0)]))


def _grid(rng: Assets, box: Box, size: float, accent: Colour) -> str:
    return table(rng, int(box.width / size / 7) + 1, int(box.height / size / 1.6), accent)
