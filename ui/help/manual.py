"""Turns the Markdown in docs/ into pages of HTML."""

from __future__ import annotations

import posixpath
import re
import struct
from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import pairwise
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

FOLDER = Path(__file__).parent
DOCS = FOLDER.parents[1] / "docs"
CONTENTS = ""  # the name of docs/README.md
PIXEL_RATIO = 1.5  # at which the pictures are taken


@cache
def pages() -> dict[str, Path]:
    """By the name in their address."""
    return {_name(path.relative_to(DOCS).as_posix()): path for path in DOCS.rglob("*.md")}


@cache
def files() -> dict[str, Path]:
    """The pictures, and the tables that a walk-through asks for."""
    found = [*DOCS.rglob("*.png"), *DOCS.rglob("*.csv")]
    return {"icon.svg": FOLDER.parent / "icon.svg"} | {
        path.relative_to(DOCS).as_posix(): path for path in found
    }


def parse(markdown: str) -> list[Token]:
    return _markdown().parse(markdown)


def anchor(heading: str) -> str:
    """As GitHub makes it, so that one link works in both places."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@cache
def page_html(name: str) -> str:
    return _html(name, pages()[name].read_text("utf-8"))


def missing_html(name: str) -> str:
    return _html(name, f"# No such page\n\nTry the [contents]({_root(name)}README.md).")


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt  # only once somebody asks for help

    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _name(file: str) -> str:
    return CONTENTS if file == "README.md" else file.removesuffix(".md")


def _root(name: str) -> str:
    return "../" * name.count("/") or "./"


def _html(name: str, markdown: str) -> str:
    tokens = parse(markdown)
    headings = [(tag, text) for tag, text in pairwise(tokens) if tag.type == "heading_open"]
    for tag, text in headings:
        tag.attrSet("id", anchor(text.content))
    for token in _inline(tokens):
        if token.type == "link_open":
            _relink(token, name)
        elif token.type == "image":
            _measure(token, name)
        elif token.type == "code_inline" and len(token.content) <= 20:
            token.attrSet("class", "short")  # or a line would break inside --flag
    body = _markdown().renderer.render(tokens, _markdown().options, {})
    # What scrolls sideways must be reachable by keyboard. A picture opens at full size.
    body = body.replace("<pre>", '<pre tabindex="0">').replace("</table>", "</table></div>")
    body = body.replace("<table>", '<div class="table" tabindex="0"><table>')
    body = re.sub(r'<img src="([^"]*)"[^>]*>', r'<a href="\1">\g<0></a>', body)
    sections = [(anchor(text.content), _plain(text)) for tag, text in headings if tag.tag == "h2"]
    if name != CONTENTS and len(sections) > 3 and not name.startswith("walkthroughs/"):
        links = "".join(f'<li><a href="#{place}">{escape(title)}</a></li>' for place, title in sections)
        body = body.replace(
            "<h2", f'<nav class="sections" aria-label="On this page"><ul>{links}</ul></nav><h2', 1
        )
    title = _plain(headings[0][1]) if headings else name
    template = Template((FOLDER / "page.html").read_text("utf-8"))
    return template.substitute(title=escape(title), root=_root(name), contents=_contents(name), body=body)


def _inline(tokens: list[Token]) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or [])


def _plain(text: Token) -> str:
    return "".join(child.content for child in _inline([text]))


def _target(link: str, name: str) -> str:
    return _name(posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(urlsplit(link).path))))


def _relink(link: Token, name: str) -> None:
    href = str(link.attrs["href"])
    parts, target = urlsplit(href), _target(href, name)
    if parts.scheme or not parts.path:
        return
    if target in pages() or target in files():
        link.attrSet("href", _root(name) + target + (parts.fragment and f"#{parts.fragment}"))
    else:  # a file of the source, which is not served: its name stays, as text
        del link.attrs["href"]


def _measure(image: Token, name: str) -> None:
    """Keeps its place free, so that a link to a heading below it lands on the heading."""
    if picture := files().get(_target(str(image.attrs["src"]), name)):
        width, height = struct.unpack(">II", picture.read_bytes()[16:24])
        image.attrs |= {"width": round(width / PIXEL_RATIO), "height": round(height / PIXEL_RATIO)}


def _contents(name: str) -> str:
    """The list beside every page: each heading of the contents, and the link that starts each item."""
    lines = []
    for tag, text in pairwise(parse(pages()[CONTENTS].read_text("utf-8"))):
        first = next(_inline([text]), None)
        if tag.type == "heading_open" and tag.tag == "h2":
            lines.append(f"<p>{escape(_plain(text))}</p>")
        elif first and first.type == "link_open" and tag.hidden:  # an item of a list
            target, label = _target(str(first.attrs["href"]), CONTENTS), (text.children or [])[1].content
            current = ' aria-current="page"' if target == name else ""
            lines.append(f'<a href="{_root(name)}{target}"{current}>{escape(label)}</a>')
    return "\n".join(lines)
