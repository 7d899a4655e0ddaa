"""Tests of one model against another that was fitted to the same cases."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import null_space
from scipy.special import chdtrc

from ..arrays import Floats
from ..evaluate.assessment import Assessment
from ..evaluate.delong import PairedAuc, delong_test
from ..infer.scales import contrast_maps
from ..jobs import checkpoint
from ..model.fitted import Model
from ..model.uncertainty.profile import profile_ratio
from ..model.uncertainty.wald import joint_wald, likelihood_ratio_p

_LONGEST_ROW = 1e4  # on the working basis, where a usual value is about 1


@dataclass(frozen=True)
class ModelPair:
    """`first` and `second` count from 0. A test that does not apply is NaN."""

    first: int
    second: int
    larger: int | None = None  # set where the other is nested in it
    lr_statistic: float = np.nan
    lr_df: float = np.nan
    lr_p: float = np.nan
    wald_statistic: float = np.nan  # where the larger model has robust errors, or is pooled
    wald_df: float = np.nan
    wald_p: float = np.nan
    delong: PairedAuc = field(default_factory=PairedAuc)


def tested_pair(assessments: list[Assessment], first: int, second: int) -> ModelPair:
    checkpoint()
    smaller, larger = sorted((first, second), key=lambda at: assessments[at].model.problem.working.shape[1])
    small, large = assessments[smaller].model, assessments[larger].model
    within = _spans(*_matrices(large, small))
    pair = ModelPair(first, second, delong=_delong(assessments[first], assessments[second], within))
    df = len(large.estimate.params) - len(small.estimate.params)
    if not (within and df and _of_one_kind(small, large)):
        return pair
    if all("lr_p" in model.measures or "f_p" in model.measures for model in (small, large)):
        df += max(large.design.hidden_df(large.spec.terms) - small.design.hidden_df(small.spec.terms), 0)
        gain = max(_likelihood_ratio(small, large), 0.0)
        p = (
            likelihood_ratio_p(large.estimate, _extra(small, large), gain)
            if large.estimate.bartlett
            else float(chdtrc(df, gain))
        )
        pair = replace(pair, larger=larger, lr_statistic=gain, lr_df=df, lr_p=p)
    if large.robust or large.is_pooled:
        statistic, df, p = joint_wald(_extra(small, large), large.estimate)
        pair = replace(pair, larger=larger, wald_statistic=statistic, wald_df=df, wald_p=p)
    return pair


def _likelihood_ratio(small: Model, large: Model) -> float:
    if large.has_penalised_tests:
        return profile_ratio(large.problem, large.estimate, _extra(small, large))
    return 2 * (large.estimate.log_likelihood - small.estimate.log_likelihood)


def _of_one_kind(small: Model, large: Model) -> bool:
    kinds = {
        (m.method.likelihood, m.method.scale, m.method.classes, m.cases.classes if m.method.ordered else ())
        for m in (small, large)
    }
    same_groups = small.spec.groups == large.spec.groups
    return len(kinds) == 1 and same_groups and all(m.method.term_test for m in (small, large))


def _matrices(large: Model, small: Model) -> tuple[Floats, Floats]:
    """A far-out row would drown the rest. Shrinking it in both changes no relation of their columns."""
    outer, inner = large.problem.matrix, small.problem.matrix
    lengths = np.sqrt(np.einsum("ij,ij->i", outer, outer))[:, None]
    return (outer, inner) if lengths.max() < _LONGEST_ROW else (outer / lengths, inner / lengths)


def _spans(outer: Floats, inner: Floats) -> bool:
    """Judged by the columns, not their names: x is nested in poly(x, 2) and in factor(x)."""
    # If one random blend of the inner columns lies in the outer ones' span, they all do.
    blend = inner @ np.random.default_rng(0).uniform(1, 2, int(inner.shape[1]))
    inverse = np.linalg.pinv(outer.T @ outer, hermitian=True, rtol=1e-13)
    for _ in range(2):
        blend = blend - outer @ (inverse @ (outer.T @ blend))
    return bool(np.abs(blend).max() < 1e-6)


def _extra(small: Model, large: Model) -> Floats:
    """The combinations of the larger model's coefficients that the smaller holds at 0."""
    outer, inner = _matrices(large, small)
    extra = null_space(np.linalg.solve(outer.T @ outer, outer.T @ inner).T).T
    return np.vstack([extra @ to_slopes for to_slopes in contrast_maps(large).values()])


def _delong(first: Assessment, second: Assessment, nested: bool) -> PairedAuc:
    """On the rows that nested models were fitted to, the test is far too slow to reject."""
    if not (first.scores and second.scores) or first.model.cases.classes != second.model.cases.classes:
        return PairedAuc()
    if first.test and second.test:
        return delong_test(first.test, second.test)
    return PairedAuc() if nested else delong_test(first.train, second.train)
