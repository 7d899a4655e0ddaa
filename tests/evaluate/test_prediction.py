"""Scoring new rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import fit
from core.explain.evaluate.predictions import scored_file
from core.predict.contributions import Breakdown
from core.predict.prediction import prediction_notices, score_rows
from core.predict.training_summary import TrainingSummary
from core.prepare.columns import Rename
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillMedian
from core.prepare.replay import prepared
from core.table.reading import NewRows, read_new_rows
from core.table.subset import Condition
from core.table.table import Table
from tests.support import DATA, simulated

SOURCE = Table.from_frame(simulated(1))
SPAM = ("predict", DATA / "spam.csv", "--formula", "Spam ~ . - Record")


def breakdown(model):
    return Breakdown.of(model.scoring, TrainingSummary.of(model))


def rows_of(text):
    return read_new_rows((text.encode(), "new.csv"), like=SOURCE)


def test_every_row_comes_back_in_order_through_the_steps():
    steps = (Rename("a", "size"), KeepRows(Condition("b", "<", ("9",))), FillMedian("size"))
    model = fit(prepared(SOURCE, steps), "y ~ size + g")
    rows = rows_of(
        "id,g,a,b,class\n007,q,1,2,u\n008,z,1,2,v\n009,p,,2,w\n010,p,big,2,x\n011,p,1,50,y\n012,,9,2,z\n"
    )
    back = scored_file(rows.written, score_rows(model.scoring, rows, 0.5))
    assert list(back.columns[:5]) == ["id", "g", "a", "b", "class"]
    assert back["id"].tolist() == ["007", "008", "009", "010", "011", "012"]
    assert (back["a"][3], back["class"][0]) == ("big", "u")
    intercept, slope, q, _ = model.estimates
    median = SOURCE.frame.query("b < 9").a.median()
    expected = [expit(intercept + slope + q), np.nan, expit(intercept + slope * median), *[np.nan] * 3]
    assert back["probability"].tolist() == pytest.approx(expected, nan_ok=True)
    assert (
        back["model_class"].isna().tolist() == back["ci_low"].isna().tolist() == np.isnan(expected).tolist()
    )
    for reason, words in zip(
        back["reason"], ["", "no fitted row", "", "“big”", "only for rows", "missing"], strict=True
    ):
        assert words in reason
        assert bool(words) == bool(reason)


@pytest.mark.parametrize("method", ["logit", "ordinal"])
def test_a_file_scored_in_parts_equals_one_scored_whole(monkeypatch, method):
    frame = simulated(1).assign(y=lambda rows: rows.y + (rows.b > 3) * (method == "ordinal"))
    model, new = fit(frame, "y ~ a + g", method=method), frame.assign(a=frame.a.mask(frame.b == 2))
    whole = model.predict(new)
    monkeypatch.setattr("core.model.scoring_model._CELLS_AT_ONCE", 28)
    pd.testing.assert_frame_equal(model.predict(new), whole)


def test_each_fault_of_a_row_is_named_once():
    new = pd.DataFrame({"a": [np.nan, -1, 1, np.nan], "g": ["z", None, "p", "p"]})
    assert fit(simulated(1).eval("a = a ** 2"), "y ~ a + log(a) + g").predict(new).reason.tolist() == [
        "“a” is missing; “g” is “z”, which no fitted row has",
        "“a” is “-1”, for which log(a) does not exist; “g” is missing",
        "",
        "“a” is missing",
    ]


def test_row_names_and_symbols_are_given_back_as_written():
    rows = rows_of('"","a"\n"1",$1.50\n"2",$2.00\n"3",$0.25\n')
    assert rows.frame["a"].tolist() == [1.5, 2, 0.25]
    assert scored_file(rows.written, score_rows(fit(SOURCE, "y ~ a").scoring, rows, 0.5)).iloc[
        0, :2
    ].tolist() == [
        "1",
        "$1.50",
    ]


def test_a_value_too_large_to_score_has_a_reason():
    """The square and the product overflow: they add up in one row, and cancel in the other."""
    rows = NewRows.of(pd.DataFrame({"a": [1e200, 1e200, 0], "b": [1e200, -1e200, 3]}))
    scored = score_rows(fit(SOURCE, "y ~ poly(a, 2) + b + a:b").scoring, rows, 0.5)
    assert sorted(scored["reason"][:2]) == ["", "its values are too large to score"]
    for name in ("class", "probability"):
        assert scored[name].isna().tolist() == (scored["reason"] != "").tolist()
    assert scored["outside_range"].tolist() == [("a", "b"), ("a", "b"), ()]


def test_the_top_is_ranked_within_the_file_and_ties_are_reported():
    model, rows = fit(SOURCE, "y ~ a"), NewRows.of(pd.DataFrame({"a": [-2, -1.5, np.nan, -1, -1.5]}))
    scored = score_rows(model.scoring, rows, 0.5, top=2)
    assert scored["probability"].max() < 0.5
    assert scored["class"].tolist() == ["0", "1", None, "1", "0"]
    assert "tie_at_top" in [notice.code for notice in prediction_notices(model.scoring, scored)]


def test_contributions_with_frequencies_are_those_of_the_repeated_rows():
    frame = simulated(2, 60).assign(k=np.arange(60) % 4 + 1)
    weighted, repeated = (
        fit(frame, "y ~ a * g", weights="k"),
        fit(frame.loc[frame.index.repeat(frame.k)], "y ~ a * g"),
    )
    case = weighted.table.frame.head(3)
    first, second = (breakdown(model).contributions(case) for model in (weighted, repeated))
    pd.testing.assert_frame_equal(first, second)
    assert (breakdown(weighted).average + first.sum(axis=1)).tolist() == pytest.approx(
        weighted.linear_predictor(case)
    )


def test_the_command_writes_the_file_at_a_rules_cutoff(logitlab, tmp_path):
    result = logitlab(*SPAM, "--new", DATA / "spam.csv", "--cost-fp", 10, "--out", tmp_path / "out.csv")
    chosen = logitlab("fit", *SPAM[1:], "--show", "cutoffs", "--cost-fp", 10)["cutoffs"]["least_cost"]
    written = pd.read_csv(tmp_path / "out.csv")
    pd.testing.assert_frame_equal(written.iloc[:, :5], pd.read_csv(DATA / "spam.csv"))
    assert result["cutoff"] == chosen["cutoff"]
    assert (written["class"] == (written["probability"] >= chosen["cutoff"])).all()
    assert written["class"].sum() == chosen["flagged"]


def test_the_command_scores_rows_without_an_outcome(logitlab, tmp_path):
    frame = simulated(3)
    frame.assign(y=frame.y.mask(frame.index < 3)).to_csv(tmp_path / "gaps.csv", index=False)
    found = logitlab("predict", tmp_path / "gaps.csv", "--formula", "y ~ a")["predictions"]
    expected = fit(frame[3:], "y ~ a").predict(frame[:3])["probability"]
    assert [row["probability"] for row in found] == pytest.approx(expected.tolist())


def test_the_command_scores_several_classes(logitlab):
    housing = DATA / "housing.csv"
    found = logitlab(
        "predict", housing, "--formula", "Sat ~ Infl", "--method", "multinomial", "--new", housing
    )
    frame = pd.read_csv(housing)
    shares = frame.Sat[frame.Infl == frame.Infl[0]].value_counts(normalize=True)
    assert found["predictions"][0]["probability_Low"] == pytest.approx(shares["Low"])
    assert found["predictions"][0]["class"] == shares.idxmax()


def test_the_command_refuses_what_would_mislead_or_lose_data(logitlab, tmp_path):
    new = tmp_path / "new.csv"
    new.write_text(text := "Recipients,Hyperlinks,Characters\n12,3,50\n")
    assert "overwrite" in logitlab(*SPAM, "--new", new, "--out", new)
    assert new.read_text() == text
    assert "writes CSV" in logitlab(*SPAM, "--new", new, "--out", tmp_path / "out.xlsx")
    assert "one rule" in logitlab(*SPAM, "--new", new, "--top", 5, "--cutoff", 0.2)
    assert "--new" in logitlab(*SPAM)
    assert "no column" in logitlab(*SPAM, "--new", DATA / "mortgage_new.csv")
