"""A report as one HTML file that needs nothing else."""

import base64
import hashlib
import json
from dataclasses import replace
from html import escape

from ...errors import Notice
from ...explain.sheet import Sheet
from ...jobs import Progress, unwatched
from ...sections.blocks import Answer, Bullets, Live, Subheading
from ...web.assets import bundle
from ...web.markup import notice_html, sheet_html, text_html
from .document import Picture, Printed, Report, apa_note, in_parts, printable

_STYLES = ("base.css", "../export/report/report.css")
_SCRIPTS = ("help.js", "../export/report/report.js")
_LONG_TABLE = 18  # rows; a shorter one is printed on one page


def report_html(report: Report, progress: Progress = unwatched) -> bytes:
    chapters = list(report.laid_out(live=True))
    lives = {at: block for _, blocks in chapters for block, at in blocks if isinstance(block, Live)}
    body, write = [], _apa_block if report.layout == "apa" else _block
    for place, (title, blocks) in enumerate(chapters):
        progress(place / len(chapters))
        heading = f'<h2 id="section-{place}">{escape(title)}</h2>' if title else ""
        body.append(f"<section>{heading}{''.join(write(block, at) for block, at in blocks)}</section>")
    links = (
        f'<a href="#section-{at}">{escape(title)}</a>' for at, (title, _) in enumerate(chapters) if title
    )
    nav = f'<nav aria-label="Sections">{"".join(links)}</nav>' * (report.layout == "usual")
    body.insert(bool(report.opening), nav)
    styles = dict.fromkeys(
        [_STYLES[0], *(name for live in lives.values() for name in live.styles), _STYLES[1]]
    )
    script = bundle(*_SCRIPTS) + "".join(_mounted(live, at) for at, live in lives.items())
    digest = base64.b64encode(hashlib.sha256(printable(script).encode()).digest()).decode()
    # The policy lets this one script run, and lets nothing reach the network.
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    page = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(report.title)}</title>
<style>{bundle(*styles)}</style>
</head>
<body class="{report.layout.replace(" ", "-")}">
<header><h1>{escape(report.title)}</h1><p>{escape(report.subtitle)}</p></header>
<main>{"".join(body)}</main>
<script>{script}</script>
</body>
</html>
"""
    return printable(page).encode()


def _mounted(live: Live, number: int) -> str:
    """Each picture's scripts define the same names, so each gets a scope."""
    data = json.dumps(live.data, separators=(",", ":")).replace("<", "\\u003c")
    start = f'mount(document.getElementById("live-{number}"), null).update({data});'
    return f"(() => {{\n{bundle(*live.scripts)}\n{start}\n}})();\n"


def _block(block: Printed, number: int) -> str:
    match block:
        case str():
            return f"<p>{text_html(block)}</p>"
        case Answer():
            return f'<p class="ll-answer">{escape(block.text)}</p>'
        case Subheading():
            return f"<h3>{escape(block.text)}</h3>"
        case Bullets():
            return f'<ul class="ll-list">{"".join(f"<li>{escape(item)}</li>" for item in block.items)}</ul>'
        case Notice():
            return notice_html(block)
        case Sheet():
            caption = f"<figcaption><b>Table {number}.</b> {escape(block.title)}</figcaption>"
            return _table(block, caption)
        case Picture():
            caption = f"<figcaption><b>Figure {number}.</b> {escape(block.caption)}</figcaption>"
            return f"<figure>{_image(block)}{caption}</figure>"
        case Live():
            return (
                f'<p class="hint">{escape(block.hint)}</p><div class="ll-live" id="live-{number}">'
                "<p>This part moves, so it needs a browser that runs JavaScript.</p></div>"
            )
    return ""


def _apa_block(block: Printed, number: int) -> str:
    """A table's or a figure's number and title stand above it, and its note below."""
    if not isinstance(block, Sheet | Picture):
        return _block(block, number)
    kind = "Table" if isinstance(block, Sheet) else "Figure"
    caption = f"<figcaption><b>{kind} {number}</b><br><i>{escape(block.title)}</i></figcaption>"
    if isinstance(block, Sheet):
        return _table(replace(block, note=apa_note(block.note)), caption)
    note = f'<p class="ll-note">{text_html(apa_note(block.caption))}</p>'
    return f"<figure>{caption}{_image(block)}{note}</figure>"


def _table(sheet: Sheet, caption: str) -> str:
    kinds = f"columns-{min(len(sheet.headings), 6)} {'long' * (len(sheet.rows) > _LONG_TABLE)}"
    return f'<figure class="table {kinds}">{caption}{"".join(map(sheet_html, in_parts(sheet)))}</figure>'


def _image(picture: Picture) -> str:
    source = base64.b64encode(picture.svg).decode()
    return f'<img src="data:image/svg+xml;base64,{source}" alt="{escape(picture.caption)}">'
