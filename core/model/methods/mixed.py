"""Logistic regression with one random intercept, by maximum likelihood with adaptive quadrature."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from ...arrays import Floats
from ...errors import InputError, Notice, counted, quoted
from ...numerics.blockwise import weighted_products
from ...numerics.newton import newton
from ...numerics.quadrature import GroupedRows, conditional_modes
from ...numerics.random_intercepts import MixedFit, fit_random_intercepts
from ..code import Program, RCode
from ..measures import deviance_residuals, information_criteria
from ..method import CATEGORICAL, Estimate, Method, Problem, Words
from ..options import ANY_ROWS, ANY_TERMS
from ..random_intercepts import KnownGroups, RandomIntercepts, grouped_rows
from ..scale import LOG_ODDS, LOGISTIC
from ..separation import SeparatedError, StalledError, find_separation
from ..uncertainty.few_groups import GroupEvidence
from ..uncertainty.wald import likelihood_ratio_p

FEW_GROUPS = 10
_FEWEST_GROUPS = 3
_MOST_R_NODES = 100  # lme4 has no larger rule
_CLUSTER_INSTEAD = "use clustered errors instead"


def _estimate(problem: Problem) -> Estimate:
    rows, column = grouped_rows(problem.matrix, problem.cases), quoted(str(problem.spec.own_group_column))
    _refuse_uninformative(rows, column)
    ordinary = newton(problem.matrix, problem.events, problem.weight, problem.start)
    if not ordinary.converged:
        if (separation := find_separation(problem, ordinary)) is None:
            raise StalledError
        raise SeparatedError(separation.finding, "random intercepts", separation.terms, "choose ridge")
    fit = fit_random_intercepts(rows, ordinary.last.params, problem.progress)
    if not fit.settled:
        raise InputError(
            f"The predictors and {column} together all but foretell the outcome. This is separation within "
            f"the groups: their SD grows without limit, and has no estimate. Remove the predictor that "
            f"sorts each group's rows, or {_CLUSTER_INSTEAD}."
        )
    known, evidence = _given_modes(rows, fit)
    if evidence.spare < 0.9:
        raise InputError(
            f"The predictors tell the {rows.count:,} groups of {column} apart, which leaves nothing for "
            "random intercepts to estimate. Use fewer predictors that describe whole groups."
        )
    joint = _covariance(fit)
    return Estimate(
        MIXED,
        fit.point.params[:-1],
        joint[:-1, :-1],
        fit.point.log_likelihood,
        fit.steps,
        df=evidence.least_df,
        df_of=evidence.df_of,
        bartlett=evidence.bartlett,
        notices=tuple(_notices(rows.count, fit.sd, problem)),
        intercepts=RandomIntercepts(fit.sd, joint[-1], known),
        nodes=fit.nodes,
    )


def _refuse_uninformative(rows: GroupedRows, column: str) -> None:
    if rows.count < _FEWEST_GROUPS:
        raise InputError(
            f"Random intercepts need {_FEWEST_GROUPS} groups or more, and {column} has {rows.count} in the "
            "rows fitted. Make it an ordinary predictor instead."
        )
    if rows.totals(rows.weight).max() == 1:
        raise InputError(
            f"Every group of {column} has one row, so random intercepts cannot be told from chance. "
            "Fit an ordinary logistic model."
        )
    if (np.abs(rows.totals(rows.sign)) == np.diff(rows.bounds)).all():
        raise InputError(
            f"No group of {column} has both outcomes. This is separation: the groups' SD would be infinite. "
            f"Keep one row for each group, or {_CLUSTER_INSTEAD}."
        )


def _covariance(fit: MixedFit) -> Floats:
    """At an SD of zero the model is the ordinary one, and the SD has no error."""
    return fit.point.covariance if fit.sd else np.pad(np.linalg.inv(fit.point.information[:-1, :-1]), (0, 1))


def _given_modes(rows: GroupedRows, fit: MixedFit) -> tuple[KnownGroups, GroupEvidence]:
    sd, params = fit.sd, fit.point.params
    modes, curvature = conditional_modes(rows, params)
    wrong = expit(-rows.matrix @ params[:-1] - rows.sign * rows.each_row(sd * modes))
    spread = rows.weight * wrong * (1 - wrong)
    sizes, sums = np.maximum(rows.totals(spread), 1e-300), rows.summing(spread * rows.sign) @ rows.matrix
    means = sums / sizes[:, None]
    between = weighted_products(means, sizes / curvature, means)
    within = weighted_products(rows.matrix, spread, rows.matrix) - means.T @ sums
    covariance = np.linalg.pinv(within + between, hermitian=True)
    evidence = GroupEvidence(covariance, between, rows.count, rows.weight.sum() - len(params))

    variances = sd**2 / curvature
    gradients = np.column_stack([-variances[:, None] * sums, 2 * modes / curvature])
    # An SD that came out too low would leave a group's intercept no room, and one of zero none at all.
    # So its error is that under a variance one standard error higher.
    doubt = np.sqrt(2 / np.sum((sizes / curvature) ** 2) * rows.count / max(evidence.spare, 1))
    return KnownGroups(sd * modes, variances + doubt / curvature**2, gradients), evidence


def _notices(groups: int, sd: float, problem: Problem) -> Iterator[Notice]:
    column = str(problem.spec.own_group_column)
    if not sd:
        yield Notice(
            "sd_at_zero",
            f"The groups of {quoted(column)} differ no more than chance would make them, so their SD is "
            "estimated as 0, and the coefficients are those of the ordinary model.",
            (column,),
        )
    if groups < FEW_GROUPS:
        yield Notice(
            "few_groups",
            f"With only {counted(groups, 'group')} of {quoted(column)}, their SD is a rough guess, and "
            "intervals for what differs between groups are wide.",
            (column,),
        )


def _measures(problem: Problem, estimate: Estimate, linear: Floats) -> dict[str, float]:
    """The SD counts as a parameter, as in lme4. The R² are Nakagawa and Schielzeth's (2013)."""
    cases, intercepts, width = problem.cases, estimate.intercepts, len(estimate.params)
    assert intercepts
    assert intercepts.known
    explained = np.cov(linear, aweights=cases.weight, ddof=0) * cases.size / (cases.size - 1)
    total = explained + intercepts.sd**2 + LOGISTIC.variance
    means = (
        np.bincount(cases.outcome, cases.weight * intercepts.curve.probability(linear)) / cases.class_totals
    )
    own = linear + intercepts.known.intercepts[cases.units.codes]
    return {
        **information_criteria(estimate.log_likelihood + cases.log_orderings, width + 1, cases.n),
        **({"trials": cases.size} if cases.sample_design.has_trials else {}),
        **_against_no_predictors(problem, estimate),
        "r2_marginal": explained / total,
        "r2_conditional": 1 - LOGISTIC.variance / total,
        "r2_tjur": means[1] - means[0],
        **deviance_residuals(problem, own, MIXED),
    }


