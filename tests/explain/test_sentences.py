"""Sentences and labels say only what holds for the model and the rows at hand."""

import tomllib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.compare.comparison import compare
from core.evaluate.assessment import assess
from core.explain.compare.comparison_sheets import delong_sheet
from core.explain.evaluate.evaluation_sheets import auc_sheet
from core.explain.glossary import GLOSSARY
from core.explain.infer.effect_verdicts import margins_verdict, terms_verdict
from core.explain.model.effects import effects
from core.explain.model.model_sheets import likelihood_note
from core.explain.verdicts import accuracy_verdict, model_verdict, ranking_verdict
from core.explore.view import view_of
from core.infer.marginal_effects import marginal_effects
from core.infer.terms import term_tests
from core.model.specifying import specify
from core.table.table import Table
from tests.support import ROOT, simulated, table

FRAME = simulated(1).assign(z=np.random.default_rng(5).gamma(4, size=200))


def sentences(*arguments, **options):
    return {effect.label: effect.sentence for effect in effects(fit(*arguments, **options))}


def assessed(formula, frame=FRAME, **options):
    data = Table.from_frame(frame)
    return assess(data, specify(data, formula, **options)[0])


def test_a_sentence_names_the_event_the_unit_and_the_reference():
    found = sentences(table("birthweight"), "low ~ age + lwt + race + smoke", reference={"race": "white"})
    # R: exp(1.23167) = 3.427, and exp(-0.0125257) - 1 = -1.2%.
    assert (
        "race = black rather than white multiplies the odds of low = Yes by 3.427"
        in found["race: black vs white"]
    )
    assert "Each 1-unit rise in lwt multiplies the odds of low = Yes by 0.988 (1.2% lower" in found["lwt"]


def test_a_tiny_unit_gets_a_readable_step():
    # R: exp(81589582e-8) = 2.261.
    found = sentences(table("diabetes_scales"), "Outcome ~ Glucose + stamp + tiny")
    assert "Each rise of 1e−08 in tiny multiplies the odds of Outcome = 1 by 2.261" in found["tiny"]


@pytest.mark.parametrize(
    ("formula", "label", "where", "held"),
    [
        ("y ~ a * g", "a", "g is p", {}),
        ("y ~ a * log(z)", "a", "z is 1", {"z": 1.0}),
        ("y ~ g + g:a + a:z", "g: p × a", "g is p and z is 0", {"z": 0.0}),
        ("y ~ a * day", "a", "day is 1970-01-01", {"day": pd.Timestamp(0)}),
    ],
)
def test_under_an_interaction_a_sentence_says_where_it_holds(formula, label, where, held):
    frame = FRAME.assign(day=pd.Timestamp("1971-01-01") + pd.to_timedelta(np.arange(200), "D"))
    sentence = sentences(frame, formula)[label]
    odds = fit(frame, formula).predict(pd.DataFrame({"a": [0, 1], "g": "p", **held})).odds
    assert f"by {odds[1] / odds[0]:.3f} (" in sentence and f", when {where}." in sentence


@pytest.mark.parametrize("formula", ["y ~ a * (z + log(z))", "y ~ a * poly(z, 1)", "y ~ a * ns(z, 1)"])
def test_no_place_is_named_where_the_modifiers_do_not_all_vanish(formula):
    assert sentences(FRAME, formula)["a"].startswith("The effect of a changes with z, so no single")


def test_a_coefficient_of_zero_is_neither_higher_nor_lower():
    data = Table.from_frame(FRAME)
    (effect,) = effects(assess(data, replace(specify(data, "y ~ a")[0], method="published")).model)
    assert effect.sentence.endswith("by 1.000.")


def test_an_average_effect_within_chance_is_doubted():
    useless, useful = fit(FRAME, "y ~ z"), fit(FRAME, "y ~ a")
    assert useless.coefficients.p[1] > 0.2
    assert "cannot rule out no effect" in margins_verdict(useless, marginal_effects(useless))
    assert "rule out" not in margins_verdict(useful, marginal_effects(useful))


def test_a_term_that_cannot_be_tested_is_not_said_to_add_nothing():
    found = term_tests(fit(FRAME.assign(site=np.arange(200) % 2), "y ~ g", cluster="site"))
    assert terms_verdict(found) == "No term can be tested."


def test_accuracy_says_when_it_is_not_the_share_of_the_rows():
    found = assessed("y ~ a", prevalence=0.1)
    right = (found.train.probability >= 0.2) == FRAME.y
    expected = 0.1 * right[FRAME.y == 1].mean() + 0.9 * right[FRAME.y == 0].mean()
    assert f"and a prevalence of 10.0% it is right on {expected:.1%}" in accuracy_verdict(found.scores, 0.2)
    assert "sampling weights" in accuracy_verdict(assessed("y ~ a", sampling_weights="z").scores, 0.5)


def test_an_auc_that_counts_ties_says_so():
    assert "ties counting half" in ranking_verdict("A", assessed("y ~ g").scores)
    assert "ties" not in ranking_verdict("A", assessed("y ~ a").scores)


def test_intervals_of_different_levels_are_not_labelled_alike():
    scores = {"A": assessed("y ~ a").scores, "B": assessed("y ~ b", confidence=0.9).scores}
    sheet = auc_sheet(scores, {"A": 0, "B": 1})
    assert "95% CI" not in [heading.label for heading in sheet.headings]
    assert "95% CI for “A”; 90% CI for “B”." in sheet.note


def test_a_tiny_gap_between_aucs_does_not_show_as_none():
    frame = simulated(2, 3000).assign(near=lambda f: f.a + 0.02 * np.sin(f.index))
    (row,) = delong_sheet(compare({x: assessed(f"y ~ {x}", frame) for x in ("a", "near")}), {}).rows
    assert 0 < row[2].values[0] < 0.0005
    assert float(row[2].text.replace("−", "-")) == pytest.approx(row[2].values[0], rel=0.05)


def test_a_clustered_linear_model_keeps_both_caveats():
    note = likelihood_note(fit(FRAME, "y ~ a", method="linear", cluster="b"))
    assert "clusters" in note and "cannot be compared" in note


def test_a_count_of_events_is_not_said_to_equal_yes():
    frame = pd.DataFrame({"dose": [1, 2, 3, 4], "killed": [2, 4, 5, 9], "n": 10})
    found = assessed("killed ~ dose", frame, trials="n")
    view = view_of(found.model.table, "killed", weighting=found.model.spec.weighting)
    assert view.class_names == ["not killed (per trial)", "killed (per trial)"]
    assert "telling killed (per trial) from not killed (per trial)" in model_verdict(found, 0.5)


def test_no_glossary_entry_hides_another():
    topics = (ROOT / "core/explain/glossary").glob("*.toml")
    assert sum(len(tomllib.loads(topic.read_text("utf-8"))) for topic in topics) == len(GLOSSARY)
