from dataclasses import replace

import pytest

from core.infer.changes import Change
from core.model.methods import METHODS
from core.model.specifying import specify
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.support import in_groups, simulated, table

# By units: the table of one predictor, and that of all.
VIEWS = {
    "probability": ("Adjusted probabilities", "Adjusted probabilities"),
    "difference": ("Adjusted risk differences", "Average marginal effects"),
    "ratio": ("Adjusted risk ratios", "Adjusted risk ratios"),
    "odds": ("between chosen values", "Crude: each predictor alone"),
}


def with_model(data, formula, **options):
    spec, _ = specify(data, formula, **options)
    return Workspace(data, outcome=spec.outcome, event=spec.event or None).add_model(spec)


def run(session, **open_tabs):
    """AppTest forgets which tab is open."""
    for name, value in open_tabs.items():
        session.app.session_state[name.replace("_", " ")] = value
    return session.run()


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.has_probability])
def test_every_method_gives_each_table_or_a_reason(method):
    frame = simulated(0, 160).assign(w=lambda f: 1 + f.index % 2)
    frame.loc[::19, "a"] = None
    if not METHODS[method].single_score:
        frame["y"] += frame.index % 3 == 0
    options = {"method": method, "weights": "w"} | ({"penalty": 0.01} if METHODS[method].shrinks else {})
    frame, formula = in_groups(frame, "y ~ a * g + b", METHODS[method])
    workspace = with_model(Table.from_frame(frame), formula, **options)
    session = Session(replace(workspace, split=RandomSplit(0.8)), "model")
    for at, picked in enumerate(("g", "")):
        run(session, model_tabs="Effects").widget("selectbox", "Effect of").set_value(picked)
        for units, titles in VIEWS.items():
            title = titles[at if METHODS[method].has_errors or units != "odds" else 0]
            assert title in run(session, model_tabs="Effects", units=units).text
    text = run(session, model_tabs="Effects", fold_of_terms=True).text
    assert ("Type II" if METHODS[method].has_errors else "no standard errors") in text
    text = run(session.go("compare"), compare_tabs="Search").text
    assert ("Search path" if METHODS[method].has_errors else "no AIC or p-values to search by") in text


def test_chosen_values_are_kept_and_a_bad_one_is_refused():
    session = Session(with_model(table("birthweight"), "low ~ log(lwt)"), "model")
    run(session, model_tabs="Effects", units="odds")
    session.widget("selectbox", "Compare").set_value("values")
    run(session, model_tabs="Effects").widget("text_input", "baseline").set_value("100, 200")
    assert "lwt: 200 vs 100" in run(session, model_tabs="Effects").text
    session.widget("text_input", "baseline").set_value("0, 200")
    assert "log(lwt) does not exist" in run(session, model_tabs="Effects").text
    assert session.workspace.contrasts.changes == (Change("lwt", "values", values=(100.0, 200.0)),)


def test_an_interaction_is_drawn_unasked_and_chosen_values_hold_in_all_units():
    workspace = with_model(table("volunteers"), "volunteer ~ sex + neuroticism * extraversion")
    session = run(Session(workspace, "model"), model_tabs="Effects")
    assert "rises from 26.0% to 40.5% where extraversion = 7, but falls" in session.text
    session.widget("text_input", "baseline").set_value("0, 24")
    run(session, model_tabs="Effects").widget("text_input", "held at").set_value("5, 20")
    # R's figures are in reference/answers.json.
    assert "rises from 16.4% to 49.9% where extraversion = 5" in run(session, model_tabs="Effects").text
    for units in ("ratio", "odds"):
        assert "neuroticism: 24 vs 0" in run(session, model_tabs="Effects", units=units).text
    run(session, model_tabs="Effects", units="probability").widget("text_input", "baseline").set_value("")
    assert "From neuroticism = 5 to 18" in run(session, model_tabs="Effects").text


def test_the_fit_tab_has_the_figures_of_spss():
    text = run(Session(with_model(table("birthweight"), "low ~ lwt + race"), "model"), model_tabs="Fit").text
    assert all(words in text for words in ("−2LL", "Hosmer-Lemeshow", "race, as a whole", "DFBETAs"))


def test_a_kept_model_still_says_so_after_its_formula_is_retyped():
    session = Session(with_model(table("birthweight"), "low ~ lwt + smoke + ftv"), "compare")
    run(session, compare_tabs="Search").widget("button", "Keep as a model").click()
    run(session, compare_tabs="Search")
    assert "chosen from 3 candidates" in run(session, compare_tabs="Side by side").text
    session.go("model").widget("text_input", "Formula").set_value("low ~ lwt + smoke + ht")
    assert "by AIC and then edited" in session.run().text
