"""Nested models read as blocks, as in a hierarchical regression: what each adds to the next smaller."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from ..design.terms import Term
from ..model.fitted import Model
from .comparison import Comparison
from .pairs import ModelPair


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    df: float
    p: float
    robust: bool  # a Wald test, where errors are robust or pooled; otherwise the likelihood ratio


@dataclass(frozen=True)
class TermBlock:
    """`model` and `base` are places in the comparison. No `base` means the intercept alone."""

    model: int
    base: int | None
    added: tuple[Term, ...]
    test: ChiSquare
    r2: float
    delta_r2: float


def r2_key(model: Model) -> str:
    """The R² that SPSS reports for a block."""
    if not model.method.has_probability:
        return "r2_mcfadden"
    return next((key for key in ("r2", "r2_marginal") if key in model.measures), "r2_nagelkerke")


def nested_pairs(comparison: Comparison) -> dict[tuple[int, int], ChiSquare]:
    """By the places of the smaller model and the larger."""
    return {
        (pair.first + pair.second - pair.larger, pair.larger): _pair_test(pair)
        for pair in comparison.pairs
        if pair.larger is not None
    }


def term_blocks(comparison: Comparison) -> list[TermBlock]:
    """The smallest model first. A model has a block for each that it contains with none in between."""
    models, nested = [entry.model for entry in comparison.entries], nested_pairs(comparison)
    r2 = [model.measures.get(r2_key(model), np.nan) for model in models]
    blocks = [
        TermBlock(at, None, models[at].spec.terms, _against_intercept(models[at]), r2[at], r2[at])
        for at in sorted({small for small, _ in nested} - {large for _, large in nested})
        if models[at].problem.working.shape[1] > 1
    ]
    for (small, large), test in nested.items():
        if not any((small, at) in nested and (at, large) in nested for at in range(len(models))):
            held = set(map(frozenset, models[small].spec.terms))
            added = tuple(term for term in models[large].spec.terms if frozenset(term) not in held)
            blocks.append(TermBlock(large, small, added, test, r2[large], r2[large] - r2[small]))
    return sorted(blocks, key=lambda block: (len(models[block.model].estimate.params), block.model))


def _pair_test(pair: ModelPair) -> ChiSquare:
    if np.isnan(pair.wald_df):
        return ChiSquare(pair.lr_statistic, pair.lr_df, pair.lr_p, robust=False)
    return ChiSquare(pair.wald_statistic, pair.wald_df, pair.wald_p, robust=True)


def _against_intercept(model: Model) -> ChiSquare:
    found = model.measures
    if not model.robust and "f_df" in found:  # least squares keeps an F, and the other blocks have a χ²
        gain = float(-model.cases.size * np.log1p(-found["r2"]))
        return ChiSquare(gain, found["f_df"], float(chdtrc(found["f_df"], gain)), robust=False)
    kind = "wald" if model.robust or model.is_pooled else "lr"
    statistic, df, p = (found.get(f"{kind}_{part}", np.nan) for part in ("statistic", "df", "p"))
    return ChiSquare(statistic, df, p, kind == "wald")
