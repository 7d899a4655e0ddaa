import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm

from core.charts.effects import crude_plot
from core.explain.sheet import Sheet
from core.export.report.drawing import drawn
from core.export.report.formats import rendered
from core.infer.changes import Choices
from core.infer.crude import crude_and_adjusted
from core.model.uncertainty.significance import holm
from core.sections.blocks import Aggregate, Answer, Chart
from core.sections.pairwise import PAIRWISE
from core.sections.probabilities import INTERACTION, MARGINS, RISKS
from core.table.table import Table
from tests.export.reports import blocks, report_of, study_of, with_model
from tests.support import DATA, simulated, table

BIRTH = ("fit", DATA / "birthweight.csv", "--folds", "2", "--formula")


def study(frame, formula, with_rows=True, **options):
    return study_of(with_model(Table.from_frame(frame), formula, **options), with_rows)


def shown(section, subject, kind):
    found = section.blocks(subject, section.result(subject))
    inner = (one.block if isinstance(one, Aggregate) else one for one in found)
    return [one for one in inner if isinstance(one, kind)]


@pytest.mark.parametrize("seed", range(6))
def test_the_sentence_on_an_interaction_quotes_the_models_own_predictions(seed):
    frame, random = simulated(seed, 300), np.random.default_rng(seed)
    slopes = dict(zip("pqr", random.normal(size=3), strict=True))
    frame["y"] = (random.random(300) < expit(frame.a * frame.g.map(slopes) + 0.2 * frame.b)).astype(int)
    subject = study(frame, ("y ~ a * g + b", "y ~ ns(a, 2) * g + b")[seed % 2])
    text = shown(INTERACTION, subject, Answer)[0].text.replace("−", "-")
    ends = [float(end) for end in re.search(r"From a = (\S+) to (\S+),", text).groups()]
    moves = re.findall(r"(rises|falls) from ([\d.]+)% to ([\d.]+)% where g = (\w)", text)
    assert len(moves) == 2 and (", but " in text) == (moves[0][0] != moves[1][0])
    for verb, start, end, level in moves:
        low, high = (100 * subject.model.predict(frame.assign(a=a, g=level)).probability.mean() for a in ends)
        assert [float(start), float(end)] == pytest.approx([low, high], abs=0.051)
        assert verb == ("rises" if high > low else "falls")


def test_a_report_draws_a_crossover_unasked():
    workspace = with_model(table("volunteers"), "volunteer ~ sex + neuroticism * extraversion")
    assert any(", but falls from" in one.text for one in blocks(report_of(workspace, "estimates"), Answer))
    (figure,) = shown(INTERACTION, study_of(workspace), Chart)[0].figures
    low, _, high = (trace.y for trace in figure.data if trace.mode == "lines")
    assert low[0] < low[-1] and high[0] > high[-1] and low[0] < high[0] and low[-1] > high[-1]
    assert not INTERACTION.offered(study(simulated(0), "y ~ a + g"))


@pytest.mark.parametrize("along", ["day", "h"])
def test_word_can_draw_every_line(along):
    frame = simulated(7, 900).assign(
        day=pd.date_range("2020-01-01", periods=900),
        g=lambda f: [f"g{at % 9}" for at in f.index],
        h=lambda f: [f"h{at % 10}" for at in f.index],
    )
    workspace = with_model(Table.from_frame(frame), f"y ~ {along} * g", method="ridge", penalty=0.1)
    (figure,) = shown(INTERACTION, study_of(workspace), Chart)[0].figures
    assert sum("lines" in trace.mode for trace in figure.data) == 8
    assert rendered(report_of(workspace, "estimates"), "docx")


def test_with_a_real_prevalence_they_are_the_populations():
    frame = simulated(1, 300)
    subject = study(frame, "y ~ a + g", prevalence=0.02)
    weight = np.where(frame.y, 0.02 / frame.y.mean(), 0.98 / (1 - frame.y.mean()))
    for row in MARGINS.result(subject)[1].rows:
        predicted = subject.model.predict(frame.assign(g=row.value)).probability
        assert row.estimate == pytest.approx(np.average(predicted, weights=weight))


