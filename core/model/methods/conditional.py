"""Conditional logistic regression, for matched sets: the exact likelihood, as R's `survival::clogit`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
from scipy.special import chdtrc, gammaln

from ...arrays import Floats
from ...design.basis import Basis, standardise
from ...design.matrix import DesignColumn
from ...design.terms import columns_of, term_label
from ...errors import InputError, Notice, counted, named, quoted
from ...jobs import checkpoint
from ...numerics.conditional import MatchedSets
from ...numerics.newton import NewtonResult
from ...table.cases import Cases
from ..code import Program, PythonCode, RCode
from ..matched_sets import sets_of
from ..measures import information_criteria
from ..method import Estimate, Method, Problem, Words
from ..options import ANY_TERMS
from ..scale import LOGISTIC, Scale
from ..separation import SeparatedError, StalledError, fewest_terms
from .library import by_statsmodels

NO_PROBABILITY = (
    "A conditional logistic model compares rows only within their matched set. It has no intercept, so it "
    "gives odds ratios but no probability."
)
_WITHIN = "Odds ratios compare rows of the same matched set, so there is no intercept."
_ONE_ROW_EACH = "Matched sets need one row for each individual, and no weights or counts."

# statsmodels recurses in Python, once for each row and case of a set. Within these it takes under a second.
_MOST_LIBRARY_STEPS, _LARGEST_LIBRARY_SET = 30_000, 200
# In a script its recursion runs out of stack, and its sum over the choices of cases overflows, as R's does.
_LARGEST_PYTHON_SET, _LARGEST_LOG_SUM = 500, 650


def _basis(matrix: Floats, cases: Cases) -> tuple[Basis, Floats]:
    """Only differences within a set count, so what was matched on is aliased."""
    sets, centre = sets_of(cases), np.zeros(matrix.shape[1])
    if not sets.informative.any():
        raise InputError(
            f"No set of {quoted(str(cases.sample_design.group_column))} has both outcomes, so there is "
            "nothing to compare. Choose the column whose value a case shares with its controls."
        )
    for at in range(1, matrix.shape[1]):
        checkpoint()
        centre[at] = matrix[:, at].mean()
        # The column keeps its size, against which `standardise` tells a difference from rounding.
        matrix[:, at] = sets.within(matrix[:, at]) + np.abs(matrix[:, at]).mean()
    basis, working = standardise(matrix)
    return replace(basis, centre=centre[basis.kept]), working


def _estimate(problem: Problem) -> Estimate:
    sets = sets_of(problem.cases)
    solution = sets.newton(problem.matrix, problem.start)
    if not solution.converged:
        _refuse(problem, sets, solution)
    last, notices = solution.last, tuple(_uninformative(problem, sets))
    own = Estimate(CONDITIONAL, last.params, last.covariance, last.log_likelihood, solution.steps)
    if len(last.params) == 1:
        return replace(own, notices=notices)
    slopes = replace(own, params=own.params[1:], covariance=own.covariance[1:, 1:])
    found = by_statsmodels(problem, slopes, _library_model)
    own.params[1:], own.covariance[1:, 1:] = found.params, (found.covariance + found.covariance.T) / 2
    return replace(own, library=found.library, notices=notices)


def _library_model(problem: Problem) -> Any:
    sets = sets_of(problem.cases)
    steps = (sets.sizes * sets.cases)[sets.informative].sum() * (problem.working.shape[1] + 2)
    if steps > _MOST_LIBRARY_STEPS or sets.sizes.max() > _LARGEST_LIBRARY_SET:
        return None
    from statsmodels.discrete.conditional_models import ConditionalLogit

    used = sets.informative[sets.codes]
    return ConditionalLogit(sets.events[used], problem.matrix[used, 1:], groups=sets.codes[used])


def _refuse(problem: Problem, sets: MatchedSets, solution: NewtonResult) -> NoReturn:
    if not (separated := sets.separated(problem.matrix, solution.last)).any():
        raise StalledError

    def separates(matrix: Floats) -> bool:
        found = sets.newton(matrix)
        return not found.converged and bool(sets.separated(matrix, found.last)[separated].all())

    terms = fewest_terms(problem, separates, solution.last.params[None, 1:])
    raise SeparatedError(
        f"{named(map(term_label, terms))} {'points' if len(terms) == 1 else 'together point'} to the cases "
        f"in {counted(int(separated.sum()), 'matched set')}, and to a control in none",
        "matched sets",
        terms,
        "collect more sets",
    )


def _uninformative(problem: Problem, sets: MatchedSets) -> Iterator[Notice]:
    if idle := int((~sets.informative).sum()):
        column, rows = str(problem.spec.own_group_column), int(sets.sizes[~sets.informative].sum())
        yield Notice(
            "uninformative_sets",
            f"{idle:,} of {counted(len(sets.sizes), 'set')} of {quoted(column)} ({counted(rows, 'row')}) "
            f"{'has' if idle == 1 else 'have'} only cases or only controls, which adds nothing to the "
            "estimates.",
            (column,),
        )


def _aliased(dropped: list[DesignColumn]) -> Notice:
    verb, own = ("has", "it") if len(dropped) == 1 else ("have", "each")
    return Notice(
        "aliased",
        f"{named(one.label for one in dropped)} {verb} no estimate: within the matched sets {own} never "
        "varies, or follows exactly from earlier predictors. What was matched on is already allowed for, and "
        "the rest of the model is as it would be without.",
        columns_of(column.term for column in dropped),
    )


def _log_choices(sets: MatchedSets) -> Floats:
    """Of each set: the log of the number of ways to choose its cases."""
    return np.asarray(
        gammaln(sets.sizes + 1) - gammaln(sets.cases + 1) - gammaln(sets.sizes - sets.cases + 1)
    )


def _events(cases: Cases) -> int:
    """What R's BIC counts."""
    return int(cases.class_totals[1])


