"""Effects and the calculator move the original columns. The slow way is to predict changed rows."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from core import fit
from core.evaluate.decision import TypedValue
from core.evaluate.response import response_to
from core.infer.changes import Change, Choices
from core.infer.marginal_effects import marginal_effects
from core.infer.predictor import predictors_of
from core.infer.probabilities import adjusted_probabilities
from core.infer.ratios import ratios_of
from core.model.fitting import divide, fit_model
from core.model.specifying import specify
from core.predict.contributions import Breakdown
from core.predict.disclosure import Disclosure
from core.predict.inputs import ANY_OTHER, cases_frame, with_computed_columns
from core.predict.training_summary import TrainingSummary
from core.prepare.bins import QuantileBins
from core.prepare.columns import Rename
from core.prepare.computed import parse_computed
from core.prepare.fills import FillMedian
from core.prepare.replay import prepared
from core.table.table import Table
from core.web import what_if
from core.web.assets import bundle
from tests.support import DATA, needs_node

CREDIT = pd.read_csv(DATA / "credit.csv")
DAYS = CREDIT.assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(1000) % 300, "D"))
COMPUTE = ["monthly = amount / months", "age_c = center(age)", "age_c2 = age_c^2", "old = age > 40"]


@pytest.fixture(scope="module")
def model():
    return fit(CREDIT, "default ~ log(amount + 1) + monthly + age + age_c2 + old:housing", compute=COMPUTE)


def chances(model, **values):
    return model.predict(CREDIT.assign(**values)).probability


@pytest.mark.parametrize(
    ("right", "moved"),
    [
        ("monthly + age", ["monthly", "age"]),
        ("monthly + amount", ["amount", "months"]),
        ("age_c + age_c2", ["age_c"]),
        ("age_c2 + old", ["age"]),
        ("scale(age) * scale(months)", ["scale(age)", "scale(months)"]),
        ("monthly + I(monthly > 200)", ["monthly"]),
    ],
)
def test_a_made_column_is_moved_itself_unless_another_predictor_shares_its_source(right, moved):
    assert list(predictors_of(fit(CREDIT, f"default ~ {right}", compute=COMPUTE))) == moved


def test_probabilities(model):
    found = predictors_of(model)
    for row in adjusted_probabilities(found["age"], [25, 50], found["months"], [6, 36]):
        assert row.estimate == pytest.approx(chances(model, age=row.value, **dict(row.setting)).mean())
    assert np.isnan(adjusted_probabilities(found["months"], [0])[0].estimate)


def test_they_and_their_errors_are_those_of_the_same_model_with_a_power():
    made, plain = (fit(CREDIT, f"default ~ age + {p}", compute=COMPUTE) for p in ("age_c2", "I(age^2)"))
    ours, theirs = (adjusted_probabilities(predictors_of(one)["age"], [30])[0] for one in (made, plain))
    assert (ours.estimate, ours.se) == pytest.approx((theirs.estimate, theirs.se))
    (ours,), (theirs,) = marginal_effects(made), marginal_effects(plain)
    assert (ours.estimate, ours.se) == pytest.approx((theirs.estimate, theirs.se))


def test_odds_ratios(model):
    choices = Choices((Change("amount", "values", values=(1000, 5000)),), (("months", (12,)),))
    (row,) = ratios_of(predictors_of(model)["amount"], choices).rows
    low, high = (logit(chances(model, amount=amount, months=12)[0]) for amount in (1000, 5000))
    assert row.estimate == pytest.approx(high - low)


def test_a_slope_exists_only_where_nothing_jumps(model):
    found = {one.name: one.estimate for one in marginal_effects(model)}
    above, below = (chances(model, amount=CREDIT.amount + step).mean() for step in (0.5, -0.5))
    assert found["amount"] == pytest.approx(above - below, rel=1e-4)
    assert np.isnan(found["age"])


def test_the_curve(model):
    found = response_to(model, "amount")
    for level, line in found.lines.items():
        others = found.held | ({found.split_by: float(level)} if found.split_by else {})
        wanted = model.predict(pd.DataFrame({"amount": line.x, **others})).probability
        np.testing.assert_allclose(line.probability, wanted, 1e-9)


def test_a_condition_on_a_date_follows_it():
    model = fit(DAYS, 'default ~ day + I(day >= "2024-06-01")')
    (row,) = adjusted_probabilities(predictors_of(model)["day"], [19_900.0])
    assert row.estimate == pytest.approx(
        model.predict(DAYS.assign(day=pd.Timestamp("2024-06-26"))).probability[0]
    )


@pytest.mark.parametrize(
    ("style", "right"), [("apa", "monthly * housing + amount"), ("association", "paste(old, housing) + age")]
)
def test_reports_are_written(logitlab, tmp_path, style, right):
    flags = [word for text in COMPUTE for word in ("--compute", text)]
    out = ("--to", "html", "--out", tmp_path / "report.html", "--style", style)
    logitlab("export", DATA / "credit.csv", "--formula", f"default ~ {right}", *flags, *out)
    assert "housing" in (tmp_path / "report.html").read_text("utf-8")


@needs_node
def test_the_calculator_takes_the_original_columns():
    source, steps = Table.from_frame(DAYS), ()
    for step in (
        "odd = amount / (months - 12)",
        FillMedian("odd"),
        QuantileBins("odd", "third", 3),
        Rename("amount", "loan"),
        'cell = paste(third == "Q1", housing)',
    ):
        step = parse_computed(step, prepared(source, steps).frame) if isinstance(step, str) else step
        steps += (step,)
    table = prepared(source, steps)
    spec = specify(table, 'default ~ odd + cell + scale(age) * I(day > "2024-06-01")')[0]
    model = fit_model(table, spec, divide(table, spec, None)[0])
    training = TrainingSummary.of(model)
    names = [one.column for one in training.inputs]
    assert names == ["loan", "months", "housing", "age", "day"]
    rows = [[900.0, 12.0, "own", 30.0, 19_800.0], [9000.0, 13.0, "rent", 61.0, 19_950.0]]
    typed = pd.DataFrame(rows, columns=["amount", *names[1:]])
    wanted = model.predict(typed.assign(day=pd.to_datetime(typed.day, unit="D"))).probability
    cases = cases_frame(training.inputs, [tuple(map(TypedValue, names, row)) for row in rows])
    np.testing.assert_allclose(
        model.predict_prepared(with_computed_columns(model.scoring, cases)).probability, wanted
    )
    sent = what_if.what_if_data({"m": Breakdown.of(model.scoring, training)}, training.inputs, {"m": 0}, 0.5)
    score = f"(row) => scoreCase({json.dumps(sent['models'][0])}, row).probability"
    call = f"console.log({json.dumps(rows)}.map({score}))"
    done = subprocess.run(
        ["node"], input=bundle("expressions.js", "scoring.js") + call, capture_output=True, text=True
    )
    np.testing.assert_allclose(json.loads(done.stdout), wanted, 1e-9)


def test_without_rows_the_calculator_holds_no_rare_level_and_no_ones_own_value():
    frame = CREDIT.assign(town=["Ayr", "Bath"] * 499 + ["Cork", "Deal"], amount=CREDIT.amount + 0.37)
    model = fit(frame, 'default ~ I(town == "Ayr") + I(amount > 5951.37)')
    hidden = Disclosure(model, model.table)
    assert hidden.training.inputs[0].levels == ("Ayr", "Bath", ANY_OTHER)
    breakdown = Breakdown.of(hidden.scoring, hidden.training)
    sent = what_if.what_if_data(
        {"m": breakdown}, hidden.training.inputs, {"m": 0}, 0.5, shown=hidden.rounded_step
    )
    assert "5951.37" not in json.dumps([one["tree"] for one in sent["models"][0]["made"]])


def test_an_imputed_column_is_followed_in_each_imputation():
    gaps = pd.read_csv(DATA / "diabetes_missing.csv")
    model = fit(gaps, "Outcome ~ BMI + I(BMI > 30) + scale(Insulin)", impute=2)
    (row,) = adjusted_probabilities(predictors_of(model)["BMI"], [35.0])
    each = []
    for one in model.imputations():
        intercept, slope, step, other = one.estimates
        each.append(
            expit(intercept + 35 * slope + step + other * one.frame_of(one.cases)["scale(Insulin)"]).mean()
        )
    assert row.estimate == pytest.approx(np.mean(each))
