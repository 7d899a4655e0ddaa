"""Sheets, notices and figures as HTML. All text is escaped here; base.css styles it."""

import json
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from ..charts.style import model_colour
from ..errors import Notice
from ..explain.glossary import GLOSSARY
from ..explain.italics import runs_of
from ..explain.sheet import Cell, Heading, Sheet

if TYPE_CHECKING:  # SciPy would slow every launch
    from ..model.scale import Scale


def dot(colour: int | None) -> str:
    return "" if colour is None else f'<span class="ll-dot" style="background:{model_colour(colour)}"></span>'


def text_html(text: str) -> str:
    return "".join(f"<i>{escape(part)}</i>" if slanted else escape(part) for part, slanted in runs_of(text))


def helped(text: str, key: str) -> str:
    """Text that shows its glossary entry on hover and on keyboard focus."""
    if not key:
        return text_html(text)
    attributes = f'data-term="{key}" tabindex="0" data-help="{escape(GLOSSARY[key].help)}"'
    return f'<span class="ll-help" {attributes}>{escape(text)}</span>'


def sheet_html(sheet: Sheet) -> str:
    head = "".join(_column_head(one, one.is_text or not at) for at, one in enumerate(sheet.headings))
    # Once one cell of a column has stars, all leave room for them, so that the digits line up.
    starred = [
        any(len(row) > at and row[at].stars for row in sheet.rows) for at in range(len(sheet.headings))
    ]
    body = []
    for first, *others in sheet.rows:
        if others or len(sheet.headings) == 1:
            cells = "".join(map(_cell, others, sheet.headings[1:], starred[1:]))
            body.append(f"<tr{' hidden' * first.folded}>{_row_head(first)}{cells}</tr>")
        else:
            body.append(
                f'<tr class="ll-group"><th colspan="{len(sheet.headings)}">{_content(first)}</th></tr>'
            )
    note = f'<p class="ll-note">{text_html(sheet.note)}</p>' if sheet.note else ""
    # With the focus, the arrow keys can scroll a wide one.
    return (
        f'<div class="ll-sheet" tabindex="0"><table aria-label="{escape(sheet.title)}">'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table></div>{note}"
    )


def _column_head(heading: Heading, is_text: bool) -> str:
    """A blank is a plain cell, here and in `_row_head`, since a screen reader names cells by their heads."""
    tag, scope = ("th", ' scope="col"') if heading.label else ("td", "")
    content = f"{dot(heading.colour)}{helped(heading.label, heading.help)}"
    return f'<{tag}{scope} class="{"ll-text" * is_text}"{_parts(heading)}>{content}</{tag}>'


def _row_head(cell: Cell) -> str:
    tag, name = ("th", f' scope="row" aria-label="{escape(cell.text)}"') if cell.text else ("td", "")
    return f'<{tag}{name} class="ll-text {_tone(cell)}">{_content(cell)}</{tag}>'


def _parts(heading: Heading) -> str:
    """The names of the columns that a copy spreads this one over."""
    return f' data-parts="{escape(json.dumps(heading.parts))}"' if heading.parts else ""


def _tone(cell: Cell) -> str:
    return "ll-strong" if cell.strong else "ll-quiet" if cell.quiet else ""


def _content(cell: Cell) -> str:
    stars = f'<span class="ll-stars">{cell.stars}</span>' if cell.stars else ""
    below = f'<span class="ll-below">{escape(cell.below)}</span>' if cell.below else ""
    return f"{dot(cell.colour)}{helped(cell.text, cell.help)}{stars}{below}"


def _cell(cell: Cell, heading: Heading, starred: bool) -> str:
    classes = f"{'ll-text' if heading.is_text else ''} {'ll-starred' if starred else ''} {_tone(cell)}"
    is_bound = cell.text.startswith("< ") and len(cell.values) == 1  # which a copy gives as its number
    exact = f' data-exact="{cell.values[0]:.3g}"' if is_bound else ""
    return f'<td class="{classes.strip()}"{exact}>{_content(cell)}</td>'


def notice_html(notice: Notice) -> str:
    tone = "ll-serious" if notice.serious else ""
    attributes = f'class="ll-notice {tone}" role="note" data-notice="{escape(notice.code)}"'
    return f"<div {attributes}>{escape(notice.message)}</div>"


def tiles_html(tiles: Iterable[tuple[Cell, Cell]]) -> str:
    """Headline figures, each a name and a value."""
    items = (f"<div><dt>{_content(name)}</dt><dd>{_content(value)}</dd></div>" for name, value in tiles)
    return f'<dl class="ll-tiles">{"".join(items)}</dl>'


def equation_html(terms: list[tuple[str, str, str]], scale: "Scale", event: str) -> str:
    """`terms` are from `equation_terms`; `scale` is that of the linear predictor."""
    (sign, intercept, _), *slopes = terms
    pieces = (f"<span>{sign} {size} × <var>{escape(name)}</var></span>" for sign, size, name in slopes)
    linear = " ".join([f"{sign.strip('+')}{intercept}", *pieces])
    chance = f"P({escape(event)})"
    if scale.formula == "{}":
        lines = [(chance, linear)]
    elif not scale.formula:
        lines = [(escape(scale.name), linear)]
    elif scale.has_odds_ratios and scale.latent:
        fraction = f'<span class="ll-fraction"><span>1</span><span>1 + exp(−({linear}))</span></span>'
        lines = [("log-odds", linear), (chance, fraction)]
    else:
        lines = [(escape(scale.name), linear), (chance, escape(scale.formula.format(scale.name)))]
    rows = "".join(f"<div>{left}</div><div>=</div><div>{right}</div>" for left, right in lines)
    return f'<div class="ll-equation">{rows}</div>'