def _against_no_predictors(problem: Problem, estimate: Estimate) -> dict[str, float]:
    """That model keeps the random intercepts."""
    slopes = np.eye(len(estimate.params))[1:]
    if not len(slopes):
        return {"lr_statistic": 0.0, "lr_df": 0, "lr_p": np.nan}
    ones = problem.matrix[:, :1]
    fit = fit_random_intercepts(
        grouped_rows(ones, problem.cases), newton(ones, problem.events, problem.weight).last.params
    )
    gain = max(2 * (estimate.log_likelihood - fit.point.log_likelihood), 0) if fit.settled else np.nan
    return {"lr_statistic": gain, "lr_df": len(slopes), "lr_p": likelihood_ratio_p(estimate, slopes, gain)}


_R_AVERAGE = """
# The mean of the logistic curve over normal intercepts.
for_new_group <- function(log_odds, sd) {
  z <- seq(-8, 8, length.out = 31 + 2 * ceiling(12 * sd))
  weights <- dnorm(z) / sum(dnorm(z))
  Reduce(`+`, Map(function(z, weight) weight * plogis(log_odds + sd * z), z, weights))
}
"""

_R_FREEDOM = """
# Satterthwaite's df: few for what rests on comparing groups, and many for what varies within them.
degrees_of_freedom <- function(model, sd, back = diag(length(lme4::fixef(model)))) {
  X <- lme4::getME(model, "X")
  group <- lme4::getME(model, "flist")[[1]]
  spread <- weights(model) * fitted(model) * (1 - fitted(model))
  sizes <- drop(rowsum(spread, group))
  means <- rowsum(X * spread, group) / sizes
  between <- crossprod(means * sqrt(sizes / (1 + sd^2 * sizes)))
  covariance <- chol2inv(chol(between + crossprod((X - means[group, , drop = FALSE]) * sqrt(spread))))
  spare <- nlevels(group) - sum(covariance * between)
  # Fewer than that, to make up for maximum likelihood's low SD.
  reach <- qt(0.975, spare) * sqrt(nlevels(group) / spare)
  least <- uniroot(function(df) pt(reach, df) - 0.975, c(0.01, spare), tol = 1e-9)$root
  moved <- back %*% covariance
  share <- rowSums(moved %*% between * moved) / rowSums(moved * back)
  pmin(least / share^2, max(sum(weights(model)) - ncol(X) - 1, least))
}
"""

