"""Stars beside p-values. A model whose terms a search chose gets none: noise would earn them too."""

from ..model.fitted import Model
from .numbers import STAR_LEVELS, p_value, star_legend, stars
from .sheet import Cell

Levels = tuple[float, ...]


def stars_of(model: Model, p: float, levels: Levels = STAR_LEVELS["R"]) -> str:
    return "" if model.spec.tuned else stars(p, levels)


def p_cell(model: Model, p: float) -> Cell:
    return Cell(p_value(p), (p,), stars_of(model, p))


def legend_of(*models: Model, levels: Levels = STAR_LEVELS["R"]) -> str:
    """Empty where none of the models can have a star."""
    starred = any(not (model.why_no_errors or model.spec.tuned) for model in models)
    return star_legend(levels) if starred else ""
