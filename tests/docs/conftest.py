"""A test that takes ``page`` runs for each Markdown file of the project."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[2]
PATTERNS = ("*.md", "docs/*.md", "configs/**/*.md", "benchmarks/*.md", "work_dirs/README.md")
PAGES = sorted(path for pattern in PATTERNS for path in CHECKOUT.glob(pattern))


@pytest.fixture(params=PAGES, ids=lambda path: path.relative_to(CHECKOUT).as_posix())
def page(request):
    return request.param


@pytest.fixture(scope="session")
def parse():
    """A Markdown file's tokens."""
    return lambda path: MarkdownIt("commonmark").enable("table").parse(path.read_text("utf-8"))
