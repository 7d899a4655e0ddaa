"""Draws the app's Plotly figures with Matplotlib, which needs no browser.

It knows what the report's charts use: lines, points, bands, whiskers, bars, guides and labels.
"""

import html
import io
import re
import textwrap
import warnings
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from matplotlib import dates, font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...arrays import Floats
from ...charts.axes import kept_apart, wrapped_apart
from ...errors import shortened
from ...explain.numbers import plain
from ...jobs import checkpoint
from .document import printable

WIDTH = 6.5  # inches
_PIXELS_PER_INCH = 125
_LINE, _BETWEEN_ROWS, _AROUND_ROWS = 0.125, 0.06, 0.85  # inches, where the rows of a chart have names
_NAME_WIDTH, _ONE_LINE = 48, 60  # characters
_POINTS = 0.62  # in one of Plotly's pixels
_INK, _GRID = "#333A45", "#E6E8EC"
_DASHES = {None: "-", "solid": "-", "dash": (0, (4, 3)), "dot": (0, (1, 2))}
_SYMBOLS = {"circle": "o", "square": "s", "diamond": "D", "0": "o", "1": "s", "2": "D", "3": "P", "4": "X"}
_FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans"),
    *("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Arial Unicode MS"),
)
_STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "text.parse_math": False,
    "svg.fonttype": "none",  # the reader's browser has a font for every script
    "font.sans-serif": ["Arial", "Helvetica", "DejaVu Sans"],  # an SVG spells these out for each label
    "svg.hashsalt": "logitlab",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.edgecolor": "#9AA1AC",
    "grid.color": _GRID,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
}
_DRAWING = Lock()  # Matplotlib's settings are shared by all threads


