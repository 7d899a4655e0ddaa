"""A method that is one module reaches the page, the report and the command line, with its own answers."""

import re
from unittest.mock import patch

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.linalg import block_diag
from statsmodels.discrete.conditional_models import ConditionalLogit

from core import fit
from core.design.terms import Variable
from core.evaluate.validation import Validation
from core.explain.numbers import number
from core.explain.sheet import Sheet
from core.infer.terms import term_tests
from core.model.measures import information_criteria
from core.model.method import Estimate, Method
from core.model.methods import METHODS
from core.model.scale import LOG_ODDS
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.contracts import toys
from tests.export.reports import as_word, blocks, prose, report_of, with_model
from tests.pages.session import Session
from tests.pages.tabs import PAGES, every_tab
from tests.support import simulated

FRAME = simulated(6).assign(noise=np.random.default_rng(1).normal(size=200), fold=np.arange(200) % 2)
FORMULA = "y ~ a + b + g"


@pytest.fixture(autouse=True)
def _with_toys():
    with toys.installed():
        yield


@pytest.fixture
def file(tmp_path):
    FRAME.to_csv(path := tmp_path / "study.csv", index=False)
    return path


def glm(formula, rows=FRAME):
    return smf.glm(formula, rows, family=sm.families.Binomial(sm.families.links.CLogLog())).fit(tol=1e-12)


def workspace_with(method):
    workspace = Workspace(Table.from_frame(FRAME), event="1", validation=Validation(folds=2, draws=5))
    return with_model(with_model(workspace, "y ~ a", method=method), FORMULA, method=method)


def every_page(method):
    """With the method picked on the Model page."""
    session = Session(workspace_with("logit"), "model")
    session.widget("selectbox", "Method").set_value(method)
    assert session.run().workspace.active.spec.method == method
    with (
        patch("ui.show.lazy_tabs", every_tab),
        patch("streamlit.elements.lib.utils._register_element_id"),  # two tabs may share a widget
        patch("core.evaluate.cutoff_rules.DRAWS", 20),
    ):
        said = {page: session.go(page).text for page in PAGES if page not in ("data", "explore")}
    for page, text in said.items():
        assert not re.search(r"\b(nan|inf)\b|= None", text), page
    return said


def test_its_fit_and_term_tests_reach_the_command_line(logitlab, file):
    found, wanted = (
        logitlab("fit", file, "--formula", FORMULA, "--method", "cloglog", "--show", "terms"),
        glm(FORMULA),
    )
    for row in found["coefficients"]:
        name = {"(Intercept)": "Intercept", "gq": "g[T.q]", "gr": "g[T.r]"}.get(row["term"], row["term"])
        assert (row["estimate"], row["se"]) == pytest.approx((wanted.params[name], wanted.bse[name]), 1e-5)
    for row in found["terms"]:
        gain = 2 * (wanted.llf - glm(f"{FORMULA} - {row['term']}").llf)
        assert row["statistic"] == pytest.approx(gain)


def test_its_folds_are_its_own(logitlab, file):
    found = logitlab("fit", file, "--formula", FORMULA, "--method", "cloglog", "--fold-column", "fold")
    sides = [(FRAME[FRAME.fold != fold], FRAME[FRAME.fold == fold]) for fold in (0, 1)]
    errors = np.concatenate([glm(FORMULA, rest).predict(held) - held.y for rest, held in sides])
    assert found["cross_validated"]["brier"] == pytest.approx(np.mean(errors**2), 1e-6)


def test_its_search_is_its_own(logitlab, file):
    found = logitlab("select", file, "--formula", f"{FORMULA} + noise", "--method", "cloglog")
    assert len(found["path"]) > 1
    for step in found["path"]:
        assert step["aic"] == pytest.approx(glm(" + ".join(["y ~ 1", *step["terms"]])).aic)


def test_it_reaches_every_page():
    said = every_page("cloglog")
    for page in ("model", "compare"):
        assert all(number(estimate) in said[page] for estimate in glm(FORMULA).params), page
    assert "1 − exp(−exp(log hazard))" in said["model"]
    assert "raises the log hazard" in said["model"]
    assert "has no checks of its fit" in said["diagnose"]


def test_it_reaches_the_report():
    report = report_of(workspace_with("cloglog"))
    assert "A complementary log-log regression was fitted by maximum likelihood to 200 rows" in prose(report)
    shown = {cell.text for sheet in blocks(report, Sheet) for row in sheet.rows for cell in row}
    assert shown >= set(map(number, glm(FORMULA).params))
    assert as_word(report).tables


def test_a_bare_method_is_refused_on_the_pages():
    said = every_page("bare")
    assert "A bare model has no standard errors" in said["model"]
    assert "A bare model cannot be refitted" in said["model"]
    assert "A bare model has no checks" in said["diagnose"]
    assert "it has no AIC" in said["compare"]


def test_a_bare_method_is_refused_in_the_report():
    said = prose(report_of(workspace_with("bare")))
    assert "A bare model was fitted to 200 rows" in said
    assert "neither tested on held-out rows nor cross-validated" in said


@pytest.mark.parametrize(
    "asked",
    [
        *(f"fit --show {section}" for section in ("terms", "effects", "crude")),
        "fit --fold-column fold",
        "fit --weights b",
        "fit --cluster b",
        "fit --ci wald",
        "select",
        *(f"export --to {language}" for language in ("r", "python", "sql")),
    ],
)
def test_a_bare_method_is_refused_by_the_command_line(logitlab, file, asked):
    command, *options = asked.split()
    options += ["--out", file.with_name("code")] * (command == "export")
    assert "A bare model " in logitlab(command, file, "--formula", "y ~ a + g", "--method", "bare", *options)


def test_a_conditional_logit_tests_terms_by_its_own_likelihood():
    """`a` varies far more between the pairs than within them, so the plain logit finds nothing."""
    random, pairs = np.random.default_rng(3), np.arange(200) // 2
    frame = FRAME.assign(y=np.arange(200) % 2)
    frame["a"] = random.normal(0, 30, 100)[pairs] + frame.y + random.normal(size=200)

    def fitted(matrix):
        return ConditionalLogit(frame.y.to_numpy(), matrix, groups=pairs).fit(method="newton", disp=False)

    def estimate(problem):
        found = fitted(problem.matrix[:, 1:])
        return Estimate(method, np.r_[0, found.params], block_diag(0, found.cov_params()), found.llf)

    method = Method(
        name="conditional",
        label="Conditional logistic",
        summary="For matched sets.",
        estimate=estimate,
        scale=LOG_ODDS,
        accepts=frozenset({"wald"}),
        measure=lambda problem, found, linear: information_criteria(found.log_likelihood, 2, 100),
        likelihood="conditional",
        term_test="likelihood-ratio",
    )
    with patch.dict(METHODS, conditional=method):
        tests = term_tests(fit(frame, "y ~ a + b", method="conditional")).tests
    whole, without = (fitted(frame[columns].to_numpy()).llf for columns in (["a", "b"], ["b"]))
    assert tests[(Variable("a"),)].statistic == pytest.approx(2 * (whole - without))
    assert (
        tests[(Variable("a"),)].p < 1e-6 < 0.5 < term_tests(fit(frame, "y ~ a + b")).tests[(Variable("a"),)].p
    )
    assert method.why_unranked
