import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from tests.manual.pages import PAGES, name_of, tokens_of
from tests.support import ROOT


def links_of(page):
    inline = [child for token in tokens_of(page) for child in token.children or []]
    return [urlsplit(link) for token in inline if (link := token.attrGet("href") or token.attrGet("src"))]


def anchors_of(page):
    """As GitHub makes them."""
    headings = [text.content for tag, text in pairwise(tokens_of(page)) if tag.type == "heading_open"]
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def target_of(page, link):
    return (page.parent / unquote(link.path)).resolve() if link.path else page


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_reaches_its_page_and_heading(page):
    broken = []
    for link in links_of(page):
        target = target_of(page, link)
        if not link.scheme and not (
            target.exists() and (not link.fragment or anchors_of(target).count(link.fragment) == 1)
        ):
            broken.append(link.geturl())
    assert broken == []


def test_the_contents_list_every_page_and_some_page_shows_every_picture():
    docs = ROOT / "docs"
    contents = docs / "README.md"
    assert set(docs.rglob("*.md")) - {target_of(contents, link) for link in links_of(contents)} == {contents}
    assert set(docs.rglob("*.png")) <= {target_of(page, link) for page in PAGES for link in links_of(page)}