def drawn(figures: Sequence[go.Figure], form: Literal["svg", "png"], most_height: float = 8.0) -> bytes:
    """The figures side by side."""
    names = [_row_names(figure, most_height) for figure in figures]
    asked = max(figure.layout.height for figure in figures) / _PIXELS_PER_INCH + 0.2
    height = min(max(asked, *map(_height_for, names)), most_height)
    with _DRAWING, mpl.rc_context({**_STYLE, "font.family": _fonts()}), warnings.catch_warnings():
        checkpoint()
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        page = Figure((WIDTH, height * (0.85 if len(figures) > 1 else 1)))
        for at, axes in enumerate(page.subplots(1, len(figures), squeeze=False)[0]):
            _Chart(figures[at], axes).draw(90 // len(figures), names[at])
        TightLayoutEngine(pad=0.5).execute(page)  # a figure that holds an engine is drawn twice
        file = io.BytesIO()
        blank = dict.fromkeys(("Date", "Creator", "Format", "Type") if form == "svg" else ())
        page.savefig(file, format=form, dpi=220, metadata=blank)
    return _compact(file.getvalue()) if form == "svg" else file.getvalue()


def _row_names(figure: go.Figure, most_height: float) -> list[str]:
    """Those of `whole_names`, on as many lines as there is room for."""
    whole = [_text(name).replace(" vs ", "\xa0vs\xa0") for name in figure.layout.meta or ()]  # unbroken
    for lines, width in ((3, _NAME_WIDTH), (2, _NAME_WIDTH), (1, _ONE_LINE)):
        names = ["\n".join(map(_text, one.split("<br>"))) for one in wrapped_apart(whole, width, lines)]
        if _height_for(names) <= most_height:
            break
    return names


def _height_for(names: Sequence[str]) -> float:
    """In inches, so that no name touches the next."""
    lines = [name.count("\n") + 1 for name in names]
    pitch = max((sum(pair) / 2 for pair in pairwise(lines)), default=max(lines, default=0))
    return _AROUND_ROWS + len(names) * (_LINE * pitch + _BETWEEN_ROWS)


def _compact(svg: bytes) -> bytes:
    """Places to a hundredth of a point, and no indents. Labels lie outside the tags, and are left alone."""

    def compact(tag: re.Match[bytes]) -> bytes:
        return re.sub(rb"(?<=\.\d\d)\d+| \n(?=[A-Za-z])|(?<=<g) id=\S+\"", b"", tag[1])

    return re.sub(rb"(?:\n *)?(<[^>]*>)", compact, svg)


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [*(name for name in _FONTS if name in installed), "sans-serif"]


def _text(markup: str | None) -> str:
    """Undoes `literal`, and the line breaks made for a phone."""
    return " ".join(printable(html.unescape((markup or "").replace("<br>", " "))).split())


def _colour(css: Any) -> Any:
    if not isinstance(css, str):
        return [_colour(one) for one in css]
    if not css.startswith("rgba"):
        return css
    red, green, blue, opacity = map(float, re.findall(r"[\d.]+", css))
    return red / 255, green / 255, blue / 255, opacity


def _stroke(line: Any) -> dict[str, Any]:
    width = 2 if line.width is None else line.width
    return {
        "color": _colour(line.color or _INK),
        "linewidth": width * _POINTS,
        "linestyle": _DASHES[line.dash],
    }


class _Scale:
    """One axis, which turns a trace's levels and dates into positions."""

    def __init__(self, layout: Any, axis: Any) -> None:
        self.layout, self.axis = layout, axis
        self.levels = dict.fromkeys(() if layout.categoryarray is None else layout.categoryarray)
        self.dated = False

    def place(self, values: Any) -> Floats:
        kind = pd.api.types.infer_dtype(values)
        if kind == "string":
            self.levels |= dict.fromkeys(values)
            return np.asarray(pd.Index(list(self.levels)).get_indexer(pd.Index(values)), float)
        if kind.startswith("datetime"):
            self.dated = True
            return np.asarray(dates.date2num(pd.to_datetime(values)))  # type: ignore[no-untyped-call]
        numbers = np.asarray(values, float)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    def finish(self, set_limits: Any, get_limits: Any, room: int) -> None:
        """`room` is how many characters fit along the axis."""
        layout, axis = self.layout, self.axis
        axis.set_label_text(textwrap.fill(_text(layout.title.text), room, max_lines=3, placeholder="…"))
        low, high = layout.range or get_limits()
        self._tick(room)
        low = min(low, 0) if layout.rangemode == "tozero" else low
        if self.levels:
            low, high = -0.5, len(self.levels) - 0.5
        set_limits(*((high, low) if layout.autorange == "reversed" else (low, high)))
        across = axis.axis_name == "x"
        axis.grid(not self.levels and (not across if layout.showgrid is None else layout.showgrid))

    def _tick(self, room: int) -> None:
        layout, axis = self.layout, self.axis
        if self.levels or layout.tickvals is not None:
            names = [" ".join(_text(name).split()) for name in self.levels or layout.ticktext]
            apart = kept_apart(names, lambda name: shortened(name, _ONE_LINE))
            names = [apart[name] for name in names]
            crowded = axis.axis_name == "x" and self.levels and max(map(len, names)) * len(names) > room
            axis.set_ticks(
                range(len(names)) if self.levels else layout.tickvals,
                names,
                fontsize=6.5 if len(names) > 40 else None,
                **({"rotation": 30, "ha": "right"} if crowded else {}),
            )
        elif self.dated:
            axis.set_major_locator(locator := dates.AutoDateLocator())  # type: ignore[no-untyped-call]
            axis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        elif "%" in (layout.tickformat or ""):
            axis.set_major_formatter(lambda value, _: f"{plain(round(100 * value, 10))}%")
        elif layout.type == "log":
            low, high = sorted(axis.get_view_interval())
            steps = (1,) if high / low > 100 else (1, 2, 5) if high / low > 5 else range(1, 10)
            axis.set_major_locator(ticker.LogLocator(subs=steps))
            axis.set_major_formatter(lambda value, _: plain(value))
            axis.set_minor_locator(ticker.NullLocator())


class _Chart:
    def __init__(self, figure: go.Figure, axes: Axes) -> None:
        self.figure, self.axes = figure, axes
        self.x, self.y = _Scale(figure.layout.xaxis, axes.xaxis), _Scale(figure.layout.yaxis, axes.yaxis)
        self.keys: dict[str, Any] = {}  # of the legend
        self.stacked: dict[float, float] = {}
        self.previous: Floats = np.empty(0)

    def draw(self, room: int, row_names: Sequence[str]) -> None:
        layout, axes = self.figure.layout, self.axes
        if layout.xaxis.type == "log":
            axes.set_xscale("log")
        for trace in self.figure.data:
            key = {"scatter": self._scatter, "bar": self._bar}[trace.type](trace)
            if key and trace.name and trace.showlegend is not False:
                self.keys.setdefault(_text(trace.name), key)
        for shape in layout.shapes:
            self._shape(shape)
        for note in layout.annotations:
            axes.annotate(
                _text(note.text),
                (note.x, note.y),
                xycoords=("data", "axes fraction" if note.yref == "paper" else "data"),
                ha=note.xanchor or "center",
                va=note.yanchor or "center",
            )
        self.y.finish(axes.set_ylim, axes.get_ylim, 42)
        if row_names:
            axes.set_yticks(layout.yaxis.tickvals, row_names, linespacing=1)
        # The title is centred under the plot, which long names push to the right.
        taken = max((len(line) for name in row_names for line in name.splitlines()), default=0)
        self.x.finish(axes.set_xlim, axes.get_xlim, room - max(15, taken - 10))
        if layout.xaxis.range and layout.xaxis.range == layout.yaxis.range:
            axes.set_box_aspect(1)
        if self.keys and (len(self.keys) > 1 if layout.showlegend is None else layout.showlegend):
            self._legend(room)

    def _legend(self, room: int) -> None:
        beside = self.axes.get_box_aspect() and room > 50
        width = 45 if beside else max(room - 15, 45)
        names = [textwrap.fill(shortened(name, 80), width) for name in self.keys]
        self.axes.legend(
            self.keys.values(),
            names,
            loc="lower left",
            bbox_to_anchor=(1.02, 0) if beside else (0, 1),
            ncols=1 if beside else max(room // (min(max(map(len, names)), width) + 7), 1),
            frameon=False,
            borderaxespad=0.1,
            columnspacing=1.2,
        )

    def _scatter(self, trace: Any) -> Line2D | Patch | None:
        axes, x, y, key = self.axes, self.x.place(trace.x), self.y.place(trace.y), None
        if trace.offsetgroup and self.figure.layout.scattermode == "group":
            groups = list(dict.fromkeys(one.offsetgroup for one in self.figure.data if one.offsetgroup))
            x = x + 0.4 * ((groups.index(trace.offsetgroup) + 0.5) / len(groups) - 0.5)
        if trace.fill:
            shade = {"facecolor": _colour(trace.fillcolor), "linewidth": 0}
            if trace.fill == "toself":
                axes.fill(x, y, **shade)
            else:
                axes.fill_between(x, self.previous, y, **shade)
            return Patch(**shade)
        self.previous = y
        if "lines" in trace.mode:
            steps = "steps-pre" if trace.line.shape == "vh" else "default"
            (key,) = axes.plot(x, y, drawstyle=steps, **_stroke(trace.line))
        for whisker, along, across, rule in (
            (trace.error_x, x, y, axes.hlines),
            (trace.error_y, y, x, axes.vlines),
        ):
            if whisker.array is not None:
                ends = along - np.asarray(whisker.arrayminus), along + np.asarray(whisker.array)
                rule(across, *ends, colors=[_colour(whisker.color)], linewidth=whisker.thickness * _POINTS)
        if "markers" in trace.mode and len(x):
            key = self._markers(trace.marker, x, y)
        if "text" in trace.mode and trace.text is not None:
            self._labels(trace.text, x, y, trace.textposition)
        return key

    def _markers(self, marker: Any, x: Floats, y: Floats) -> Line2D:
        symbols = np.broadcast_to(np.asarray(marker.symbol or "circle", str), x.shape)
        areas = np.broadcast_to(np.square(np.asarray(marker.size) * _POINTS), x.shape)
        colours = np.broadcast_to(mpl.colors.to_rgba_array(_colour(marker.color)), (len(x), 4))
        for symbol in dict.fromkeys(symbols):
            name, _, hollow = symbol.partition("-")
            own, shape = symbols == symbol, _SYMBOLS[name]
            paint: dict[str, Any] = (
                {"facecolors": "none", "edgecolors": colours[own]} if hollow else {"c": colours[own], "lw": 0}
            )
            self.axes.scatter(x[own], y[own], areas[own], marker=shape, zorder=3, **paint)
        shade = tuple(colours[0])
        return Line2D([], [], marker=shape, ls="", ms=5, color=shade, mfc="none" if hollow else shade)

    def _labels(self, texts: Sequence[str], x: Floats, y: Floats, position: str) -> None:
        centred = {"top center": ((0, 6), "center", "bottom"), "bottom center": ((0, -6), "center", "top")}
        offset, across, upright = centred.get(position, ((7, 0), "left", "center"))
        for text, at in zip(texts, zip(x, y, strict=True), strict=True):
            if text:
                self.axes.annotate(_text(text), at, offset, textcoords="offset points", ha=across, va=upright)

    def _bar(self, trace: Any) -> Patch:
        x, y, lying = self.x.place(trace.x), self.y.place(trace.y), trace.orientation == "h"
        places, lengths = (y, x) if lying else (x, y)
        width = trace.width or 0.8 * (np.diff(np.unique(places)).min() if len(places) > 1 else 1)
        bars, stacks = (
            [one for one in self.figure.data if one.type == "bar"],
            self.figure.layout.barmode == "stack",
        )
        starts = np.array([self.stacked.get(place, 0) for place in places])
        if stacks:
            self.stacked |= dict(zip(places, starts + lengths, strict=True))
        else:
            width /= len(bars)
            places = places + width * ([id(one) for one in bars].index(id(trace)) - (len(bars) - 1) / 2)
        colour = _colour(trace.marker.color)
        shown = (self.axes.barh if lying else self.axes.bar)(places, lengths, width, starts, color=colour)
        if trace.text is not None or trace.texttemplate:
            texts = map(plain, lengths) if trace.text is None else map(_text, trace.text)
            self.axes.bar_label(shown, list(texts), label_type="center" if stacks else "edge", padding=2)
        return Patch(facecolor=shown[0].get_facecolor())

    def _shape(self, shape: Any) -> None:
        axes = self.axes
        spans = [bool(ref) and (ref == "paper" or "domain" in ref) for ref in (shape.xref, shape.yref)]
        stroke = {**_stroke(shape.line), "linewidth": 1, "zorder": 1}
        if shape.type == "rect":
            axes.axvspan(shape.x0, shape.x1, color=_colour(shape.fillcolor), alpha=shape.opacity, linewidth=0)
        elif spans[0]:
            axes.axhline(shape.y0, **stroke)
        elif spans[1]:
            axes.axvline(shape.x0, **stroke)
        else:
            axes.plot([shape.x0, shape.x1], [shape.y0, shape.y1], **stroke)