def _measures(problem: Problem, estimate: Estimate, _: Floats) -> dict[str, float]:
    sets, df = sets_of(problem.cases), len(estimate.params) - 1
    null_deviance = 2 * float(_log_choices(sets).sum())
    gain = max(null_deviance + 2 * estimate.log_likelihood, 0) if df else 0.0
    return {
        "sets": len(sets.sizes),
        "informative_sets": int(sets.informative.sum()),
        **information_criteria(estimate.log_likelihood, df, _events(problem.cases)),
        "lr_statistic": gain,
        "lr_df": df,
        "lr_p": chdtrc(df, gain) if df else np.nan,
        "r2_mcfadden": gain / null_deviance,
    }


def _no_probability(_: Floats) -> NoReturn:
    raise InputError(NO_PROBABILITY)


def _refuse_code(code: RCode | PythonCode, linear: Floats, largest: float = np.inf) -> None:
    """`linear` is the linear predictor, centred as the script's routine has it."""
    sets = sets_of(code.model.cases)
    log_sums = _log_choices(sets) + np.abs(np.bincount(sets.codes, linear * sets.events))
    if not code.terms:
        raise InputError("This model has no coefficient, so a script would have nothing to fit.")
    if sets.sizes.max() > largest or log_sums[sets.informative].max() > _LARGEST_LOG_SUM:
        raise InputError(
            f"{code.language} cannot work out the exact likelihood of matched sets this large (up to "
            f"{sets.sizes.max():,} rows), so a script would not reach the same numbers."
        )


_R_LIKELIHOOD = """
# The conditional log-likelihood at a linear predictor.
conditional <- function(y, z, set) clogit(y ~ offset(z) + strata(set))$loglik[1]
"""


def _r(r: RCode) -> str:
    model = r.model
    _refuse_code(
        r, model.problem.basis.working(model.design.matrix(model.frame_of(model.cases))) @ model.params
    )
    r.define("library(survival)")
    formula = "\n        ".join(r.formula_lines())
    r.let("model", r.call("clogit", f"{formula} + strata({r.cluster})", f"data = {r.rows}", "eps = 1e-11"))
    if not model.profiled:
        level = model.spec.confidence
        r.add(r.call("summary", "model", f"conf.int = {r.number(level)}" * (level != 0.95)))
        return ""
    r.define(_R_LIKELIHOOD)
    r.let("estimates", "coef(model)")
    r.let("covariance", "vcov(model)")
    r.let("X", "model.matrix(model)")
    r.table(r.call("conditional", r.column(r.response), "drop(X %*% b)", r.column(r.cluster)))
    return ""


def _python(python: PythonCode) -> str:
    _refuse_code(python, python.model.problem.matrix @ python.model.params, _LARGEST_PYTHON_SET)
    python.imports("from statsmodels.discrete.conditional_models import ConditionalLogit")
    python.list_columns()
    sets = f"pd.factorize({python.column(python.cluster)})[0]"
    python.let("sets", sets)
    python.let("X", f"{python.rows}[columns].astype(float)")
    python.add("# Only differences within a set count. Scaling them keeps the solver's sums in range.")
    python.let("X", 'X - X.groupby(sets).transform("mean")')
    python.let("spread", "X.std()")
    fitter = python.call("ConditionalLogit", python.column(python.response), "X / spread", "groups=sets")
    python.let("model", f'{fitter}.fit(method="newton")')
    python.let("estimates", "model.params / spread")
    python.let("covariance", "model.cov_params() / np.outer(spread, spread)")
    python.table("lambda b: model.model.loglike(b * spread.to_numpy())")
    return ""


CONDITIONAL = Method(
    name="conditional",
    label="Conditional logistic",
    summary="For matched sets. Compares each case with its own controls.",
    place=5,
    estimate=_estimate,
    scale=Scale("log-odds", _no_probability, _no_probability, "", latent=LOGISTIC, has_odds_ratios=True),
    has_probability=False,
    accepts=ANY_TERMS | {"matched", "subset", "wald", "profile", "diagnostics"},
    words=Words(
        fitted="A conditional logistic regression was fitted by maximum exact conditional likelihood",
        script="Conditional logistic regression, by the exact likelihood within matched sets.",
        reading=_WITHIN,
        measures="The likelihood is conditional on the sets, so its AIC and BIC compare only with those of "
        "other models of the same sets.",
        checked="every comparison made within a matched set",
        no_probability=NO_PROBABILITY,
        refusals={
            **dict.fromkeys(("frequency", "sampling", "trials"), _ONE_ROW_EACH),
            **dict.fromkeys(("prevalence", "margins", "resampling"), NO_PROBABILITY),
            "imputation": "A conditional logistic model cannot be pooled over imputations, which would have "
            "to allow for the sets. Leave out the incomplete rows: the rest of each set still counts.",
            "groups": "The likelihood allows for the matched sets, so the errors are not clustered.",
        },
    ),
    basis=_basis,
    aliased=_aliased,
    measure=_measures,
    bic_size=_events,
    likelihood="conditional",
    term_test="likelihood-ratio",
    objective=lambda problem, params: sets_of(problem.cases).objective(problem.matrix, params),
    maximum=lambda matrix, cases: sets_of(cases).newton(matrix).last.log_likelihood,
    r=Program(_r, takes_formula=True, worst_condition=1e5),
    python=Program(_python, worst_condition=1e5),
)
