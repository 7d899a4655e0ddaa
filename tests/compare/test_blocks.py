"""Nested models as blocks, odds ratios on request, and what a comparison shows first."""

import itertools
import json

import numpy as np
import pytest

from core.compare.nesting import term_blocks
from core.explain.compare.comparison_sheets import blocks_sheet, journal_sheet
from core.samples import open_sample
from core.table.table import Table
from logitlab.cli import run
from tests.compare.support import compared
from tests.pages.session import Session
from tests.support import DATA, ROOT, simulated, table

R = json.loads((ROOT / "tests" / "reference" / "blocks.json").read_text())


def printed(capsys, *flags):
    formulas = itertools.chain.from_iterable(("--formula", formula) for formula in R["formulas"])
    status = run(["compare", str(DATA / "birthweight.csv"), *formulas, *flags])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("method", ["logit", "probit", "linear"])
def test_blocks_are_rs(capsys, method):
    blocks = json.loads(printed(capsys, "--method", method, "--se", "model", "--json")[1])["blocks"]
    assert [(one["base"], one["model"]) for one in blocks] == [(None, 1), (1, 2), (2, 3)]
    assert [one["added"] for one in blocks] == [["age", "lwt"], ["race", "smoke"], ["lwt:smoke"]]
    for key, expected in R[method].items():
        assert [one[key] for one in blocks] == pytest.approx(expected, rel=1e-6), key


@pytest.mark.parametrize("seed", range(4))
def test_in_any_order_and_with_gaps_the_blocks_add_up_to_the_largest_model(seed):
    frame = simulated(seed)
    frame.loc[::9, "b"] = np.nan
    formulas = np.random.default_rng(seed).permutation(["y ~ a", "y ~ g + a", "y ~ poly(a, 2) + b + g"])
    found = compared(Table.from_frame(frame), *((str(formula), {}) for formula in formulas))
    blocks = term_blocks(found)
    largest = found.entries[blocks[-1].model].measures
    assert [block.test.df for block in blocks] == [1, 2, 2]
    assert sum(block.test.statistic for block in blocks) == pytest.approx(largest["lr_statistic"])
    assert sum(block.delta_r2 for block in blocks) == pytest.approx(largest["r2_nagelkerke"])


def test_models_that_branch_each_have_their_block_and_others_have_none():
    data = Table.from_frame(simulated(1))
    found = compared(data, *((f"y ~ {terms}", {}) for terms in ("a + b", "a", "b", "g", "1")))
    steps = [(block.base, block.model) for block in term_blocks(found)]
    assert steps == [(4, 1), (4, 2), (1, 0), (2, 0), (4, 3)]
    assert not term_blocks(compared(data, ("y ~ a", {}), ("y ~ b", {})))
    assert not term_blocks(compared(data, ("y ~ a", {"method": "ridge"}), ("y ~ a + b", {"method": "ridge"})))


@pytest.mark.parametrize("options", [{"sampling_weights": "w"}, {"method": "linear"}])
def test_blocks_with_robust_errors_have_wald_tests(options):
    found = compared(table("birthweight_weights"), ("low ~ lwt", options), ("low ~ lwt + smoke", options))
    for block, entry in zip(term_blocks(found), found.entries, strict=True):
        assert block.test.p == pytest.approx(entry.model.coefficients["p"].iloc[-1])
    assert [row[-1].text for row in blocks_sheet(found, {}).rows] == ["robust Wald"] * 2


def test_odds_ratios_are_rs_and_only_where_they_mean_something():
    models = (R["formulas"][0], {}), ("low ~ ns(lwt, 2)", {}), ("low ~ age", {"method": "probit"})
    found = compared(table("birthweight"), *models)
    sheet = journal_sheet(found, {}, odds_ratios=True)
    assert np.array([row[1].values[:3] for row in sheet.rows[:2]]) == pytest.approx(
        np.array(R["odds_ratios"])
    )
    assert [row[2].values for row in sheet.rows] == [()] * 4
    assert sheet.headings[3].label == "M2 (estimates)"
    assert sheet.rows[0][3].values[0] == found.entries[2].model.estimates[1]


def test_the_command_prints_aic_first_and_odds_ratios_on_request(capsys):
    _, text, _ = printed(capsys, "--odds-ratios")
    assert text.index("\nAIC") < text.index("block by block") < text.index("Odds ratios of each model")
    status, _, complaint = printed(capsys, "--odds-ratios", "--method", "probit")
    assert status
    assert "None of these models has odds ratios" in complaint


def test_the_page_leads_with_aic_and_folds_all_but_two_r2():
    session = Session(open_sample("diabetes"), "compare")
    text = session.text
    assert text.index("has the lowest AIC") < text.index("Models side by side") < text.index("glucose")
    folded = " ".join(part.proto.body for fold in session.app.expander for part in fold.get("html"))
    names = "McFadden", "Nagelkerke", "Cox-Snell", "Tjur", "Surrogate", "McKelvey-Zavoina"
    assert [f">{name} R²<" in folded for name in names] == [False] * 2 + [True] * 4
    session.widget("toggle", "Show odds ratios").set_value(True)
    assert "Odds ratios of each model" in session.run().text


def test_firth_models_have_the_penalised_tests_of_logistf():
    """`f <- logistf(HG ~ NV + PI + EH)`: `-2 * diff(f$loglik)`, and `anova(f, logistf(HG ~ PI))`."""
    models = ((formula, {"method": "firth"}) for formula in ("HG ~ PI", "HG ~ NV + PI + EH"))
    comparison = compared(table("endometrial"), *models)
    assert comparison.entries[1].model.measures["lr_statistic"] == pytest.approx(43.6558185)
    assert comparison.pairs[0].lr_statistic == pytest.approx(43.3549515)
    assert "penalised" in blocks_sheet(comparison, {}).note


def test_a_stand_in_for_a_separated_fit_keeps_the_test_of_glm():
    """`with(glm(HG ~ NV + PI + EH, binomial), null.deviance - deviance)`."""
    comparison = compared(table("endometrial"), ("HG ~ 1", {}), ("HG ~ NV + PI + EH", {}))
    found = comparison.entries[1].model.measures["lr_statistic"], comparison.pairs[0].lr_statistic
    assert found == pytest.approx((49.509268,) * 2)
