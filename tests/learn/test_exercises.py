import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit

from core.errors import InputError
from core.learn.exercises import as_json, checked_state, prepare
from core.learn.lessons import LESSONS
from core.learn.limits import STEPS, made_up_trial
from core.learn.material import material_of
from core.model.specifying import specify
from core.samples import open_sample
from core.table.cases import Weighting
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.study_design import StudyDesign
from core.workspace.workspace import Workspace
from tests.support import assert_stops, simulated


def exercise(lesson, workspace):
    material = material_of(open_sample(workspace) if isinstance(workspace, str) else workspace)
    return prepare(lesson, material, material.predictors[0])


def own(frame, formula, **options):
    table = Table.from_frame(frame)
    spec, _ = specify(table, formula, **options)
    return Workspace(table, outcome=spec.outcome, event=spec.event).add_model(spec)


def glm(y, *columns):
    return sm.GLM(np.asarray(y), sm.add_constant(np.column_stack(columns)), sm.families.Binomial()).fit(
        tol=1e-12
    )


def test_the_line_leaves_the_unit_interval_and_the_curve_does_not():
    assert exercise("line", "exam").line == approx([-0.6, 0.01])
    found = exercise("line", "mortgage").answer({"x0": 5, "x1": 20})
    assert (round(found["line"], 3), round(found["logistic"], 4)) == (-0.257, 0.0059)


def test_odds_start_at_two_to_one():
    odds = exercise("odds", "mortgage")
    assert odds.answer(odds.start) == approx({"probability": 2 / 3, "odds": 2, "logOdds": np.log(2)})
    assert odds.picture["own"]["odds"] == approx(17 / 13)


def test_the_exam_guesses_and_their_optimum():
    lesson = exercise("likelihood", "exam")
    penalties = lesson.answer(lesson.start)["penalties"]
    assert penalties == approx([7.447005, 18.59446], rel=3e-7)
    assert np.exp(-np.array(penalties)) == approx([0.0005831859, 8.404835e-09], rel=1e-7, abs=0)
    best = lesson.best
    assert (round(best.intercept, 5), round(best.slope, 5)) == (-9.29923, 0.08192)
    assert (np.exp(-best.penalty), best.penalty) == approx((0.1301699, 2.038915), rel=4e-7)


def test_the_second_exam_guess_needs_its_steps_halved():
    lesson = exercise("likelihood", "exam")
    stops = lesson.answer({**lesson.start, "walk": 1})["walk"]
    assert stops[1].halvings > 0
    assert (round(stops[-1].intercept, 5), round(stops[-1].slope, 5)) == (-9.29923, 0.08192)


@pytest.mark.parametrize("workspace", ["exam", own(simulated(1, 3000).eval("a = a + 2000"), "y ~ a")])
def test_any_guess_walks_downhill_to_the_optimum(workspace):
    lesson, random = exercise("likelihood", workspace), np.random.default_rng(0)
    best = glm(lesson.material.events, lesson.x)
    for power in (*np.linspace(-3, 4, 25), 9, 30, 100):
        stops = lesson.walk(*(random.uniform(-1, 1, 2) * 10.0**power * [1, random.choice([1, 0.01])]))
        penalties = [stop.penalty for stop in stops]
        assert np.isfinite(penalties).all() and (np.diff(penalties) < 0).all()
        assert penalties[-1] == approx(-best.llf, rel=1e-10)


def test_separated_rows_have_no_best_fit():
    lesson = exercise("likelihood", own(pd.DataFrame({"x": range(8), "y": [0] * 4 + [1] * 4}), "y ~ x"))
    assert lesson.best is None
    assert lesson.walk(0, 0)[-1].penalty < 0.05


def test_a_step_multiplies_the_odds_alike_but_moves_the_probability_differently():
    lesson = exercise("coefficient", "exam")
    middle, end = (lesson.answer({"from": start, "step": 1}) for start in (113, 50))
    for found in (middle, end):
        assert found["after"]["odds"] / found["before"]["odds"] == approx(np.exp(0.08192), rel=1e-5)
    rises = [found["after"]["probability"] - found["before"]["probability"] for found in (middle, end)]
    assert rises == approx(
        [expit(-9.29923 + 0.08192 * (x + 1)) - expit(-9.29923 + 0.08192 * x) for x in (113, 50)], rel=1e-3
    )


def test_the_area_counts_the_pairs_in_the_right_order():
    lesson = exercise("roc", own(simulated(2), "y ~ b + g"))
    scores, happened = lesson.scores.probability, lesson.material.events == 1
    for cutoff in (0, 0.4321, 1):
        gaps = scores[happened][:, None] - scores[~happened & (scores >= cutoff)]
        found = lesson.answer({"cutoff": cutoff})
        assert (found["right"], found["tied"], found["fp"]) == (
            (gaps > 0).sum(),
            (gaps == 0).sum(),
            gaps.shape[1],
        )


