"""Every link within the project leads to a file, and to a heading in it."""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote, urlsplit


def anchors(tokens):
    """As GitHub makes them: lower case, without punctuation, and numbered if repeated."""
    seen = Counter()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def broken_links(page, parse):
    parts = (part for token in parse(page) for part in token.children or ())
    for link in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        scheme, _, path, _, anchor = urlsplit(link)
        target = page.parent / unquote(path) if path else page
        if not scheme and (
            not target.exists()
            or (anchor and target.suffix == ".md" and unquote(anchor) not in anchors(parse(target)))
        ):
            yield link


def test_no_link_is_broken(page, parse):
    assert list(broken_links(page, parse)) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path, parse):
    page = tmp_path / "a.md"
    links = "[a](#1-a-runs-fit) [b](a.md#1-a-runs-fit-1) [c](#gone) ![d](gone.png) [e](https://a.b)"
    page.write_text("# 1. A run's `fit`\n" * 2 + links)
    assert list(broken_links(page, parse)) == ["#gone", "gone.png"]
