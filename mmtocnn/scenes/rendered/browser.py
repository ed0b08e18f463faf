"""A headless Chromium that turns HTML into pixels and the places of its words."""

import json
import shutil
from base64 import b64decode
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from mmtocnn.errors import InputError
from mmtocnn.scenes.rendered.words import Group, Page, Piece, words_of

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--font-render-hinting=none",  # Hinted advances differ between the page and a canvas.
    "--num-raster-threads=1",
]
_HERE = Path(__file__).parent


class Browser:
    """One tab, which can load local images and nothing else. Close it after use."""

    def __init__(self) -> None:
        names = "chromium", "chromium-browser", "google-chrome"
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None:
            raise InputError("chromium: is not on PATH. Install it to render scenes.")
        with ExitStack() as stack:
            playwright = stack.enter_context(sync_playwright())
            browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
            self._tab = browser.new_page(offline=True)
            self._tab.goto((_HERE / "blank.html").as_uri())
            self._tab.evaluate(f"() => {{ measure = {(_HERE / 'measure.js').read_text('utf-8')} }}")
            self._devtools = self._tab.context.new_cdp_session(self._tab)
            self.close = stack.pop_all().close

    def render(self, html: str, side: int) -> Page:
        """A square page. ``measure.js`` lists the markup that steers its labels."""
        if self._tab.viewport_size != {"width": side, "height": side}:
            self._tab.set_viewport_size({"width": side, "height": side})
        found = json.loads(self._tab.evaluate("html => measure(html)", html))
        # Playwright's own screenshot waits for several more frames.
        shot = self._devtools.send("Page.captureScreenshot", {"format": "jpeg", "quality": 96})
        pixels = cv2.imdecode(
            np.frombuffer(b64decode(shot["data"]), np.uint8), cv2.IMREAD_COLOR_RGB
        )
        pieces = [Piece(**piece) for piece in found["pieces"]]
        return Page(np.asarray(pixels), words_of(pieces, [Group(**g) for g in found["groups"]]))
