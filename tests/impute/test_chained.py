"""Chained equations: what they impute, and what scoring may and may not know."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import fit
from core.compare.comparison import compare
from core.errors import InputError
from core.evaluate.assessment import assess
from core.explain.verdicts import comparison_verdict
from core.infer.changes import Choices
from core.infer.crude import crude_and_adjusted
from core.jobs import CancelledError
from core.model.imputing import usual_count
from core.model.specifying import specify
from core.predict.prediction import classify, prediction_notices
from core.prepare.bins import CutAt
from core.prepare.columns import MarkMissing, Rename
from core.prepare.fills import FillMedian
from core.prepare.replay import prepared
from core.table.table import Table
from core.workspace.storage.project import project_bytes
from core.workspace.storage.strip_data import without_data
from tests.export.reports import prose, report_of, table_rows, with_model
from tests.support import simulated, table


def gapped(seed=1, rows=300, share=0.2):
    frame = simulated(seed, rows)
    return frame.mask((np.random.default_rng(seed).random(frame.shape) < share) & (frame.columns != "y"))


def completed(model):
    return [model.problem.completed.frame(at) for at in range(len(model.estimate.fits))]


def test_the_seed_decides_and_only_values_that_occur_are_imputed():
    frame = gapped().assign(day=lambda f: pd.Timestamp("2024-01-01") + pd.to_timedelta(f.b[::-1].array, "D"))
    one, same, other = (fit(frame, "y ~ a + log(b + 1) + g + day", impute=3, seed=seed) for seed in (4, 4, 5))
    pd.testing.assert_frame_equal(one.coefficients, same.coefficients)
    assert not np.allclose(one.estimates, other.estimates)
    for copy in completed(one):
        for name in ("a", "g", "day"):
            known = frame[name].notna()
            assert copy[name].isin(frame[name][known]).all() and (copy[name] == frame[name])[known].all()


@pytest.mark.parametrize(("share", "count"), [(0.01, 20), (0.2, 20), (0.3, 30), (0.41, 50), (1, 100)])
def test_the_number_follows_the_share_of_incomplete_rows(share, count):
    assert usual_count(share) == count


@pytest.mark.parametrize(
    ("term", "values"),
    [("x:z", lambda x, z: x * z), ("I(x^2)", lambda x, z: x**2), ("I(x * z)", np.multiply)],
)
def test_an_interaction_or_a_curve_keeps_its_size(term, values):
    """Imputing by a regression on the outcome gives about 0.5."""
    random = np.random.default_rng(2)
    x, z = random.normal(size=(2, 6000))
    y = random.random(6000) < expit(0.5 * x + 0.3 * z + values(x, z) - 0.5)
    frame = pd.DataFrame({"x": np.where(random.random(6000) < 0.3 + 0.2 * y, np.nan, x), "z": z, "y": 1 * y})
    assert fit(frame, f"y ~ x + z + {term}", impute=4).estimates[-1] == pytest.approx(1, abs=0.12)


def test_tied_predictions_do_not_share_a_few_donors():
    random = np.random.default_rng(3)
    frame = simulated(3, 2000).assign(a=lambda f: f.a.mask(random.random(2000) < 0.5))
    model = fit(frame, "y ~ a + g", impute=5)
    assert completed(model)[0].a[frame.a.isna()].nunique() > 400
    assert model.coefficients.se[1] < 1.5 * fit(frame, "y ~ a + g").coefficients.se[1]


def test_a_near_copy_that_is_missing_in_the_same_rows_does_not_flatten_the_effect():
    random, whole = np.random.default_rng(7), simulated(7, 2000)
    gaps = whole.a.mask(random.random(2000) < 0.4)
    frame = whole.assign(a=gaps, copy=2.2 * gaps + random.normal(0, 0.01, 2000))
    found, complete = fit(frame, "y ~ a + b", impute=4, impute_with="copy"), fit(frame, "y ~ a + b")
    assert found.estimates[1] == pytest.approx(complete.estimates[1], abs=0.12)


def test_a_made_column_follows_what_it_is_made_from():
    source = Table.from_frame(gapped().assign(h=lambda f: f.b[::-1].array + 1))
    steps = MarkMissing("b", ("1",)), CutAt("b", "band", (3.0,)), Rename("b", "size")
    data = prepared(source, steps)
    model = fit(data, "y ~ size + band + ratio + g", compute="ratio = size / h", impute=3)
    assert model.n == 300
    for copy in completed(model):
        np.testing.assert_allclose(copy["ratio"], copy["size"] / copy["h"])
        assert copy.groupby("band", observed=True)["size"].agg(
            ["max", "min"]
        ).to_numpy().diagonal().tolist() == [2, 3]


def test_a_row_whose_made_column_cannot_exist_is_left_out_and_counted():
    frame = gapped()
    model = fit(frame, "y ~ a + root + g", compute="root = sqrt(a + 1)", impute=2)
    assert model.n == 300 - (frame.a < -1).sum()
    assert {"rows_dropped", "imputed"} <= {notice.code for notice in model.notices}
    assert all((copy.a >= -1).all() for copy in completed(model))


def test_a_code_that_a_computed_column_makes_missing_is_imputed():
    model = fit(simulated(1), "y ~ size + I(size / 2 > 2)", compute="size = ifelse(b < 2, NA, b)", impute=2)
    assert model.n == 200 and all((copy["size"] >= 2).all() for copy in completed(model))


def test_a_stored_fill_still_fills_its_own_column():
    frame = gapped()
    model = fit(prepared(Table.from_frame(frame), (FillMedian("a"),)), "y ~ a + g", impute=2)
    assert all((copy.a[frame.a.isna()] == frame.a.median()).all() for copy in completed(model))


def test_an_extra_column_helps_and_is_not_needed_to_score():
    random, frame = np.random.default_rng(5), simulated(5, 1000)
    frame = frame.assign(
        proxy=frame.a + random.normal(0, 0.2, 1000), a=frame.a.mask(random.random(1000) < 0.6)
    )
    alone, helped = (fit(frame, "y ~ a + b", impute=10, impute_with=extra) for extra in ((), "proxy"))
    assert helped.coefficients.fmi[1] < 0.2 < 0.4 < alone.coefficients.fmi[1]
    assert helped.predict(frame[["a", "b"]])["probability"].notna().all()


def test_no_score_knows_its_rows_outcome_or_the_other_rows():
    frame = gapped().assign(side=np.where(np.arange(300) < 200, "train", "test"))
    formula, options = "y ~ ns(a, 3) + b * g", {"impute": 3, "split_column": "side"}
    model = fit(frame, formula, **options)
    scored = model.predict(frame.drop(columns="y"))["probability"].to_numpy()
    np.testing.assert_array_equal(
        np.r_[model.assessment.train.probability, model.assessment.test.probability], scored
    )
    alone = [model.predict(frame.iloc[[at]])["probability"].iloc[0] for at in range(0, 300, 13)]
    np.testing.assert_allclose(alone, scored[::13], 1e-11)
    turned = frame.assign(y=frame.y.where(frame.side == "train", 1 - frame.y))
    np.testing.assert_array_equal(fit(turned, formula, **options).assessment.test.probability, scored[200:])


def test_a_gap_is_scored_at_its_regression_on_the_other_predictors():
    frame = simulated(6).assign(b=lambda f: f.b + f.a)
    model, new = fit(frame, "y ~ a * b", impute="auto"), pd.DataFrame({"a": np.nan, "b": [1.0, 6.0]})
    assert not model.is_pooled and model.aic == fit(frame, "y ~ a * b").aic
    filled = new.assign(a=np.polyval(np.polyfit(frame.b, frame.a, 1), new.b))
    scored = classify(model.scoring, pd.concat([new, filled], ignore_index=True), 0.5)
    np.testing.assert_allclose(scored.probability[:2], scored.probability[2:], 1e-6)
    assert scored.ci_low.isna().tolist() == [True, True, False, False]
    assert [n.columns for n in prediction_notices(model.scoring, scored) if n.code == "rows_imputed"] == [
        ("a",)
    ]


def test_an_unseen_level_is_still_refused_beside_a_gap():
    scored = fit(gapped(), "y ~ a + g", impute=2).predict(pd.DataFrame({"a": np.nan, "g": ["p", "new"]}))
    assert scored["reason"].tolist() == ["", "“g” is “new”, which no fitted row has"]


def test_a_project_without_data_holds_no_donors_value_nor_a_rare_levels():
    frame = gapped().assign(g=lambda f: f.g.mask(f.index == f.a.idxmax(), "lone"))
    frame.loc[frame.a.idxmin(), "g"], frame["y"] = "lone", frame.y.mask(frame.index == frame.a.idxmin(), 0)
    frame.loc[frame.a.idxmax(), "y"] = 1
    bare = without_data(with_model(Table.from_frame(frame), "y ~ a + g", impute=3))[0]
    with zipfile.ZipFile(io.BytesIO(project_bytes(bare))) as project:
        text = b"".join(map(project.read, project.namelist()))
    assert not any(f"{value:.12f}"[:9].encode() in text for value in frame.a.dropna())
    stored = bare.stored(bare.active)
    lone = stored.codings[1].levels.index("lone")
    assert (1, lone) not in stored.moments.pieces and stored.moments.means[1][lone] == 0


def test_compared_and_crude_models_have_the_same_imputations():
    data = Table.from_frame(gapped())
    formulas = {"small": "y ~ a + log(b + 1)", "large": "y ~ a * g + log(b + 1)", "other": "y ~ a + I(b / 2)"}
    found = compare({name: assess(data, specify(data, text, impute=3)[0]) for name, text in formulas.items()})
    small, large, other = (completed(entry.model) for entry in found.entries)
    assert all(
        one.a.equals(two.a) and one.a.equals(three.a)
        for one, two, three in zip(small, large, other, strict=True)
    )
    assert [pair.wald_df for pair in found.pairs[:1]] == [4] and not found.ranked
    assert "Imputations give no AIC" in comparison_verdict(found)
    model = fit(data, "y ~ a * g + log(b + 1)", impute=3)
    crude = crude_and_adjusted(model, Choices())[0].crude.predictor.model
    assert completed(crude)[2].a.equals(completed(model)[2].a)


def test_a_complete_case_model_does_not_cut_a_pooled_one_down_to_its_rows():
    data = Table.from_frame(frame := gapped())
    spec, _ = specify(data, "y ~ a + b", impute=3)
    found = compare({"complete": assess(data, replace(spec, imputation=None)), "pooled": assess(data, spec)})
    assert [entry.model.n for entry in found.entries] == [len(frame[["a", "b"]].dropna()), 300]
    assert "compare their estimates" in comparison_verdict(found)


def test_the_report_tells_what_was_done():
    frame = table("diabetes_missing").frame
    workspace = with_model(
        table("diabetes_missing"), "Outcome ~ Glucose + Insulin", impute=4, impute_with="Age"
    )
    report, incomplete = report_of(workspace), frame[["Glucose", "Insulin"]].isna().any(axis=1).sum()
    for said in (
        f"{incomplete} (48.8%) lacked",
        "imputed 4 times",
        "Age, as an auxiliary",
        "outcome was not used",
    ):
        assert said in prose(report)
    assert table_rows(report, "Rows in and out")["of which rows with a predictor imputed"] == [
        str(incomplete)
    ]
    complete = fit(frame, "Outcome ~ Glucose + Insulin").coefficients.odds_ratio[1]
    assert table_rows(report, "Pooled and complete-case estimates")["Glucose"][2] == f"{complete:.3f}"


def test_it_reports_progress_and_stops_when_cancelled():
    data, shares = Table.from_frame(gapped()), []
    spec, _ = specify(data, "y ~ a + g", impute=4)

    def cancel(share):
        if share > 0.3:
            raise CancelledError

    with pytest.raises(CancelledError):
        assess(data, spec, None, cancel)
    assess(data, spec, None, shares.append)
    assert shares == sorted(shares) and len(shares) > 40 and shares[-1] > 0.9


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({}, {"impute": 1}, "2 to 1,000 imputations, not 1"),
        ({}, {"impute": 10**9}, "2 to 1,000 imputations"),
        ({}, {"impute": "many"}, "whole number or auto"),
        ({}, {"impute": 2, "seed": -1}, "seed must be"),
        ({}, {"impute_with": "y"}, "outcome always helps"),
        ({}, {"impute_with": "c"}, "no column named “c”"),
        ({"a": np.nan}, {"impute": 2}, "“a” is missing in every fitted row"),
        ({"a": lambda f: f.a.mask(f.index == 0, np.inf)}, {"impute": 2}, "infinite or too large"),
        ({"g": lambda f: f.g + (f.index % 20).astype(str)}, {"impute": 2}, "more than 30 cannot be imputed"),
        ({"id": lambda f: "p" + f.index.astype(str)}, {"impute_with": "id"}, "“id” alone has 300 levels"),
        ({"g": lambda f: f.y.map({0: "no", 1: "yes"})}, {"impute": 2}, "This is separation"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, options, cause):
    with pytest.raises(InputError, match=cause):
        fit(gapped().assign(**change), "y ~ a + g", **options)
