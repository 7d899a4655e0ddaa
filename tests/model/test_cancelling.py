"""Work that reports no progress of its own still stops when its job is cancelled."""

import pytest

from core import fit
from core.compare.comparison import compare
from core.diagnose.diagnosis import diagnose
from core.evaluate.cross_validation import cross_validate
from core.evaluate.external import validate_externally
from core.evaluate.validation import Validation
from core.infer.terms import term_tests
from core.model.separation import find_separation
from core.numerics.newton import newton
from core.predict.prediction import score_rows
from core.table.reading import NewRows
from tests.support import assert_stops, simulated

FRAME = simulated(0).assign(grade=lambda rows: rows.y + (rows.b > 3), sure=lambda rows: rows.y * (rows.b > 4))

WORK = {
    "scoring": lambda model: score_rows(model.scoring, NewRows.of(model.table.frame), 0.5),
    "external validation": lambda model: validate_externally(model, model.table),
    "diagnostics": lambda model: diagnose(model.assessment),
    "cross-validation": lambda model: cross_validate(model, Validation()),
    "term tests": term_tests,
    "comparing": lambda model: compare({"one": model.assessment, "other": model.assessment}),
}


@pytest.mark.parametrize("work", WORK.values(), ids=WORK)
def test_work_on_a_fitted_model_stops(work):
    model = fit(FRAME, "y ~ a + g")
    assert_stops(lambda _: work(model))


@pytest.mark.parametrize("method", ["logit", "linear", "firth", "lasso", "multinomial", "ordinal"])
def test_every_method_stops_after_its_matrix_is_built(method):
    outcome = "grade" if method in ("multinomial", "ordinal") else "y"
    model = fit(FRAME, f"{outcome} ~ a + g", method=method)
    assert_stops(lambda _: model.method.estimate(model.problem))


def test_the_search_for_separation_stops():
    problem = fit(FRAME, "y ~ a + sure").problem
    solution = newton(problem.matrix, problem.events, problem.weight)
    assert_stops(lambda _: find_separation(problem, solution))
