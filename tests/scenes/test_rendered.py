from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import cv2
import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from mmtocnn.scenes.rendered import RenderedGenerator, degrade, lettering, manuals
from mmtocnn.scenes.rendered.assets import Assets
from mmtocnn.scenes.rendered.markup import Box, div, fitted

SIDE = 512


@pytest.fixture(scope="module")
def generator():
    with closing(RenderedGenerator()) as opened:
        yield opened


@pytest.fixture
def render(generator):
    return lambda html: generator.browser.render(div(html, font="30px 'DejaVu Sans'"), SIDE)


def assets(seed=0):
    rng = Assets(str(seed), SIDE, [], {})
    rng.language = "en"
    return rng


def assert_labels_fit_the_ink(page):
    """No ink lies outside the labels, and each label has ink near both of its ends."""
    ink, inside = page.pixels.mean(axis=2) < 150, np.zeros((SIDE, SIDE), np.uint8)
    assert ink.any()
    for word in page.words:
        own = cv2.fillPoly(np.zeros_like(inside), [word.points.round().astype(np.int32)], (1,))
        inside |= own
        if word.points.min() > 0 and word.points.max() < SIDE:
            spare = np.ptp(np.argwhere(own), axis=0) - np.ptp(np.argwhere(own & ink), axis=0)
            assert spare.max() < 0.8 * min(cv2.minAreaRect(np.float32(word.points))[1]) + 4
    assert inside[ink].mean() > 0.99


def lines_of(page):
    lines = {}
    for word in page.words:
        if not word.dont_care:
            lines.setdefault(word.line, []).append(word.text)
    return sorted(" ".join(words) for words in lines.values())


@pytest.mark.parametrize(
    "html",
    [
        div("Ångström, <i>jiffy</i> -12 ace", letter_spacing=6),
        div("مرحبا بالعالم! שלום 42", direction="rtl"),
        div("averylongwordthatwraps", width=150, word_break="break-all"),
        fitted(Box(50, 50, 400, 400), "Tilted sign", 0.9, "rotate(35deg) skewY(10deg)"),
        fitted(Box(50, 50, 100, 400), lettering.upright_column(assets())),
        div(lettering.DotMatrix(assets(), 40)("EXP 12/gj"), margin=20),
        lettering.curved(assets(), Box(0, 100, SIDE, 300)),
    ],
    ids=["tracked", "right-to-left", "wrapped", "turned", "stacked", "dotted", "curved"],
)
def test_labels_fit_the_ink(render, html):
    assert_labels_fit_the_ink(render(html))


@pytest.mark.parametrize("step", [degrade.wobble, degrade.tilt])
def test_labels_move_with_the_ink(render, step):
    page, rng = render(div("Some words to move " * 8, padding=90)), assets()
    rng.colour = lambda: (255, 255, 255)
    step(rng, page)
    assert_labels_fit_the_ink(page)


@pytest.mark.parametrize(("degrees", "top"), [(0, (1, 0)), (90, (0, 1)), (180, (-1, 0))])
def test_the_first_edge_runs_along_the_top_of_the_letters(render, degrees, top):
    [word] = render(fitted(Box(0, 0, 300, 300), "Word", 0.9, f"rotate({degrees}deg)")).words
    edges = word.points[1:3] - word.points[:2]
    directions = edges / np.linalg.norm(edges, axis=1, keepdims=True)
    np.testing.assert_allclose(directions, [top, (-top[1], top[0])], atol=1e-6)


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("one <b>tw</b>o,<br>three", ["one two,", "three"]),
        ('near by<span style="margin-left:2em"> far</span>', ["far", "near by"]),
        ("<table><tr><td>1</td><td>-2</td></tr></table>", ["-2", "1"]),
        ("this - that", ["this that"]),
        ("Title . . . . 12", ["12", "Title"]),
        ('<span class="art">O</span> text', ["text"]),
        (div("shown<br>cut<br>gone", height=55, overflow="hidden"), ["shown"]),
    ],
)
def test_words_form_lines(render, html, lines):
    assert lines_of(render(html)) == lines


def test_a_page_cannot_reach_the_network(render):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.client_address)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        page = render(f'<img src="http://127.0.0.1:{server.server_port}/a.png"> text')
        server.timeout = 0.1
        server.handle_request()
    assert lines_of(page) == ["text"]
    assert not requests


def test_a_pdf_page_is_labelled_from_its_own_characters(tmp_path, monkeypatch):
    figure = Figure((6, 6))
    for row in range(8):
        figure.text(0.36, 0.35 + row / 25, "quick brown fox", size=12)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(tmp_path / "manual.pdf")
    monkeypatch.setattr(manuals, "manuals", lambda _: [[tmp_path / "manual.pdf"]])
    page = manuals.pdf_manual(assets())
    assert lines_of(page) == ["quick brown fox"] * 8
    assert_labels_fit_the_ink(page)


def test_an_html_manual_shows_nothing_that_would_go_unlabelled(render, tmp_path, monkeypatch):
    source = '<ol><li>Press <input value="OK"><img alt="shot"><script>run()</script>here</li></ol>'
    (tmp_path / "manual.html").write_text(source)
    monkeypatch.setattr(manuals, "manuals", lambda _: [[tmp_path / "manual.html"]])
    html = manuals.html_manual(assets())
    assert lines_of(render(html)) == ["Press here"]
    assert "OK" not in html
    assert "shot" not in html


def test_every_layout_gives_labelled_words_and_the_same_page_twice(generator, monkeypatch):
    for index, layout in enumerate([k for k, share in generator.shares.items() if share]):
        if layout is manuals.pdf_manual:
            continue  # It may decline every page on this machine.
        monkeypatch.setattr(generator, "shares", {layout: 1})
        picture, record = generator.make_scene(0, index, SIDE)
        assert not record.dont_care.all(), layout.__name__
    again, same = generator.make_scene(0, index, SIDE)
    assert (again.tobytes(), same.texts) == (picture.tobytes(), record.texts)
