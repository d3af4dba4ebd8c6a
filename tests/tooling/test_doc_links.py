"""Every relative link in the project's Markdown leads to a file, and to a heading that it has."""

import re
from collections import Counter

import pytest

from harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(page for folder in ("docs", "bench", "examples")
                                      for page in (ROOT / folder).rglob("*.md")
                                      if "node_modules" not in page.parts)])


def prose(page):
    return re.sub(r"^(`{3,}).*?^\1$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """The names that GitHub gives to a page's headings; a repeated one is numbered from 1."""
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                     for heading in re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE))
    return {f"{name}-{i}" if i else name for name, count in counts.items() for i in range(count)}


def broken_links(page):
    for link in re.findall(r"\]\(([^):\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or anchor and anchor not in anchors(target):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_of_a_page_resolve(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text("# The server's `log`\n```sh\n# A comment\n```\n")
    (tmp_path / "page.md").write_text(
        "# Top\n[a](#top) [b](other.md#the-servers-log) [c](https://a.example) `[d](code)`\n"
        "[e](gone.md) [f](#bottom) [`g`](other.md#a-comment)\n")
    assert list(broken_links(tmp_path / "page.md")) == ["gone.md", "#bottom", "other.md#a-comment"]
