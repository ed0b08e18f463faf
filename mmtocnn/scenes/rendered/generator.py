"""Choosing a kind of page, rendering it, degrading it and labelling it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from mmtocnn.formats.record import Record
from mmtocnn.scenes.backgrounds import in_folder
from mmtocnn.scenes.fonts import Fonts
from mmtocnn.scenes.generator import SceneGenerator, scene_name
from mmtocnn.scenes.labels import record_of
from mmtocnn.scenes.rendered import corpus, degrade
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.browser import Browser
from mmtocnn.scenes.rendered.degrade import age, fade, photocopy, tilt, wobble
from mmtocnn.scenes.rendered.layouts import (
    charts,
    comics,
    forms,
    graphics,
    panels,
    prose,
    receipts,
    screens,
)
from mmtocnn.scenes.rendered.manuals import html_manual, manuals, pdf_manual
from mmtocnn.scenes.rendered.markup import Box, div
from mmtocnn.scenes.rendered.typefaces import installed
from mmtocnn.scenes.rendered.words import Page

type Layout = Callable[[Assets], str | Page | None]
type Wear = dict[Callable[[Assets, Page], None], float]

_LEAST_CONTRAST = 24  # Of 255, within a word's box.
# How often each step is applied, in this order.
_DIGITAL: Wear = {tilt: 0.12}
_PAPER: Wear = {fade: 0.2, photocopy: 0.28, age: 0.3, tilt: 0.25}
# Each layout's share of the pages, and its wear.
_LAYOUTS: dict[Layout, tuple[float, Wear]] = {
    graphics.graphics: (28, {tilt: 0.25}),
    screens.screen: (14, _DIGITAL),
    html_manual: (3, _DIGITAL),
    pdf_manual: (4, _PAPER),
    prose.printed: (8, _PAPER | {age: 0.6}),
    forms.form: (11.5, _PAPER),
    forms.puzzle: (1.5, _PAPER),
    receipts.receipts: (8, {fade: 0.4, age: 0.2, tilt: 0.45}),
    comics.comic: (6, {age: 0.25, tilt: 0.1}),
    prose.handwritten: (7, {wobble: 1, fade: 0.3, age: 0.3, tilt: 0.35}),
    charts.charts: (3, _DIGITAL | {age: 0.15}),
    panels.panels: (6, {tilt: 0.7}),
}
# The object class of the whole picture.
_NO_PAGES: dict[Layout, str] = {graphics.graphics: "Poster"} | dict.fromkeys(
    [screens.screen, html_manual, charts.charts], "MonitorScreen"
)


class RenderedGenerator(SceneGenerator):
    """Pages laid out by Chromium, or by PDFium from manuals. Each word has a ``line`` number.

    Args:
        backgrounds: folders of photographs, best without text: any in them stays unlabelled.
    """

    kind, default_size, min_size = "rendered", 900, 512

    def __init__(self, backgrounds: Sequence[Path] = ()) -> None:
        self.photographs = [found for folder in backgrounds for found in in_folder(folder)]
        names = {str(face.path): face.family for face in installed()}
        self.icons = {names[p]: icons for p, icons in Fonts().icons if "Icons" in names.get(p, "")}
        self.shares = {layout: share for layout, (share, _) in _LAYOUTS.items()}
        for layout, suffix in (html_manual, ".html"), (pdf_manual, ".pdf"):
            self.shares[layout] *= bool(manuals(suffix))
        self.assets = (
            f"{len(set(names.values()))} font families and {len(corpus.languages())} languages "
            f"on {len(self.photographs)} backgrounds"
        )
        self.browser = Browser()

    def close(self) -> None:
        """Stop the browser."""
        self.browser.close()

    def make_scene(self, seed: int, index: int, size: int) -> tuple[Image.Image, Record]:
        rng, page = Assets(f"{seed}/{index}", size, self.photographs, self.icons), None
        while page is None:
            layout = rng.weighted(self.shares)
            page = layout(rng)
        if isinstance(page, str):
            page = self.browser.render(div(page, direction=rng.direction), size)
        if layout is not panels.panels:
            rng.objects.append((_NO_PAGES.get(layout, "Page"), Box(0, 0, size, size).corners))
        _excuse_faint_words(page)
        for step, share in _LAYOUTS[layout][1].items():
            if rng.chance(share):
                step(rng, page)
                if step is tilt:
                    degrade.photograph(rng, page)
                elif step is photocopy:
                    _excuse_faint_words(page)
        record = record_of(scene_name(seed, index), page.words, size, rng.objects)
        return Image.fromarray(page.pixels), record


def _excuse_faint_words(page: Page) -> None:
    """Make don't-care of any word that has nearly the colour of what lies behind it."""
    grey = cv2.cvtColor(page.pixels, cv2.COLOR_RGB2GRAY)
    for word in page.words:
        x, y, width, height = cv2.boundingRect(word.points.clip(0).astype(np.float32))
        patch = grey[y : y + height, x : x + width]
        word.dont_care |= not patch.size or bool(np.ptp(patch) < _LEAST_CONTRAST)
