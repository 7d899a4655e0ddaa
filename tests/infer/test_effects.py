import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from core import fit
from core.errors import InputError
from core.explain.infer.crude_sheet import crude_sheet
from core.explain.infer.effect_sheets import margins_sheet, ratios_sheet, terms_sheet
from core.explain.infer.effect_verdicts import crude_verdict
from core.infer.changes import Change, Choices
from core.infer.crude import crude_and_adjusted
from core.infer.marginal_effects import marginal_effects
from core.infer.predictor import predictors_of
from core.infer.ratios import effect_curve, odds_ratios
from core.infer.terms import term_tests
from core.model.methods import METHODS
from tests.support import DATA, in_groups, simulated, table

USUAL = Choices()
SHEETS = {
    "terms": lambda model: terms_sheet(term_tests(model)),
    "effects": lambda model: margins_sheet(model, marginal_effects(model)),
    "ratios": lambda model: ratios_sheet(model, odds_ratios(model, USUAL)),
    "crude": lambda model: crude_sheet(model, crude_and_adjusted(model, USUAL)),
}


def numbers(sheet):
    return [value for row in sheet.rows for cell in row for value in cell.values]


@pytest.mark.parametrize(
    "method", [name for name, method in METHODS.items() if "frequency" in method.accepts and not method.given]
)
def test_frequencies_equal_repeated_rows_in_every_table(method):
    frame = simulated(1, 90).assign(w=lambda f: 1 + f.index % 3)
    frame.loc[::17, "a"] = np.nan
    if not METHODS[method].single_score:
        frame["y"] += frame.index % 2
    options = {"method": method} | ({"penalty": 0.02} if METHODS[method].shrinks else {})
    frame, formula = in_groups(frame, "y ~ a * g + ns(b, 2)", METHODS[method])
    weighted = fit(frame, formula, weights="w", **options)
    repeated = fit(frame.loc[frame.index.repeat(frame.w)], formula, **options)
    for name, sheet in SHEETS.items():
        if not METHODS[method].has_errors and name in ("terms", "crude"):
            with pytest.raises(InputError, match="no standard errors"):
                sheet(weighted)
            continue
        found = numbers(sheet(weighted))
        assert found
        assert found == pytest.approx(numbers(sheet(repeated)), rel=1e-4, abs=1e-7), name


def test_a_constant_predictor_has_an_empty_crude_ratio_for_each_class():
    frame = simulated(2).assign(k=5, y=lambda f: f.y + f.index % 2)
    model = fit(frame, "y ~ a + k", method="multinomial")
    found = crude_and_adjusted(model, USUAL)
    assert [(row.outcome, np.isnan(row.estimate)) for row in found[1].crude.rows] == [
        ("1", True),
        ("2", True),
    ]
    assert "no odds ratio" in crude_verdict(model, found)


def test_the_scale_of_sampling_weights_changes_nothing():
    frame = simulated(2).assign(w=lambda f: 0.5 + f.index % 4)
    small, large = (fit(frame.assign(w=frame.w * by), "y ~ a + g", sampling_weights="w") for by in (1, 1000))
    for sheet in SHEETS.values():
        assert numbers(sheet(small)) == pytest.approx(numbers(sheet(large)))
    tally = crude_and_adjusted(small, USUAL)[1].tallies["q"]
    within = frame[frame.g == "q"]
    assert tally.individuals[1] == within.y.sum()
    assert tally.shares[1] == pytest.approx(np.average(within.y, weights=within.w))


@pytest.mark.parametrize("options", [{}, {"ci": "profile"}, {"method": "firth"}, {"se": "HC3"}])
def test_plain_ratios_are_the_coefficients(options):
    model = fit(simulated(3), "y ~ a + g", confidence=0.9, **options)
    found = [(r.estimate, r.low, r.high, r.p) for each in odds_ratios(model, USUAL) for r in each.rows]
    expected = model.coefficients[["estimate", "ci_low", "ci_high", "p"]].to_numpy()[1:]
    assert np.array(found) == pytest.approx(expected, rel=1e-5)


def test_firth_tests_a_term_under_the_whole_penalty():
    frame = simulated(4, 60)
    frame.loc[frame.g == "r", "y"] = 0
    model = fit(frame, "y ~ a + g")
    matrix = np.column_stack([np.ones(60), frame.a, frame.g == "q", frame.g == "r"])

    def top(free):
        def descent(values):
            linear = matrix[:, :free] @ values
            information = matrix.T * (expit(linear) * expit(-linear)) @ matrix
            return -log_expit((2 * frame.y - 1) * linear).sum() - np.linalg.slogdet(information)[1] / 2

        return -minimize(descent, np.zeros(free)).fun

    slope, factor = term_tests(model).tests.values()
    assert slope.p == pytest.approx(model.coefficients.p[1], rel=1e-5)
    assert factor[:2] == pytest.approx((2 * (top(4) - top(2)), 2), rel=1e-5)


def test_an_empty_cell_gives_no_number():
    frame = simulated(5, 300).assign(h=lambda f: np.where((f.index % 2 == 0) & (f.g != "p"), "v", "u"))
    model = fit(frame, "y ~ g * h")
    _, ratios = odds_ratios(model, USUAL)
    assert [np.isnan(row.estimate) for row in ratios.rows] == [True, False, False]
    odds = frame[frame.g == "q"].groupby("h").y.agg(lambda y: y.sum() / (1 - y).sum())
    assert ratios.rows[1].estimate == pytest.approx(np.log(odds["v"] / odds["u"]))
    assert np.isnan(marginal_effects(model)[-1].estimate)
    assert "cannot tell" in ratios_sheet(model, [ratios]).note


