"""Random intercepts. Expected values are lme4's, or from SciPy's `quad` over each group."""

import io
import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.integrate import quad
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit, logit, logsumexp

from core import fit, read_table
from core.compare.comparison import compare
from core.diagnose.diagnosis import diagnose
from core.diagnose.each_row import each_row
from core.diagnose.mixed import GroupedFit
from core.errors import InputError
from core.evaluate.assessment import assess, cross_validated
from core.evaluate.refitting import Resample, full_refit
from core.evaluate.validation import Validation
from core.explain.scored_on import weighting_note
from core.explain.verdicts import comparison_verdict
from core.export.code import script
from core.export.report.formats import rendered
from core.infer.group_variation import each_group, group_variation
from core.infer.marginal_effects import marginal_effects
from core.infer.predictor import predictors_of
from core.infer.probabilities import adjusted_probabilities
from core.infer.terms import term_tests
from core.jobs import CancelledError
from core.model.specifying import specify
from core.numerics.averaging import AveragedCurve
from core.numerics.newton import newton
from core.numerics.quadrature import GroupedRows
from core.numerics.random_intercepts import fit_random_intercepts
from core.search.searching import run_search, search_in
from core.table.table import Table
from core.workspace.storage.project import project_bytes
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.export.code.databases import sqlite
from tests.export.code.running import assert_query_scores
from tests.export.reports import report_of
from tests.support import table

FORMULA = "y ~ arm + x + (1 | g)"
# Of toenail's first two patients, and rows, from glmer(nAGQ = 100).
LME4_PREDICT = [0.876117, 0.578189]
LME4_RANEF = [3.735221, 1.933627]
LME4_PEARSON = [0.376032, 0.471477]
Z = np.linspace(-7, 7, 141)


def grouped(seed, groups=12, size=8, sd=1.5):
    random = np.random.default_rng(seed)
    group = random.permutation(np.arange(groups).repeat(size))
    frame = pd.DataFrame({"arm": group % 2, "x": random.normal(size=len(group)).round(2)})
    log_odds = 0.5 * frame.arm + frame.x + sd * random.normal(size=groups)[group]
    return frame.assign(y=(random.random(len(group)) < expit(log_odds)) * 1, g=[f"site-{at}" for at in group])


def log_likelihood(frame, params):
    """By brute force on a fine grid. The SD comes last."""
    arm, x, y, names = (frame[name].to_numpy() for name in ("arm", "x", "y", "g"))
    each = log_expit(
        (2 * y - 1)[:, None] * ((params[0] + params[1] * arm + params[2] * x)[:, None] + params[3] * Z)
    )
    groups = (np.unique(names)[:, None] == names) @ each
    return logsumexp(groups - Z**2 / 2 + np.log((Z[1] - Z[0]) / np.sqrt(2 * np.pi)), axis=1).sum()


def information(function, at, step=1e-3):
    axes = step * np.eye(len(at))
    return np.array(
        [
            [
                function(at + a - b) + function(at - a + b) - function(at + a + b) - function(at - a - b)
                for a in axes
            ]
            for b in axes
        ]
    ) / (4 * step**2)


def averaged(linear, sd):
    return quad(lambda z: expit(linear + sd * z) * stats.norm.pdf(z), -12, 12, points=[0], epsabs=0)[0]


def all_params(model):
    return np.append(model.estimates, model.estimate.intercepts.sd)


@cache
def toenail():
    return fit(table("toenail"), "outcome ~ treatment * month + (1 | ID)")


@pytest.mark.parametrize(("seed", "size", "sd"), [(1, 8, 1.5), (2, 3, 3), (3, 20, 0.7), (5, 6, 6)])
def test_the_fit_is_the_maximum_of_the_integrated_likelihood(seed, size, sd):
    frame = grouped(seed, 16, size, sd)
    model = fit(frame, FORMULA)
    best = minimize(lambda params: -log_likelihood(frame, params), [0, 0, 0, 1], tol=1e-4)
    assert model.estimate.log_likelihood == pytest.approx(-best.fun, abs=1e-4)
    assert all_params(model) == pytest.approx([*best.x[:3], abs(best.x[3])], rel=1e-3, abs=1e-3)
    covariance = np.linalg.inv(information(lambda params: log_likelihood(frame, params), all_params(model)))
    assert model.coefficients.se.to_numpy() == pytest.approx(np.sqrt(covariance.diagonal()[:3]), rel=2e-3)


