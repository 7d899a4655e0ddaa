"""What the models of three or more classes share."""

from collections.abc import Callable

from ...arrays import Floats, Ints
from ...design.matrix import MOST_COEFFICIENTS
from ...design.terms import term_label
from ...errors import InputError, counted, named
from ...numerics.newton import NewtonResult
from ..code import PythonCode, RCode
from ..measures import likelihood_measures
from ..method import Estimate, Method, Problem
from ..options import ANY_ROWS, ANY_TERMS, SANDWICH, Option, no_prevalence, no_trials
from ..separation import SeparatedError, fewest_terms

ACCEPTS: frozenset[Option] = (
    ANY_ROWS | ANY_TERMS | SANDWICH | {"imputation", "wald", "profile", "margins", "diagnostics"}
)
WORST_CONDITION = 1e6


def refusals(a_model: str) -> dict[Option, str]:
    return {
        "trials": no_trials(a_model),
        "prevalence": no_prevalence(a_model),
        "HC3": f"HC3 errors need one leverage a row, which {a_model} does not have. Use HC1.",
    }


def class_estimate(
    method: Method, newton: Callable[[Floats, Ints, Floats, Floats | None], NewtonResult], problem: Problem
) -> Estimate:
    outcome, weight = problem.cases.outcome, problem.weight
    width, classes = problem.working.shape[1], len(problem.cases.classes)
    if not method.ordered and (size := width * (classes - 1)) > MOST_COEFFICIENTS:
        raise InputError(
            f"With {classes} classes this model has {counted(size, 'coefficient')}; the limit is "
            f"{MOST_COEFFICIENTS:,}. Use fewer predictors, or pool some classes."
        )
    solution = newton(problem.matrix, outcome, weight, problem.start)
    if not solution.converged:
        params = solution.last.params
        slopes = params[None, : width - 1] if method.ordered else params.reshape(-1, width)[:, 1:]
        terms = fewest_terms(
            problem, lambda matrix: not newton(matrix, outcome, weight, None).converged, slopes
        )
        verb = "separates" if len(terms) == 1 else "together separate"
        finding = (
            f"{named(map(term_label, terms))} {verb} the classes: for some rows a class is ruled out "
            "without error"
        )
        raise SeparatedError(finding, "three or more classes", terms, "pool rare classes of the outcome")
    last = solution.last
    return Estimate(method, last.params, last.covariance, last.log_likelihood, solution.steps)


def class_measures(problem: Problem, estimate: Estimate, linear: Floats) -> dict[str, float]:
    return likelihood_measures(problem, estimate)


def r_standardised(r: RCode) -> str:
    """The expression for `data` as the model takes it. nnet and MASS stop short on badly scaled columns."""
    if not r.rescale:
        return "data"
    r.add("# The search needs columns that are of one size, and unlike each other.")
    r.list_columns()
    r.add(
        f"centre <- colMeans({r.rows}[columns])",
        f"triangle <- qr.R(qr(scale({r.rows}[columns], centre, FALSE), tol = 0))",
        f"rotation <- backsolve(triangle, diag(sqrt(nrow({r.rows})), length(columns)))",
        "standardised <- function(rows) {",
        "  replace(rows, columns, as.data.frame(scale(rows[columns], centre, FALSE) %*% rotation))",
        "}",
        f"scaled <- standardised({r.rows})",
    )
    r.rows = "scaled"
    return "standardised(data)"


def r_table(r: RCode, scores: str, change: str, *log_likelihood: str) -> None:
    """`scores` are for a sandwich, and `change` takes standardised estimates to the predictors' units."""
    model = r.model
    r.let("covariance", "vcov(model)")
    if model.robust or model.profiled:
        weights = r.column(r.weights) if r.weights else "1"
        r.let("X", f"model.matrix(terms(model), {r.rows})")
        r.let("y", f"as.integer({r.column(r.response)})")
        r.let(
            "w", f"{weights} / mean({weights})" if model.spec.sample_design.has_sampling_weights else weights
        )
    if model.robust:
        information = (
            "{",
            "  X <- X[rows, , drop = FALSE]",
            "  y <- y[rows]",
            *["  w <- w[rows]"] * bool(r.weights),
            "  -optimHess(numeric(ncol(root)), function(step) {",
            "    b <- estimates + drop(root %*% step)",
            *(f"    {line}" for line in log_likelihood),
            "  })",
            "}",
        )
        r.sandwich(scores, "\n".join(information))
    if r.rescale:
        r.say("Back to the predictors' own units.")
        r.let("change", change)
        r.add("estimates[] <- change %*% estimates", "covariance <- change %*% covariance %*% t(change)")
    r.table(*["b <- solve(change, b, tol = 0)"] * r.rescale, *log_likelihood)


def python_standardised(python: PythonCode) -> None:
    """Sets `classes`, `y`, any `w`, and `Z`."""
    python.list_columns()
    python.let("classes", f"{python.column(python.response, 'data')}.cat.categories")
    python.let("y", f"{python.column(python.response)}.cat.codes.to_numpy()")
    if python.weights:
        python.let("w", f"np.asarray({python.weight_column()}, float)")
    python.add(
        "# The search needs columns that are of one size, and unlike each other.",
        f"X = {python.rows}[columns].to_numpy(float)",
        "k, centre = len(columns), X.mean(axis=0)",
        'rotation = np.linalg.inv(np.linalg.qr(X - centre, "r")) * len(X) ** 0.5',
        "Z = (X - centre) @ rotation",
    )


def python_covariance(python: PythonCode, scores: str, moved: str) -> None:
    python.let("covariance", "np.linalg.inv(-model.model.hessian(params))")
    if python.model.robust:
        python.sandwich(scores, moved)
