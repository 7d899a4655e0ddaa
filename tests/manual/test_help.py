"""The manual as the app serves it."""

from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import pytest

from ui.help import manual
from ui.help.links import topic_of
from ui.shell import PAGES

ADDRESS = "http://localhost/help/"


class Served(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


def test_every_page_of_the_app_has_its_help():
    urls = ["" if name == "data" else name for group in PAGES.values() for name, _, _ in group]
    topics = [topic_of(url, has_work=True) for url in urls]
    assert len(set(topics)) == len(urls)
    for name, heading in map(urldefrag, [*topics, topic_of("", has_work=False)]):
        assert name in manual.pages()
        assert not heading or heading in Served(manual.page_html(name)).values("id")


def test_every_served_link_and_picture_resolves_within_the_manual():
    served = {ADDRESS + name: Served(manual.page_html(name)) for name in manual.pages()}
    files = {ADDRESS + name for name in manual.files()}
    for address, page in served.items():
        assert {urljoin(address, source) for source in page.values("src")} <= files, address
        assert all("alt" in found for tag, found in page.tags if tag == "img"), address
        for link in page.values("href"):
            target, heading = urldefrag(urljoin(address, link))
            if "://" not in link and target not in files:
                assert target in served, (address, link)
                assert not heading or heading in served[target].values("id"), (address, link)


@pytest.fixture
def rendered(tmp_path, monkeypatch):
    def render(markdown):
        (tmp_path / "new.md").write_text(markdown, "utf-8")
        monkeypatch.setitem(manual.pages(), "new", tmp_path / "new.md")
        return manual.page_html.__wrapped__("new")

    return render


def test_markup_stays_text_and_a_file_outside_the_manual_is_not_linked(rendered):
    html = rendered("# A <b> $title\n\n[the source](../app.py) <marquee>")
    assert "<title>A &lt;b&gt; $title" in html
    assert "<a>the source</a> &lt;marquee&gt;" in html