_R_STANDARD = """\
# lme4 needs columns of one size. `back` returns the estimates to their own units.
standard <- function(frame) replace(frame, columns, as.data.frame(scale(frame[columns], centre, spread)))
back <- rbind(c(1, -centre / spread), cbind(0, diag(1 / spread, length(spread))))"""


def _r(r: RCode) -> str:
    nodes = r.model.estimate.nodes
    if nodes > 2 * _MOST_R_NODES:
        raise InputError(
            f"This fit needed {nodes} quadrature nodes, and R's lme4 has at most {_MOST_R_NODES}, so it "
            "would not come to the same numbers."
        )
    response = f"cbind({r.response}, {r.trials} - {r.response})" if r.trials else ""
    formula = "\n        ".join(r.formula_lines(response)) + f" + (1 | {r.cluster})"
    control = 'control = lme4::glmerControl("bobyqa", tolPwrss = 1e-11, optCtrl = list(rhoend = 1e-9))'
    rows, new = (f"standard({name})" if r.rescale else name for name in (r.rows, "data"))
    if r.rescale:
        r.list_columns()
        r.add(
            f"centre <- colMeans({r.rows}[columns])", f"spread <- sapply({r.rows}[columns], sd)", _R_STANDARD
        )
    arguments = ("family = binomial", f"data = {rows}", r.weights and f"weights = {r.weights}")
    r.let("model", r.call("lme4::glmer", formula, *arguments, f"nAGQ = {min(nodes, _MOST_R_NODES)}", control))
    r.let("estimates", "lme4::fixef(model)")
    r.let("covariance", "as.matrix(vcov(model))")
    if r.rescale:
        r.add("estimates[] <- back %*% estimates", "covariance <- back %*% covariance %*% t(back)")
    r.let("group_sd", 'unname(lme4::getME(model, "theta"))')
    r.add(
        "c(sd = group_sd, icc = group_sd^2 / (group_sd^2 + pi^2 / 3),",
        "  median_odds_ratio = exp(sqrt(2) * group_sd * qnorm(0.75)))",
    )
    r.define(_R_FREEDOM)
    r.let("df", r.call("degrees_of_freedom", "model", "group_sd", "back" * r.rescale))
    r.table()
    r.define(_R_AVERAGE)
    return f"for_new_group(predict(model, {new}, re.form = NA), group_sd)"


_OWN_ERRORS = "Random intercepts already allow for the groups, so their errors are not also {}."

MIXED = Method(
    name="mixed",
    label="Random intercepts",
    summary="For several rows from each person or site. Odds ratios are within a group.",
    place=12,
    estimate=_estimate,
    scale=LOG_ODDS,
    accepts=ANY_ROWS | ANY_TERMS | {"random_intercept", "trials", "wald", "margins", "diagnostics"},
    words=Words(
        model="a random-intercept model",
        fitted="A random-intercept logistic regression was fitted by {likelihood}",
        script="Logistic regression with random intercepts, by adaptive Gauss-Hermite quadrature.",
        measures="The likelihood allows for the groups. AIC and BIC count their SD as a parameter, and the "
        "test is against random intercepts alone.",
        no_python="No Python library fits this model to the same numbers: statsmodels' is Bayesian, and "
        "others use a cruder approximation. The R script does.",
        refusals={
            "sampling": "Random intercepts would need a sampling weight for each group as well as each row. "
            "For a survey, use clustered errors.",
            "groups": _OWN_ERRORS.format("clustered") + " Choose one of the two.",
            "HC0": _OWN_ERRORS.format("robust"),
            "HC1": _OWN_ERRORS.format("robust"),
            "HC3": _OWN_ERRORS.format("robust"),
            "imputation": "Random intercepts cannot be pooled over imputations, which would have to allow "
            "for the groups and their SD. Leave out the incomplete rows, or use clustered errors with "
            "imputations made elsewhere.",
            "prevalence": "Sampling by outcome distorts the groups' SD as well as the intercept, so a "
            "random-intercept model cannot be corrected to a prevalence.",
        },
    ),
    measure=_measures,
    likelihood=CATEGORICAL,
    term_test="likelihood-ratio",
    r=Program(_r, takes_formula=True, rescales=True, worst_condition=1e3, accuracy=1e-3),
)
