"""Reference lines, as a figure's `shapes`, which cost less than Plotly's `add_vline` and `add_hline`."""

from .style import GUIDE_COLOUR

Shape = dict[str, object]


def stroke(dash: str = "dash", width: float = 1) -> dict[str, object]:
    return {"color": GUIDE_COLOUR, "dash": dash, "width": width}


def vertical(x: float, dash: str = "dash", width: float = 1) -> Shape:
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": stroke(dash, width)}


def horizontal(y: float, dash: str = "dash", width: float = 1) -> Shape:
    return {"type": "line", "x0": 0, "x1": 1, "xref": "paper", "y0": y, "y1": y, "line": stroke(dash, width)}


def diagonal(dash: str = "solid") -> Shape:
    """Of the unit square."""
    return {"type": "line", "x0": 0, "x1": 1, "y0": 0, "y1": 1, "line": stroke(dash)}