def test_a_report_without_rows_gives_no_probability_for_a_few_people_and_nobodys_value():
    frame = simulated(2, 201).assign(h=lambda f: np.where(f.index % 2, "u", "v"))
    frame.loc[(frame.g == "r") & (frame.h == "v") & (frame.index > 20), "h"] = "u"
    assert 0 < ((frame.g == "r") & (frame.h == "v")).sum() < 5
    for with_rows in (True, False):
        subject = study(frame, "y ~ a + g * h", with_rows)
        along_a, *_, crossed = MARGINS.result(subject)
        assert not {row.value for row in along_a.rows} & set(frame.a)
        assert [np.isnan(row.estimate) for row in crossed.rows] == [False] * 5 + [not with_rows]
        assert np.isnan(RISKS.result(subject)[-1].risks[-1].ratio.estimate) != with_rows


@pytest.mark.parametrize(
    "formula", ["y ~ day * g", "y ~ log(size) * rare", "y ~ same * g", "y ~ mostly_0 * a", "y ~ a:b:g"]
)
def test_awkward_predictors_get_a_sentence_a_picture_and_a_table(formula):
    frame = simulated(4).assign(
        day=pd.date_range("2020-01-01", periods=200),
        size=lambda f: np.exp(4 * f.a),
        rare=lambda f: (f.index % 9 == 0).astype(int),
        same=3.0,
        mostly_0=lambda f: f.b * (f.index % 20 == 0),
    )
    subject = study(frame, formula)
    first, second, *_ = subject.model.spec.predictors
    assert shown(INTERACTION, subject, Chart)[0].figures
    for chosen in (subject.selecting(predictor=first, by=by, measure="ratio") for by in ((), (second,))):
        for section in (MARGINS, RISKS):
            assert "nan" not in shown(section, chosen, Answer)[0].text
            assert all(chart.figures for chart in shown(section, chosen, Chart))
            assert shown(section, chosen, Sheet)


def test_holm_leaves_out_tests_that_are_undefined():
    # p.adjust(c(0.04, NA, 0.01, 0.03), "holm")
    assert holm([0.04, np.nan, 0.01, 0.03]) == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


def test_pairs_under_an_interaction_are_adjusted_together():
    (ratios,) = PAIRWISE.result(study(simulated(5, 600), "y ~ a * g"))
    surest = min(ratios.rows, key=lambda row: row.p)
    z = surest.estimate / (surest.high - surest.estimate) * norm.ppf(0.975)
    assert surest.p == pytest.approx(9 * 2 * norm.sf(abs(z)))  # three pairs at three quartiles


def test_a_crude_plot_draws_a_slope_across_the_quartiles():
    frame = simulated(6).assign(a=lambda f: (100 * f.a).round())
    model = study(frame, "y ~ a + g").model
    adjusted = crude_plot(model, crude_and_adjusted(model, Choices()), 0).data[1]
    assert adjusted.x[0] == pytest.approx(
        model.estimates[1] * np.ptp(frame.a.quantile([0.25, 0.75])), rel=0.01
    )


def test_a_label_broken_for_a_phone_is_whole_in_a_report():
    model = study_of(with_model(table("volunteers"), "volunteer ~ neuroticism * extraversion")).model
    picture = drawn([crude_plot(model, crude_and_adjusted(model, Choices()), 0)], "svg")
    assert b"neuroticism: 15 vs 8, extraversion = 10" in picture


def test_flags_for_probabilities_are_checked_and_add_no_odds_ratios(logitlab):
    found = logitlab(
        *BIRTH, "low ~ age + race", "--show", "risks", "--between", "age=20,30", "--at", "race=white"
    )
    assert [row["term"] for row in found["risks"]] == ["age: 30 vs 20, race=white"] and "ratios" not in found
    assert "no level" in logitlab(*BIRTH, "low ~ age + race", "--show", "margins", "--at", "race=green")
    assert "has levels" in logitlab(*BIRTH, "low ~ age + race", "--show", "margins", "--per", "race=2")
    assert "no Wald tests" in logitlab(*BIRTH, "low ~ age", "--method", "firth", "--show", "wald")
    assert logitlab(*BIRTH, "low ~ 1", "--show", "margins", "--show", "risks")["margins"] == []


def test_an_interactions_curves_stay_within_the_data():
    frame = pd.read_csv(DATA / "birthweight.csv")
    (chart,) = shown(INTERACTION, study(frame, "low ~ age * smoke"), Chart)
    ages = np.concatenate([line.x for line in chart.draw()[0].data if line.x is not None])
    assert frame.age.min() <= ages.min() < 16 and 33 < ages.max() <= frame.age.max()
