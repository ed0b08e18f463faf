"""Newspapers, books and handwritten notes."""

from mmtocnn.scenes.colours import WHITE
from mmtocnn.scenes.rendered import artwork, corpus
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.layouts.forms import PENS
from mmtocnn.scenes.rendered.markup import Box, css, div, placed, split, tag


def printed(rng: Assets) -> str:
    """Articles in columns, or the page of an old or typewritten book."""
    size, articles = rng.between(11, 26), []
    font = rng.font("serif", "serif", "old", "old", "sans", "mono")
    vertical = rng.language in corpus.UNSPACED and rng.chance(0.5)
    for box in split(
        rng, Box(0, 0, rng.side, rng.side).inset(rng.uniform(5, 40)), rng.choice([1, 1, 2, 4])
    ):
        heading = {"font_size": f"{rng.between(1.2, 3.2):.2f}em", "line_height": "1.1"}
        parts = [
            div(
                rng.title(4), font_weight="700", font_family=rng.font("serif", "display"), **heading
            )
        ]
        for _ in range(int(box.width * box.height / size**2 / 130) + 1):
            stress = tag(rng.choice("ib"), rng.prose(2)) * rng.chance(0.4)
            parts.append(
                div([rng.prose(rng.randint(5, 30)), stress, rng.prose(12)], text_indent="1.5em")
            )
            if rng.chance(0.08) and not vertical:
                parts.append(artwork.photograph(rng, height="8em", margin=".4em 0"))
        style: dict[str, object] = {"writing_mode": "vertical-rl", "text_orientation": "upright"}
        if not vertical:
            style = {"columns": f"{rng.uniform(13, 35):.0f}em", "column_gap": "1.7em"}
            style |= {"column_rule": rng.choice([None, "1px solid"]), "column_fill": "auto"}
        style |= {"line_height": f"{rng.uniform(1.05, 1.6) + 0.2 * vertical:.2f}"}
        align = rng.choice(["justify", "justify", "start"])
        articles.append(
            placed(box.inset(size), parts, overflow="hidden", text_align=align, **style)
        )
    return div(articles, font_size=size, font_family=font)


def handwritten(rng: Assets) -> str:
    """Notes on lined or squared paper, or on a board."""
    notes = []
    for box in split(rng, Box(0, 0, rng.side, rng.side), rng.choice([1, 2, 3])):
        size, chalk = rng.between(19, 56), rng.chance(0.12)
        paper = (40, 60, 52) if chalk else rng.choice([WHITE, (244, 238, 220), (252, 240, 150)])
        pitch, lines = round(size * rng.uniform(1.15, 1.8)), []
        rule = f"#0000 0 {pitch - 1}px,{css((90, 120, 180, rng.uniform(0.3, 0.8)))} 0 {pitch}px)"
        rules = [f"repeating-linear-gradient({d}deg,{rule}" for d in (180, 90)][: rng.randrange(3)]
        for _ in range(int(box.height / pitch)):
            text = rng.prose(max(1, round(box.width / size / rng.uniform(3, 5))))
            words = [
                _jittered(rng, word) for word in [*text.split(), *[rng.code()] * rng.chance(0.2)]
            ]
            turn = f"rotate({rng.gauss(0, 0.5):.2f}deg) skewX({rng.gauss(-4, 5):.1f}deg)"
            lines.append(tag(f'div data-turn="{turn}"', words, padding_inline=rng.uniform(10, 50)))
        style = {"font_family": rng.font("hand"), "font_size": size, "line_height": pitch}
        style |= {
            "color": WHITE if chalk else rng.choice(PENS),
            "word_spacing": rng.uniform(0, size / 3),
        }
        background = ",".join([*rules, css(paper)])
        notes.append(
            placed(
                box, lines, background=background, overflow="hidden", white_space="nowrap", **style
            )
        )
    return "".join(notes)


def _jittered(rng: Assets, word: str) -> str:
    size, lift = f"{rng.uniform(0.9, 1.12):.2f}em", f"{rng.gauss(0, 0.04):.2f}em"
    return tag("span", word, font_size=size, position="relative", top=lift, line_height="0")
