"""Do predictors repeat each other? Fox and Monette's generalised variance inflation factor."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.terms import term_label, term_name
from ..errors import Notice
from ..model.editing import without_term
from ..model.fitted import Model
from ..model.methods import method_named
from ..workspace.remedies import Refit
from .check import MOST_REMEDIES, Check, Status, skipped
from .fits import BinaryFit
from .remedies import refit_without_column

HIGH, RAISED = 10, 5  # of GVIF^(1/df), which for one coefficient is the plain VIF


@dataclass(frozen=True, eq=False)
class Collinearity(Check):
    terms: pd.DataFrame  # term, label, gvif, df, error_factor: as car::vif
    # GVIF^(1/df) by column, largest first. A column's powers count as one, and interactions are
    # left aside: their overlap with their own parts is built in, and harmless.
    predictors: dict[str, float]
    aliased: Notice | None


def check_collinearity(model: Model, fits: Sequence[BinaryFit]) -> Check:
    """Generalised variance inflation factors (Fox and Monette, 1992), as R's `car::vif`."""
    terms = [column.term for column in model.problem.columns[1:]]
    roots = [_root(model, fit) for fit in fits]
    by_term = _largest(roots, terms)
    table = pd.DataFrame(
        [
            (term_name(t), term_label(t, model.naming), by_term[at], terms.count(t))
            for at, t in enumerate(dict.fromkeys(terms))
        ],
        columns=["term", "label", "gvif", "df"],
    )
    table["error_factor"] = table.gvif ** (0.5 / table.df)
    main = [len(term) == 1 for term in terms]
    if not any(main):
        main, names = [True] * len(terms), [term_label(term, model.naming) for term in terms]
    else:
        names = [term[0].column for term in terms if len(term) == 1]
    found = zip(dict.fromkeys(names), _largest([root[:, main] for root in roots], names), strict=True)
    inflation = {name: float(gvif ** (1 / names.count(name))) for name, gvif in found}
    predictors = dict(sorted(inflation.items(), key=lambda pair: -pair[1]))
    aliased = next((notice for notice in model.notices if notice.code == "aliased"), None)
    if len(predictors) < 2 and len(table) < 2 and not aliased:
        return skipped("There is only one predictor, so it has no other to repeat.")
    return Collinearity(*_judged(model, predictors, aliased), table, predictors, aliased)


def _judged(
    model: Model, predictors: dict[str, float], aliased: Notice | None
) -> tuple[Status, tuple[Refit, ...]]:
    spec, estimated = model.spec, {column.term for column in model.problem.columns}
    empty = [
        Refit(
            f"Refit without “{term_label(term, model.naming)}”",
            f"no {term_label(term)}",
            without_term(spec, term),
        )
        for term in spec.terms
        if term not in estimated
    ]
    high = [name for name, value in predictors.items() if value >= HIGH]
    remedies = (*empty, *(refit_without_column(spec, name) for name in high if name in spec.predictors))
    if high or aliased:
        return "note" if method_named(spec.method).shrinks else "warning", remedies[:MOST_REMEDIES]
    return "note" if max(predictors.values()) >= RAISED else "fine", ()


def _root(model: Model, fit: BinaryFit) -> Floats:
    """A square root of the slopes' information, in the design's columns, each of length 1.

    Working with the root keeps the digits that year and year² would lose in their cross-products.
    """
    full = fit.information
    sizes, axes = np.linalg.eigh(full[1:, 1:] - np.outer(full[0, 1:], full[0, 1:]) / full[0, 0])
    working = np.sqrt(np.maximum(sizes, 1e-15 * sizes[-1]))[:, None] * axes.T
    root = working @ np.linalg.inv(model.problem.basis.rotation[1:, 1:])
    return np.asarray(root / np.linalg.norm(root, axis=0))


def _largest(roots: Sequence[Floats], groups: Sequence[Hashable]) -> Floats:
    """Each group's GVIF, in order of first mention: the largest among the yes/no fits."""
    members = [[own == group for own in groups] for group in dict.fromkeys(groups)]

    def log_volume(columns: Floats) -> float:
        return float(2 * np.log(np.linalg.svd(columns, compute_uv=False)).sum())

    logs = []
    for root in roots:
        inverse = np.asarray(np.linalg.pinv(root, rcond=0), float)
        logs.append([log_volume(root[:, own]) + log_volume(inverse[own]) for own in members])
    return np.asarray(np.exp(np.clip(np.max(logs, axis=0), 0, 700)))