def test_equal_sampling_weights_leave_the_quartiles_alone():
    frame = simulated(2).assign(w=250)
    found = predictors_of(fit(frame, "y ~ a", sampling_weights="w"))["a"].quantiles(0.25, 0.75)
    assert found == pytest.approx(frame.a.quantile([0.25, 0.75]).tolist())


def test_a_column_may_be_named_self():
    frame = simulated(0).assign(own=lambda rows: rows.a).rename(columns={"own": "self"})
    one, other = (marginal_effects(fit(frame, f"y ~ {name}"))[0] for name in ("a", "self"))
    assert one.estimate == other.estimate


def test_an_aliased_term_has_no_test():
    sheet = terms_sheet(term_tests(fit(simulated(0).assign(c=3.0), "y ~ a + c")))
    assert [cell.text for cell in sheet.rows[1]] == ["c", "–", "0", "–", "–", "–"]


def test_a_square_root_has_no_slope_at_zero():
    model = fit(table("birthweight"), "low ~ sqrt(ftv) + age")
    assert [np.isnan(margin.estimate) for margin in marginal_effects(model)] == [True, False]


def test_a_prevalence_reweights_the_average():
    frame = simulated(6)
    model = fit(frame, "y ~ a", prevalence=0.05)
    chance, weight = (
        model.predict(frame).probability,
        np.where(frame.y, 0.05, 0.95) / frame.groupby("y").a.transform("size"),
    )
    assert marginal_effects(model)[0].estimate == pytest.approx(
        weight @ (chance * (1 - chance)) * model.estimates[1]
    )


def test_the_curve_follows_the_predictions_and_is_one_at_its_baseline():
    frame = simulated(7)
    model = fit(frame, "y ~ ns(a, 3) * g")
    curve = effect_curve(predictors_of(model)["a"], Choices((Change("a", "values", values=(0.5, 1.0)),)))
    rows = pd.DataFrame({"a": row.pair.value, "g": row.setting[0][1]} for row in curve.rows)
    expected = model.predict(rows).log_odds - model.predict(rows.assign(a=0.5)).log_odds
    assert [row.estimate for row in curve.rows] == pytest.approx(list(expected))
    assert {(row.low, row.high) for row in curve.rows if row.pair.value == 0.5} == {(0, 0)}


def test_dates_are_compared_as_dates():
    frame = simulated(8).assign(day=pd.date_range("2024-01-01", periods=200))
    model = fit(frame, "y ~ poly(day, 2)")
    values = tuple(map(predictors_of(model)["day"].parsed, ["2024-02-01", "2030-01-01"]))
    sheet = ratios_sheet(model, odds_ratios(model, Choices((Change("day", "values", values=values),))))
    assert sheet.rows[0][0].text == "day: 2030-01-01 vs 2024-02-01"
    assert "extrapolated" in sheet.note


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--per", "race=10"], "levels, not units"),
        (["--per", "age=0"], "other than 0"),
        (["--per", "age=ten"], "“ten”"),
        (["--per", "ht=1"], "not a predictor"),
        (["--between", "age=20"], "two or more"),
        (["--between", "age=20,nan"], "not a finite number"),
        (["--between", "lwt=0,100"], "log(lwt) does not exist"),
        (["--between", "race=white,green"], "no level “green”"),
        (["--at", "age=20"], "no interaction"),
    ],
)
def test_bad_choices_name_the_cause(logitlab, flags, cause):
    assert cause in logitlab(
        "fit", DATA / "birthweight.csv", "--formula", "low ~ age + log(lwt) + race", *flags
    )


def test_choices_that_no_longer_suit_the_model_are_set_aside():
    kept = Change("a", "sd")
    stale = Change("b", "unit", 2.0), Change("g", "values", values=("p", "gone")), Change("absent", "sd")
    choices = Choices((kept, *stale), (("b", (1.0,)), ("g", ("q",))))
    found = choices.suiting(predictors_of(fit(simulated(0), "y ~ a + factor(b) + g")))
    assert found == Choices((kept,), (("g", ("q",)),))


@pytest.mark.parametrize("method", ["logit", "probit", "linear", "multinomial", "ordinal", "mixed"])
def test_a_straight_line_has_the_marginal_effect_of_a_curve_of_one_degree(method):
    frame = simulated(3, 300)
    if not METHODS[method].single_score:
        frame["y"] += frame.index % 2
    straight, curve = (
        marginal_effects(fit(*in_groups(frame, formula, METHODS[method]), method=method))
        for formula in ("y ~ a + g", "y ~ poly(a, 1) + g")
    )
    for one, other in zip(straight, curve, strict=True):
        assert (one.estimate, one.se) == pytest.approx((other.estimate, other.se), rel=1e-6)


@pytest.mark.parametrize("rare", [False, True])
def test_a_head_start_from_some_of_the_rows_changes_no_test_of_a_term(rare, monkeypatch):
    monkeypatch.setattr("core.numerics.subspaces._MANY_ROWS", 1_000)
    frame = simulated(0, 6_000)
    if rare:  # a level that those rows miss
        frame.loc[1:4, ["g", "y"]] = [["s", 0], ["s", 1], ["s", 1], ["s", 0]]
    whole = fit(frame, "y ~ a + b + g")
    smaller = (fit(frame, f"y ~ {terms}").estimate for terms in ("b + g", "a + g", "a + b"))
    expected = [2 * (whole.estimate.log_likelihood - one.log_likelihood) for one in smaller]
    assert [test.statistic for test in term_tests(whole).tests.values()] == pytest.approx(expected, abs=1e-7)
