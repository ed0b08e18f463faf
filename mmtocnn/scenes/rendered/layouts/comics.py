"""Comics: panels of line art with speech bubbles, captions and sound effects."""

from mmtocnn.scenes.colours import BLACK, WHITE
from mmtocnn.scenes.rendered import artwork, corpus
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import Box, css, div, fitted, placed, split, tag


def comic(rng: Assets) -> str:
    """A page of panels."""
    if rng.chance(0.4):
        rng.prefer("ja", "ja", "ja", "zh-tw")
    grey, font, panels = rng.chance(0.6), rng.font("comic", "comic", "hand", "serif"), []
    for box in split(rng, Box(0, 0, rng.side, rng.side), rng.randint(3, 6)):
        box = box.inset(6)
        inside = Box(0, 0, box.width, box.height)
        tone = f"grayscale({int(grey)}) brightness(1.4) contrast({rng.uniform(1.5, 6):.1f})"
        parts = [artwork.photograph(rng, filter=tone)]
        if rng.chance(0.5):
            dots = "radial-gradient(#0009 30%,#0000 45%) 0 0/5px 5px"
            rays = "repeating-conic-gradient(#000 0 .5deg,#fff6 0 3deg)"
            parts.append(placed(inside, background=rng.choice([dots, dots, rays])))
        parts += [
            artwork.scribble(rng, inside, 3, stroke_width=rng.uniform(1, 3)) for _ in range(2)
        ]
        for cell in split(
            rng, inside, max(2, round(box.width * box.height / rng.uniform(2e4, 4e4)))
        ):
            parts.append(
                rng.weighted({_bubble: 7, _sound: 1})(rng, cell.inset(4)) * rng.chance(0.75)
            )
        panels.append(placed(box, parts, outline="3px solid #000"))
    return div(panels, font_family=font, font_weight=rng.choice(["400", "700"]))


def _bubble(rng: Assets, box: Box) -> str:
    square, vertical = rng.chance(0.2), rng.language in corpus.UNSPACED and rng.chance(0.8)
    length, depth = (box.height, box.width) if vertical else (box.width, box.height)
    size = rng.uniform(14, 26)
    count, most = max(1, int(depth / size / 2)), max(1, round(length / size / 4.5))
    texts = [rng.title(most) + rng.choice(["", "", "", "!", "?", "…"]) for _ in range(count)]
    style = {"text_align": "center", "line_height": f"{rng.uniform(1, 1.25):.2f}"}
    if vertical:
        style = {"writing_mode": "vertical-rl", "text_orientation": "upright", "line_height": "1.3"}
        texts = [text.replace("!", "！").replace("?", "？") for text in texts]  # noqa: RUF001
    elif rng.chance(0.7):
        texts = [text.upper() for text in texts]
    shape = {"border_radius": 0 if square else f"{rng.randint(38, 50)}%", "background": WHITE}
    x, y = box.left + box.width * rng.uniform(0.3, 0.7), box.top + box.height
    tail = artwork.drawing(
        20, 20, '<path d="M0 0l4 26l14-26" fill="#fff"/>', position="absolute", left=x, top=y - 16
    )
    outline = placed(box, border=f"{rng.randint(1, 3)}px solid", **shape)
    return tail + outline + fitted(box, map(div, texts), 0.88 if square else 0.72, **style)


def _sound(rng: Assets, box: Box) -> str:
    ink = rng.choice([BLACK, WHITE, rng.colour()])
    rim = {"_webkit_text_stroke": f".15em {css(rng.ink(ink, 115))}", "paint_order": "stroke"}
    word = tag("b", rng.title(1, True) + "!", font_family=rng.font("display"), color=ink, **rim)
    return fitted(box, word, 0.9, f"rotate({rng.uniform(-35, 35):.0f}deg)")