@pytest.mark.parametrize("seed", range(25))
def test_no_other_sd_has_a_higher_likelihood(seed):
    """Small SDs, since a step can land on zero, where the slope is zero too."""
    frame = grouped(seed, 25, 6, 0.5)
    matrix, events = np.column_stack([np.ones(150), frame.arm, frame.x]), frame.y.to_numpy(float)
    rows = GroupedRows.of(matrix, events, np.ones(150), pd.factorize(frame.g)[0])
    found = fit_random_intercepts(rows, newton(matrix, events, np.ones(150)).last.params).point
    others = [log_likelihood(frame, [*found.params[:3], sd]) for sd in (0, 0.05, 0.15, 0.3, 0.6, 1)]
    assert max(others) < found.log_likelihood + 1e-6


def test_toenail_is_lme4s_with_100_nodes_and_not_its_default():
    model = toenail()
    assert all_params(model) == pytest.approx(
        [-1.618285, -0.160772, -0.391002, -0.136790, 4.006585], abs=2e-6
    )
    assert group_variation(model).ordinary_aic == pytest.approx(
        fit(model.table, "outcome ~ treatment * month").aic
    )


def test_the_order_of_rows_and_counts_in_place_of_copies_change_nothing():
    frame = grouped(1).assign(x=lambda f: f.x.round())
    counts = frame.value_counts().reset_index()
    plain, counted = fit(frame, FORMULA), fit(counts, FORMULA, weights="count")
    pd.testing.assert_frame_equal(plain.coefficients, counted.coefficients, rtol=1e-6)
    assert counted.aic == pytest.approx(plain.aic)


def test_groups_that_do_not_differ_give_the_ordinary_model():
    frame = pd.concat([grouped(1, 4).assign(g=name) for name in "abcde"], ignore_index=True)
    model, ordinary = fit(frame, FORMULA), fit(frame, "y ~ arm + x")
    found = group_variation(model)
    assert (found.sd, found.low, found.p) == (0, 0, 1)
    assert 0 < found.high < 2
    assert "sd_at_zero" in [notice.code for notice in model.notices]
    assert model.aic == pytest.approx(ordinary.aic + 2)
    assert model.coefficients.se.to_numpy() == pytest.approx(ordinary.coefficients.se.to_numpy())
    assert model.predict(frame).probability.to_numpy() == pytest.approx(ordinary.predict(frame).probability)


def test_the_sds_limits_lie_where_the_restricted_likelihood_has_fallen():
    frame = grouped(1)
    model = fit(frame, FORMULA)

    def restricted(sd):
        def given(coefficients):
            return log_likelihood(frame, [*coefficients, sd])

        best = minimize(lambda coefficients: -given(coefficients), model.estimates, tol=1e-4)
        return -best.fun - np.linalg.slogdet(information(given, best.x))[1] / 2

    found = group_variation(model)
    top = -minimize_scalar(
        lambda sd: -restricted(sd), bounds=(found.low, found.high), options={"xatol": 0.02}
    ).fun
    assert [top - restricted(found.low), top - restricted(found.high)] == pytest.approx(
        [1.9207] * 2, abs=0.005
    )


def test_few_groups_widen_only_what_rests_on_comparing_them():
    found = fit(grouped(3, 6, 60), FORMULA).coefficients.set_index("term")
    # A balanced linear model's exact interval: t on 4 df, with the variance's divisor 4 and not 6.
    exact = stats.t.ppf(0.975, 4) * np.sqrt(6 / 4)
    reach = (found.ci_high - found.estimate) / found.se
    assert reach["arm"] == pytest.approx(exact, rel=0.03)
    assert reach["x"] == pytest.approx(1.96, rel=0.02)


@pytest.mark.parametrize("sd", [0, 0.3, 4, 20])
def test_the_averaged_curve_is_the_integral(sd):
    curve, linear = AveragedCurve(sd), np.array([-25, -6.3, -0.4, 0, 1.7, 9])
    assert curve.probability(linear) == pytest.approx([averaged(one, sd) for one in linear], rel=1e-7)
    by_sd = [(averaged(one, sd + 1e-3) - averaged(one, sd - 1e-3)) / 2e-3 for one in linear]
    assert curve.slope(linear) * curve.pull(linear) == pytest.approx(by_sd, abs=1e-6)
    assert (np.diff(curve.log_odds(np.linspace(-2000, 2000, 9999))) > 0).all()