def test_noise_lowers_the_deviance_but_not_the_test_error_and_splits_mislead():
    workspace = open_sample("spam")
    lesson = exercise("complexity", workspace)
    path, picture = lesson.path(3), lesson.picture
    assert (np.diff(path["deviance"]) < 0).all()
    assert path["aic"][-1] > path["aic"][0] and path["bic"][-1] > path["bic"][0]
    assert picture["mean"][-1] < picture["mean"][0]
    assert picture["usual"].round(2).tolist() == [0.80, 0.92]
    training = RandomSplit(0.8, 3).divide(workspace.table, lesson.material.model.cases)[0]
    rows = workspace.table.frame.iloc[training.rows]
    fit = glm(rows.Spam, rows.Recipients, rows.Hyperlinks, rows.Characters)
    assert (path["deviance"][0], path["aic"][0], path["bic"][0]) == approx(
        (fit.deviance, fit.aic, fit.bic_llf)
    )


def test_six_rows_are_too_few_to_split():
    with pytest.raises(InputError, match="at least 10 rows of each"):
        exercise("complexity", "exam")


def test_the_missing_terms_are_those_of_ordinary_fits():
    trial = made_up_trial()
    lesson, frame = exercise("limits", trial), trial.table.frame
    dose, smoker = frame.dose, frame.smoker
    for scene, columns in enumerate([(dose, dose**2), (dose, smoker, dose * smoker)]):
        found, fit = lesson.answer({"scene": scene, "amount": STEPS}), glm(frame.recovered, *columns)
        assert [*found["coefficients"], found["deviance"]] == approx([*fit.params, fit.deviance])
        assert found["plain"] == approx(glm(frame.recovered, *columns[:-1]).deviance)
    separated = [frame["deviance"] for frame in lesson.picture["scenes"][2]["frames"]]
    assert (np.diff(separated) < 0).all()
    line, last = lesson.picture["scenes"][2]["line"], lesson.picture["scenes"][2]["frames"][3]
    chance = expit(last["slope"] * (dose - line))
    assert last["plain"] == approx(-2 * np.log(np.where(frame.recovered, chance, 1 - chance)).sum())


@pytest.mark.parametrize("name", ["line", "odds", "likelihood", "roc", "complexity", "limits"])
def test_a_lesson_that_reads_every_row_can_be_cancelled(name):
    material = material_of(made_up_trial())
    assert_stops(lambda progress: prepare(name, material, material.predictors[0], progress))


def test_frequencies_count_as_repeated_rows():
    frame = simulated(3, 60).assign(n=np.arange(60) % 4 + 1)
    counted, repeated = (
        own(frame, "y ~ a + b", weights="n"),
        own(frame.loc[frame.index.repeat(frame.n)], "y ~ a + b"),
    )
    for name in ("line", "likelihood", "roc"):
        one, other = exercise(name, counted), exercise(name, repeated)
        for key, value in one.answer(one.start).items():
            assert value == approx(other.answer(one.start)[key])


AWKWARD = {
    "many rows": own(simulated(4, 6000), "y ~ a + b + g"),
    "only levels": own(simulated(5, 80), "y ~ g"),
    "separated": own(simulated(6, 40).eval("y = a > 0"), "y ~ a + b"),
    "tiny units and gaps": own(
        simulated(7, 80).eval("a = a * 1e-9").mask(np.eye(80, 4, dtype=bool)), "y ~ a * b"
    ),
    "no model": replace(own(simulated(8, 80), "y ~ 1"), all_models=()),
}


@pytest.mark.parametrize("data", AWKWARD)
@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_sends_little_and_survives_absurd_values(name, data, monkeypatch):
    monkeypatch.setattr("core.learn.complexity.SPLITS", 3)
    monkeypatch.setattr("core.learn.complexity.AVERAGED", 1)
    lesson = exercise(name, AWKWARD[data])
    states = [checked_state(lesson, dict.fromkeys(lesson.start, value)) for value in (None, 1, -1e100, 1e100)]
    sent = json.dumps(as_json([lesson.picture, [lesson.answer(state) for state in states]]), allow_nan=False)
    assert len(sent) < 250_000


def test_a_subset_may_leave_two_of_three_values():
    frame = simulated(1)
    table, (gone, _, event) = Table.from_frame(frame), sorted(frame.g.unique())
    spec = specify(table, "g ~ a", event=event, subset=[f"g!={gone}"])[0]
    workspace, rows = Workspace(table, outcome="g").add_model(spec), frame[frame.g != gone]
    wanted = sm.Logit(rows.g == event, sm.add_constant(rows.a)).fit(disp=0).params
    assert material_of(workspace).model.estimates == approx(wanted.to_numpy())
    for lesson in LESSONS:
        found = exercise(lesson, workspace)
        assert found.answer(found.start)


def test_an_outcome_of_three_values_is_refused():
    with pytest.raises(InputError, match="two values"):
        material_of(Workspace(Table.from_frame(simulated(1)), outcome="g"))


def test_counts_hold_before_there_is_any_model():
    rows = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [30, 10, 10, 30]})
    design = StudyDesign("counts", weighting=Weighting("frequency", "n"))
    material = material_of(Workspace(Table.from_frame(rows), outcome="y", event="1", design=design))
    assert material.model.estimates == approx([np.log(1 / 3), np.log(9)])
