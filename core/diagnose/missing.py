"""Which rows were lost to missing cells, and does their outcome differ from that of the rest?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from ..arrays import Flags
from ..evaluate.assessment import Assessment
from ..infer.imputation import incomplete_rows
from ..model.fitted import Model
from ..model.methods.logit import LOGIT
from ..table.cases import Cases
from ..workspace.imputing import imputation_remedy
from ..workspace.remedies import Refit
from .check import Check, Status
from .fits import BinaryFit
from .remedies import refit_without_column
from .score_test import ScoreTest, adjusted, try_adding

# Fewer rows than this share cannot shift the results much, nor can a smaller odds ratio.
LEAST_SHARE, LEAST_RATIO = 0.05, 1.5


@dataclass(frozen=True, eq=False)
class Missing(Check):
    offered: int  # individuals with an outcome
    lost: int
    by_column: dict[str, int]  # largest first; a row can lack several
    unplaced: dict[str, int]  # rows with no outcome, weight or side of the split
    shares: pd.DataFrame  # of each class (columns) among rows "kept" and, if any, "lost"
    level: str  # the class whose share differs most surely
    score_test: ScoreTest | None
    imputed: int = 0  # rows that imputation keeps


def check_missing(assessment: Assessment) -> Missing:
    """Compares the outcome of the complete cases with that of the rows dropped."""
    model, offered, unplaced = assessment.model, assessment.offered, assessment.unplaced
    lost = ~np.isin(offered.keys, model.cases.keys, kind="table")
    sides = {"kept": model.cases} | ({"lost": offered.where(lost)} if lost.any() else {})
    totals = pd.DataFrame(
        [cases.class_totals for cases in sides.values()], list(sides), list(offered.classes)
    )
    shares, count = totals.div(totals.sum(axis=1), axis=0), offered.size - model.cases.size
    status: Status = "note" if count + sum(unplaced.values()) >= LEAST_SHARE * offered.size else "fine"
    if not count:
        return Missing(
            status,
            (),
            offered.size,
            0,
            {},
            unplaced,
            shares,
            offered.classes[-1],
            None,
            incomplete_rows(model),
        )
    gaps = model.frame_of(sides["lost"])[list(model.spec.predictors)].isna()
    if column := model.spec.own_group_column:
        gaps[column] = model.table.column(column).take(sides["lost"].rows).isna().array
    by_column = gaps.mul(sides["lost"].individuals, axis=0).sum().sort_values(ascending=False, kind="stable")
    level, score_test = _difference(offered, lost)
    gap = abs(logit(shares[level]["lost"]) - logit(shares[level]["kept"]))
    if (
        score_test
        and score_test.significant
        and count >= LEAST_SHARE * offered.size
        and gap >= np.log(LEAST_RATIO)
    ):
        status = "warning"
    columns = {str(name): int(rows) for name, rows in by_column.items() if rows}
    remedies = (
        () if status == "fine" else _remedies(model, [c for c in columns if c in model.spec.predictors])
    )
    return Missing(status, remedies, offered.size, count, columns, unplaced, shares, level, score_test)


def _difference(offered: Cases, lost: Flags) -> tuple[str, ScoreTest | None]:
    """Pearson's test of each class against the rest; with two classes, of the event alone."""
    weight = offered.effective_weight
    ones, found = np.ones((len(offered), 1)), {}
    for at, level in list(enumerate(offered.classes))[len(offered.classes) == 2 :]:
        events = 1.0 * (offered.outcome == at)
        params = logit([np.average(events, weights=weight)])
        fit = BinaryFit(level, LOGIT, ones, params, events, weight, offered)
        if addition := try_adding(fit, lost[:, None].astype(float)):
            found[level] = addition.score_test
    tests = zip(found, adjusted(list(found.values())), strict=True)
    return min(tests, key=lambda pair: pair[1].p, default=(offered.classes[-1], None))


def _remedies(model: Model, columns: list[str]) -> tuple[Refit, ...]:
    """Two ways to win the rows back, whose results can be set beside the model's own."""
    if not columns:
        return ()
    return *imputation_remedy(model.table, model.spec), refit_without_column(model.spec, columns[0])