def test_a_known_group_gets_its_own_intercept_and_a_new_one_the_average():
    model = toenail()
    new = pd.DataFrame({"ID": [1, 2, 9999, None], "treatment": [1, 0, 1, 1], "month": 0.0})
    found = model.predict(new)
    assert list(found.prediction_for) == ["known group"] * 2 + ["new group"] * 2
    assert found.probability[:2].to_numpy() == pytest.approx(LME4_PREDICT, abs=1e-5)
    assert found.probability[2:].to_numpy() == pytest.approx(
        averaged(-1.618285 - 0.160772, 4.006585), abs=1e-6
    )
    assert found.log_odds.to_numpy() == pytest.approx(logit(found.probability))
    assert model.predict(new.drop(columns="ID")).probability[0] == found.probability[2]
    groups = each_group(model).set_index("group")
    assert groups.intercept[["1", "2"]].to_numpy() == pytest.approx(LME4_RANEF, abs=1e-4)
    assert each_row(model.assessment).pearson_residual[:2].to_numpy() == pytest.approx(LME4_PEARSON, abs=1e-4)


def test_the_errors_of_averaged_probabilities_allow_for_the_sd():
    frame = grouped(1)
    model = fit(frame, FORMULA)
    params, weights = all_params(model), stats.norm.pdf(Z) * (Z[1] - Z[0])
    covariance = np.linalg.inv(information(lambda at: log_likelihood(frame, at), params))

    def margin(at, arm, x=frame.x.to_numpy()):  # noqa: B008
        return (expit((at[0] + at[1] * arm + at[2] * x)[:, None] + at[3] * Z) @ weights).mean()

    def with_error(function):
        gradient = (
            np.array([function(params + step) - function(params - step) for step in 1e-5 * np.eye(4)]) / 2e-5
        )
        return pytest.approx([function(params), np.sqrt(gradient @ covariance @ gradient)], rel=1e-3)

    (treated,) = adjusted_probabilities(predictors_of(model)["arm"], ["1"])
    assert [treated.estimate, treated.se] == with_error(lambda at: margin(at, 1))
    slope, arm, x = marginal_effects(model)[1], frame.arm.to_numpy(), frame.x.to_numpy()
    assert [slope.estimate, slope.se] == with_error(
        lambda at: (margin(at, arm, x + 0.01) - margin(at, arm, x - 0.01)) / 0.02
    )


def test_no_score_uses_its_own_groups_outcomes():
    """The groups differ hugely and the predictor is noise, so only a leak could rank the rows."""
    frame = grouped(4, 40, 10, 4).assign(x=np.random.default_rng(0).normal(size=400))
    model = fit(
        frame.assign(part=np.resize(["train", "train", "test"], 400)), "y ~ x + (1 | g)", split_column="part"
    )
    scores = cross_validated(model.assessment, Validation(folds=4), despite_test=True).scores
    assert len(scores) == 3
    assert all(one.auc.value < 0.6 for one in scores.values())
    assert "as if its group were new" in weighting_note(scores.values())


def test_a_group_drawn_twice_is_two_groups():
    frame = grouped(1)
    model, copies = (
        fit(frame, FORMULA),
        frame.g.map({"site-0": 3, "site-1": 0, "site-2": 2}).fillna(1).astype(int),
    )
    drawn = pd.concat(
        [frame[copies > at].assign(g=lambda f, at=at: f.g + "'" * at) for at in range(3)], ignore_index=True
    )
    found = full_refit(model, Resample(copies.to_numpy(), np.arange(len(frame))))
    assert found.probability == pytest.approx(
        fit(drawn, FORMULA).predict(frame.drop(columns="g")).probability, abs=1e-6
    )


def test_compare_ranks_the_ordinary_model_by_aic_and_tests_no_terms_across_kinds():
    mixed = toenail().assessment
    ordinary = fit(mixed.model.table, "outcome ~ month", cluster="ID").assessment
    found = compare({"ordinary": ordinary, "mixed": mixed})
    assert [entry.name for entry in found.ranked] == ["mixed", "ordinary"]
    assert found.pairs[0].larger is None
    assert "only tells whether the groups differ" in comparison_verdict(found)


