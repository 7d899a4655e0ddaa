"""Figures at a real prevalence, and the words beside them. Expected values come from R or a plain sum."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core.evaluate.assessment import assess, cross_validated
from core.evaluate.cutoff_rules import choose_cutoffs
from core.evaluate.decision import Decision
from core.evaluate.external import validate_externally
from core.evaluate.gains import curve_cutoffs, deciles
from core.evaluate.scores import Scores, on_shared_rows
from core.evaluate.validation import Validation
from core.explain.evaluate.cutoffs import benefit_verdict, decile_sheet, gains_verdict, rules_sheet
from core.explain.evaluate.evaluation_sheets import auc_sheet, classification_sheet, measures_sheet
from core.explain.scored_on import prevalence_text
from core.explain.verdicts import accuracy_verdict
from core.model.specifying import specify
from core.table.cases import Cases
from core.table.table import Table
from core.web.cutoff import cutoff_data
from core.workspace.storage.project import project_bytes
from core.workspace.workspace import Workspace
from logitlab.cli import run
from tests.export.reports import prose, report_of
from tests.support import DATA, simulated, table

BALANCED, SECOND = table("faults/balanced"), table("faults/five_percent")
FORMULA = "fraud ~ amount + age"
FITTED = assess(BALANCED, specify(BALANCED, FORMULA, prevalence=0.005)[0])
# The sample is half frauds, so 1,000 real cases hold 5 frauds and 995 others.
REAL = np.where(BALANCED.frame.fraud == 1, 5 / 500, 995 / 500)


def test_the_top_100_are_100_of_1000_real_cases():
    scores, decision = FITTED.train, Decision(top=100)
    choices = choose_cutoffs(scores, decision)
    top, frauds = choices["top"], BALANCED.frame.fraud.to_numpy() == 1
    flagged = scores.probability >= top.cutoff
    assert top.flagged == pytest.approx(REAL[flagged].sum())
    assert top.flagged <= 100 < top.flagged + REAL[~flagged][scores.probability[~flagged].argmax()]
    assert top.cost == pytest.approx(REAL[flagged != frauds].sum())
    first = deciles(scores.population).iloc[0]
    assert first["cases"] == 100
    assert top.precision == pytest.approx(first["event_rate"], rel=0.02)
    sheet = rules_sheet(choices, {}, scores, decision)
    assert sheet.rows[-1][0].text == "Act on only the top 100 of 1,000 real cases"
    for note in (sheet.note, decile_sheet(scores).note):
        assert "out of 1,000 real cases, at a prevalence of 0.5%" in note


def test_by_rank_counts_real_cases():
    rank = cutoff_data({"m": FITTED.scores}, {"m": 0}, "fraud", 0.5)["scales"]["rank"]
    place = next(place for place, label in rank["ticks"] if label == "top 10%")
    cutoff = rank["cutoffs"][round(200 * place)]
    assert REAL[FITTED.train.probability >= cutoff].sum() == pytest.approx(100, abs=4)


def command(*flags):
    return run(["fit", str(DATA / "faults/balanced.csv"), "--formula", FORMULA, *flags])


# glm(fraud ~ offset(z), binomial) on the second file; and with weights that make its frauds 0.5%.
@pytest.mark.parametrize(("flags", "intercept"), [((), 2.5974825), (("--external-sampled",), 0.22559421)])
def test_a_second_file_keeps_its_own_event_rate_unless_it_was_sampled_too(flags, intercept, capsys):
    second = str(DATA / "faults/five_percent.csv")
    command("--prevalence", "0.005", "--external", second, "--show", "calibration", "--json", *flags)
    found = json.loads(capsys.readouterr().out)["calibration"]["external"]
    assert found["intercept"] == pytest.approx(intercept)


@pytest.mark.parametrize(
    ("flags", "lack"),
    [(("--prevalence", "0.1"), "needs --external"), (("--external", "x.csv"), "give --prevalence")],
)
def test_the_flag_is_refused_where_it_could_change_nothing(flags, lack, capsys):
    assert command("--external-sampled", *flags)
    assert lack in "".join(capsys.readouterr())


@pytest.mark.parametrize("sampled", [False, True])
def test_the_words_say_which_rate_a_second_file_has(sampled):
    scores = FITTED.scores | {"external": validate_externally(FITTED.model, SECOND, sampled).scores}
    own = "The second file keeps its own event rate, 5.0%."
    for sheet in (measures_sheet(scores, 0.1), auc_sheet({"m": scores}, {"m": 0})):
        assert "a prevalence of 0.5%" in sheet.note
        assert (own in sheet.note) != sampled
    assert ("At a cutoff of 0.1 it is right on" in accuracy_verdict(scores, 0.1)) != sampled
    assert ("prevalence" in gains_verdict("m", scores["external"], "fraud")) == sampled
    workspace = Workspace(BALANCED, outcome="fraud", event="1", external=SECOND, external_sampled=sampled)
    text = prose(report_of(workspace.add_model(FITTED.model.spec), "write-up"))
    assert ("In the second file, at a cutoff of 0.5 and a prevalence of 0.5%" in text) == sampled
    assert ("0.5%, except in the second file" in text) != sampled


def net_benefit(scores, weight, cutoff):
    worth = np.where(scores.cases.outcome == 1, 1, -cutoff / (1 - cutoff))
    return (weight * worth)[scores.probability >= cutoff].sum() / weight.sum()


def test_a_decision_curve_at_a_rare_event_shows_where_the_benefit_lies():
    cutoffs = curve_cutoffs(FITTED.train.population)
    benefit = np.array([net_benefit(FITTED.train, REAL, cutoff) for cutoff in cutoffs]) / 0.005
    assert (benefit > 0.1).mean() > 0.3
    assert "at a prevalence of 0.5%" in benefit_verdict("m", FITTED.train, 0.5)


@pytest.mark.parametrize("seed", range(10))
def test_no_benefit_worth_seeing_lies_beyond_the_decision_curve(seed):
    random = np.random.default_rng(seed)
    probability = 1 / (1 + np.exp(random.normal(random.uniform(0, 6), random.uniform(0.5, 2), 3000)))
    outcome, weight = (random.random(3000) < probability).astype(int), np.ones(3000)
    scores = Scores(Cases(np.arange(3000), outcome, weight, ("0", "1")), probability)
    beyond = np.linspace(curve_cutoffs(scores.population)[-1], 0.99, 200, endpoint=False)[1:]
    assert max(net_benefit(scores, weight, at) for at in beyond) <= 0.1 * outcome.mean()


def test_beside_a_subset_a_model_is_judged_at_the_subsets_prevalence():
    data = Table.from_frame(simulated(0, 400))
    workspace = Workspace(data, outcome="y", event="1")
    for options in ({}, {"subset": ["a>=0"]}):
        workspace = workspace.add_model(specify(data, "y ~ a", **options)[0])
    workspace = workspace.with_prevalence(workspace.active.spec, 0.05)
    y, inside = data.frame.y, data.frame.a >= 0
    weight = np.where(y == 1, 0.05 / y.mean(), 0.95 / (1 - y.mean()))
    shared = on_shared_rows([assess(data, model.spec).train for model in workspace.models])
    expected = np.average(y[inside], weights=weight[inside])
    assert [one.event_rate().value for one in shared] == pytest.approx([expected] * 2)
    assert "On fitted rows that the models share" in gains_verdict("m", shared[0], "y")


def test_the_report_names_a_rule_that_looked_at_shared_rows():
    frame = simulated(2, 300)
    data = Table.from_frame(frame.assign(b=frame.b.mask(frame.index % 2 == 0)))
    specs = [specify(data, formula)[0] for formula in ("y ~ a", "y ~ a + b")]
    own = assess(data, specs[0]).train
    decision = Decision(top=20, rule="top")
    cutoff = choose_cutoffs(own.where(own.cases.rows % 2 == 1), decision)["top"].cutoff
    workspace = Workspace(data, outcome="y", event="1", cutoff=cutoff, decision=decision)
    text = prose(report_of(workspace.add_model(specs[0]).add_model(specs[1]), "write-up"))
    assert "chosen on the fitted scores of the rows that the models share" in text


def test_each_set_of_scores_knows_its_rows():
    found = cross_validated(replace(FITTED), Validation(folds=2)).scores
    assert [one.row_set for one in found.values()] == list(found) == ["train", "cross_validated"]


def test_trials_are_not_called_rows():
    data = table("menarche")
    scores = assess(data, specify(data, "Menarche ~ Age", trials="Total")[0]).scores
    assert [cell.text for cell in classification_sheet(scores, 0.5).rows[0]] == ["Trials", "3,918"]
    assert "the 3,918 trials" in rules_sheet({}, {}, scores["train"], Decision()).note


def test_with_sampling_weights_the_top_is_out_of_the_weights():
    data = Table.from_frame(simulated(0).assign(w=5.0))
    scores = assess(data, specify(data, "y ~ a", sampling_weights="w")[0]).train
    sheet = rules_sheet(choices := choose_cutoffs(scores, Decision()), {}, scores, Decision())
    assert (scores.probability >= choices["top"].cutoff).sum() == 20
    assert sheet.rows[-1][0].text == "Act on only the top 100 of 1,000 weighted cases"


def test_a_formula_on_a_project_follows_its_prevalence(tmp_path, capsys):
    workspace = Workspace(BALANCED, outcome="fraud", event="1").with_prevalence(FITTED.model.spec, 0.005)
    (path := tmp_path / "p.logitlab").write_bytes(project_bytes(workspace))
    run(["fit", str(path), "--formula", "fraud ~ 1", "--json"])
    (intercept,) = json.loads(capsys.readouterr().out)["coefficients"]
    assert intercept["estimate"] == pytest.approx(np.log(5 / 995))
    run(["fit", str(path), "--formula", "fraud ~ age", "--method", "probit"])
    assert "real prevalence is not used" in "".join(capsys.readouterr())


def test_a_prevalence_is_shown_as_typed():
    assert list(map(prevalence_text, (0.1, 0.005, 0.0025, 0.0001))) == ["10.0%", "0.5%", "0.25%", "0.01%"]
