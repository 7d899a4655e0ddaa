"""What the models of a yes/no outcome by a symmetric curve share."""

from ...arrays import Floats, Ints
from ...numerics.blockwise import weighted_products
from ...numerics.links import Link, logistic_link
from ...numerics.newton import newton
from ...table.cases import Cases
from ..code import PythonCode
from ..method import Problem
from ..uncertainty.sandwich import errors_kind

SPECIAL, STATS = "from scipy import special", "from scipy import stats"
FROM_ESTIMATES = "special.expit(estimates.iloc[0] + data[columns] @ estimates.iloc[1:])"
AWKWARD = 1e6  # a condition number past which the default solvers of R and statsmodels lose digits


def logistic_log_likelihood(problem: Problem, log_odds: Floats) -> float:
    return float(problem.weight @ logistic_link((2 * problem.events - 1) * log_odds)[0])


def binary_objective(link: Link, problem: Problem, params: Floats) -> tuple[float, Floats]:
    sign = 2 * problem.events - 1
    log_likelihoods, slopes, _ = link(sign * (problem.working @ params))
    return float(problem.weight @ log_likelihoods), (problem.weight * sign * slopes) @ problem.working


def binary_gradients(link: Link, problem: Problem, params: Floats) -> Floats:
    sign = 2 * problem.events - 1
    return problem.matrix * (sign * link(sign * (problem.matrix @ params))[1])[:, None]


def binary_information(link: Link, matrix: Floats, outcome: Ints, weight: Floats, params: Floats) -> Floats:
    return weighted_products(matrix, weight * link((2.0 * outcome - 1) * (matrix @ params))[2], matrix)


def binary_maximum(link: Link, matrix: Floats, cases: Cases) -> float:
    return newton(matrix, cases.outcome.astype(float), cases.weight, link=link).last.log_likelihood


def r_log_likelihood(curve: str, penalty: str = "") -> tuple[str, str]:
    total = f"sum(w * (y * {curve}(z, log.p = TRUE) + (1 - y) * {curve}(-z, log.p = TRUE))){penalty}"
    return "z <- drop(X %*% b)", total


def needs_glm(python: PythonCode) -> bool:
    """Logit and Probit take no weights, and have no careful solver."""
    return bool(python.weights or python.trials or max(python.condition_number, python.flatness) > AWKWARD)


def python_table(python: PythonCode, curve: str, covariance: str) -> None:
    """Of a Logit, Probit or GLM. `curve` is the latent distribution in scipy.stats."""
    python.let("estimates", "model.params.copy()")
    python.let("covariance", covariance)
    if python.model.robust:
        sizes = python.column(python.trials) if python.trials else python.weights and python.weight_column()
        if errors_kind(python.model.spec) == "HC3":
            python.imports(STATS)
            python.let("z", "model.model.exog @ estimates.to_numpy()")
            python.let("spread", f"np.exp(2 * {curve}.logpdf(z) - {curve}.logcdf(z) - {curve}.logsf(z))")
        weighted = f"model.model.exog * np.sqrt(spread{sizes and f' * np.asarray({sizes})'})[:, None]"
        scores = "model.model.score_obs(estimates.to_numpy(){})"
        python.sandwich(scores.format(""), scores.format(" + step"), weighted)
    python.table("model.model.loglike")