def test_the_checks_use_the_integrated_likelihood():
    frame = grouped(1)
    model = fit(frame, FORMULA)
    view, params = GroupedFit.of(model), all_params(model)
    columns = np.column_stack([np.ones(len(frame)), frame.arm, frame.x])
    assert view.score @ columns == pytest.approx(0, abs=1e-4)
    wanted = information(lambda at: log_likelihood(frame, [*at, params[3]]), params[:3])
    found = view.products(columns, columns)
    assert found[:2, :2] == pytest.approx(wanted[:2, :2], rel=1e-4)
    assert (
        wanted[2, 2] <= found[2, 2] < 1.05 * wanted[2, 2]
    )  # approximate within groups, on the cautious side


def test_the_checks_find_a_bend_and_do_not_take_the_groups_for_one():
    frame = grouped(2, 60, 12, 2)
    assert diagnose(fit(frame, FORMULA).assessment).warnings == []
    assert "linearity" in diagnose(fit(frame.assign(x=np.exp(2 * frame.x)), FORMULA).assessment).warnings


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"g": lambda f: f.index.astype(str)}, "has one row"),
        ({"g": lambda f: f.arm}, "need 3 groups or more"),
        ({"y": lambda f: f.g.isin(["site-0", "site-1", "site-4"]) * 1}, "No group of “g” has both outcomes"),
        ({"x": lambda f: f.y + f.index / 1000}, "“x” predicts the outcome of every row"),
        ({"x": lambda f: 0.1 * f.y + pd.factorize(f.g)[0] / 5}, "separation within the groups"),
        ({"x": lambda f: f.g}, "tell the 12 groups of “g” apart"),
    ],
)
def test_what_has_no_estimate_is_refused_with_the_reason(change, reason):
    with pytest.raises(InputError, match=reason):
        fit(grouped(1, size=20, sd=0.5).assign(**change), FORMULA)


def test_python_code_is_refused_with_the_reason():
    with pytest.raises(InputError, match="No Python library"):
        script("python", toenail().assessment)


def test_a_query_scores_known_and_new_groups(tmp_path):
    frame = grouped(1).replace({"site-3": "O'Hare; --"})
    frame.assign(g=frame.g.mask(frame.index == 5)).to_csv(tmp_path / "sites.csv", index=False)
    source = read_table(tmp_path / "sites.csv")
    model = fit(source, FORMULA, subset="g!=site-2")
    assert set(model.predict(source).prediction_for) == {"known group", "new group"}
    assert_query_scores(sqlite, model.assessment, source)


def test_without_rows_no_group_is_named_or_drawn(tmp_path):
    grouped(1).to_csv(tmp_path / "sites.csv", index=False)
    source = read_table(tmp_path / "sites.csv")
    workspace = Workspace(source, outcome="y", event="1").add_model(specify(source, FORMULA)[0])
    with zipfile.ZipFile(io.BytesIO(project_bytes(without_data(workspace)[0]))) as project:
        assert not any(b"site-" in project.read(name) for name in project.namelist())
    private, whole = (
        rendered(report_of(workspace, "estimates", "what-if", with_rows=rows), "html").decode()
        for rows in (False, True)
    )
    assert "Median odds ratio" in private
    assert "The intercept of each g" in whole
    assert "The intercept of each g" not in private
    assert "site-" not in private


def test_the_fit_reports_progress_and_can_be_cancelled():
    model, shares = toenail(), []

    def progress(share):
        shares.append(share)
        if len(shares) == 3:
            raise CancelledError

    with pytest.raises(CancelledError):
        assess(model.table, model.spec, progress=progress)
    assert shares == sorted(set(shares))


@pytest.mark.parametrize("direction", ["backward", "forward"])
def test_a_search_by_p_has_the_p_of_the_table_of_terms(direction):
    frame = grouped(3, groups=6, size=30)
    data = Table.from_frame(
        frame.assign(noise=np.random.default_rng(1).normal(size=6)[frame.g.factorize()[0]])
    )
    model = fit(data, "y ~ x + noise + (1 | g)")
    steps = run_search(data, model.spec, search_in(model.spec, direction, "p"), model.cases).steps
    larger = model if direction == "backward" else fit(data, "y ~ x + (1 | g)")
    test = term_tests(larger).tests[steps[1].changed]
    assert steps[1].p == pytest.approx(test.p, rel=1e-4)
    assert direction == "forward" or test.p > 1.05 * stats.chi2.sf(test.statistic, 1)
