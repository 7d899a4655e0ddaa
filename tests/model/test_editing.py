from dataclasses import replace

import pytest

from core import InputError, fit
from core.model import editing
from core.model.specifying import specify
from core.samples import open_sample
from tests.support import simulated, table


def spec_of(formula, **options):
    return specify(table("birthweight"), formula, **options)[0]


def test_a_predictor_takes_its_interactions_and_reference_along():
    spec = editing.with_predictors(
        spec_of("low ~ age * race + log(lwt)", reference={"race": "white"}), ["age", "lwt", "ui"]
    )
    assert (spec.formula, spec.references) == ("low ~ age + log(lwt) + ui", ())


def test_dropping_a_term_drops_the_interactions_built_on_it():
    spec = spec_of("low ~ age * smoke + lwt")
    assert editing.without_term(spec, spec.terms[0]).formula == "low ~ smoke + lwt"
    assert editing.without_term(spec, spec.terms[-1]).formula == "low ~ age + smoke + lwt"


def test_making_a_column_categorical_shows_in_the_formula_and_can_be_undone():
    spec = spec_of("low ~ ftv * age")
    coded = editing.with_factors(spec, ["ftv", "age"], ["ftv"])
    assert coded.formula == "low ~ factor(ftv) + age + factor(ftv):age"
    assert editing.with_factors(editing.with_reference(coded, "ftv", "2"), ["ftv", "age"], []) == spec


def test_editing_a_copy_leaves_the_original():
    before = open_sample("birthweight")
    original = before.active
    copied = before.add_model(original.spec)
    edited = copied.edit_model(copied.active.id, editing.with_reference(original.spec, "race", "other"))
    assert edited.model(original.id) == original
    assert edited.active.colour != original.colour
    with pytest.raises(InputError, match="already named"):
        edited.rename_model(edited.active.id, original.name)


def test_a_typed_formula_is_kept_until_a_click_changes_the_terms():
    workspace = open_sample("mortgage")
    model = workspace.active
    typed = workspace.edit_model(model.id, model.spec, "y~.")
    assert typed.edit_model(model.id, replace(model.spec, method="linear")).active.formula == "y~."
    assert typed.edit_model(model.id, editing.with_predictors(model.spec, ["x2"])).active.formula == "y ~ x2"


@pytest.mark.parametrize(
    ("values", "event", "guessed"),
    [
        ((0, 1), "1", False),
        (("YES", "no"), "YES", False),
        ((True, False), "TRUE", False),
        ((2, 1), "2", True),
        (("b", "a"), "b", True),
    ],
)
def test_the_event_is_the_coded_one_or_else_the_rarer(values, event, guessed):
    model = fit(simulated(0, 30).assign(y=[values[0]] * 10 + [values[1]] * 20), "y ~ a")
    assert model.spec.event == event
    assert ("event_guessed" in [notice.code for notice in model.notices]) == guessed


def test_a_tie_takes_the_later_value():
    assert fit(simulated(0, 30).assign(y=["b", "a"] * 15), "y ~ a").spec.event == "b"
