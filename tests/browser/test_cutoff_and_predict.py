"""From costs to a cutoff to a scored file, and the live pictures on a page with no server."""

import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import fit
from core.evaluate.assessment import assess
from core.evaluate.cutoff_rules import choose_cutoffs
from core.evaluate.decision import Decision, TypedValue
from core.explain.evaluate.cutoffs import frequency_sentence
from core.explain.numbers import percent
from core.model.specifying import specify
from core.predict.contributions import Breakdown
from core.predict.inputs import cases_frame, merged
from core.predict.training_summary import TrainingSummary
from core.prepare.bins import QuantileBins
from core.prepare.levels import PoolRare
from core.prepare.replay import prepared
from core.table.table import Table
from core.web import cutoff, what_if
from core.web.assets import bundle
from tests.support import DATA, simulated, table


@pytest.fixture
def offline(browser):
    """Mounts a picture as a saved report does."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(str(error)))

    def mount(picture, data):
        page.set_content(f"<style>{bundle('base.css', *picture.STYLES)}</style><main></main>")
        page.add_script_tag(content=bundle(*picture.SCRIPTS))
        plain = json.dumps(data, allow_nan=False)
        page.evaluate("text => mount(document.querySelector('main'), null).update(JSON.parse(text))", plain)
        return page

    yield mount
    page.close()
    assert errors == []


def downloaded(app):
    with app.page.expect_download() as download:
        app.click("Download the scores")
    return pd.read_csv(download.value.path())


def test_from_costs_to_a_scored_file(app, tmp_path):
    spam = pd.read_csv(DATA / "spam.csv")
    model = fit(spam, "Spam ~ . - Record")
    fitted = model.predict(spam)["probability"]

    def cost(at):
        return 10 * ((fitted >= at) & (spam.Spam == 0)).sum() + ((fitted < at) & (spam.Spam == 1)).sum()

    app.open("cutoff?sample=spam")
    app.unfold("Let a rule choose")
    # No pause: the click must use the cost that was typed just before it.
    app.page.get_by_label("Cost of a false positive", exact=True).fill("10")
    app.click("Use Least cost")
    expect(app.page.locator(".in-use td").last).to_have_text(str(min(map(cost, fitted))))
    chosen = float(app.page.get_by_label("Exact value").input_value())
    assert cost(chosen) == min(map(cost, fitted))
    expect(app.page.locator(".costs .readout b").first).to_have_text(str(cost(chosen)))
    expect(app.page.locator(".in-use .spread")).to_contain_text(" to ")
    expect(app.sidebar).to_contain_text(str(chosen))

    new = spam.sample(60, random_state=1).drop(columns="Spam").eval("Characters = Characters + 3")
    new.to_csv(tmp_path / "inbox.csv", index=False)
    app.go("Predict")
    app.tab("Score a file")
    app.upload(tmp_path / "inbox.csv")
    scored, expected = downloaded(app), model.predict(new)["probability"].to_numpy()
    assert scored["Record"].tolist() == new["Record"].tolist()
    assert scored["probability"].to_numpy() == pytest.approx(expected)
    assert scored["class"].tolist() == (expected >= chosen).tolist() != (expected >= 0.5).tolist()

    app.go("Cutoff")
    app.type("Cases to act on", "5")
    app.click("Use Act on only the top")
    app.go("Predict")
    app.tab("Score a file")
    assert np.flatnonzero(downloaded(app)["class"]).tolist() == sorted(
        np.argsort(-expected, kind="stable")[:5]
    )


def test_a_case_follows_the_mouse_and_is_kept(app):
    app.open("predict?sample=mortgage")
    shown, box = (
        app.page.locator("[data-figure=probability]").first,
        app.page.get_by_role("slider", name="Move down payment"),
    )
    before, place = shown.inner_text(), box.bounding_box()
    app.page.mouse.move(place["x"] + 30, place["y"] + place["height"] / 2)
    app.page.mouse.down()
    expect(shown).not_to_have_text(before)
    moved = shown.inner_text()
    app.page.mouse.up()
    expect(app.main.locator(".ll-answer")).to_contain_text(moved)
    app.go("Cutoff")
    app.go("Predict")
    expect(shown).to_have_text(moved)


def test_the_explorer_needs_no_server(offline):
    data, decision = table("spam"), Decision(cost_fp=2)
    fitted = assess(data, specify(data, "Spam ~ Hyperlinks", prevalence=0.1)[0])
    scores = fitted.train
    advice = cutoff.Advice(scores, choose_cutoffs(scores, decision), {})
    page = offline(
        cutoff,
        cutoff.cutoff_data(
            {"m": fitted.scores}, {"m": 0}, "Spam", 0.5, decision=decision, advice=advice, model=fitted.model
        ),
    )

    def expect_figures_at_the_cutoff():
        at = float(page.get_by_label("Exact value").input_value())
        real = scores.population.at(at)
        expect(page.locator("[data-cell=tp]")).to_have_text(f"{scores.thresholds.at(at).tp:.0f}")
        expect(page.locator("[data-rate=precision]")).to_have_text(percent(real.tp / real.flagged))
        expect(page.locator(".frequencies")).to_have_text(frequency_sentence(scores, at))
        cost = float(page.locator(".costs .readout b").inner_text())
        assert cost == pytest.approx(2 * real.fp + real.fn, rel=1e-3)
        least = float(page.locator(".units").inner_text().split("≥")[1])
        assert ((data.frame.Hyperlinks >= least) == (scores.probability >= at)).all()
        return at

    page.get_by_text("Let a rule choose").click()
    page.get_by_role("button", name="Use Youden").click()
    assert expect_figures_at_the_cutoff() == advice.choices["youden"].cutoff
    page.get_by_role("button", name="By rank").click()
    page.get_by_role("slider", name="Cutoff").fill("0.37")
    flagged = scores.probability >= expect_figures_at_the_cutoff()
    assert (
        0.1
        <= np.average(
            flagged,
            weights=np.where(
                data.frame.Spam == 1, 0.1 / data.frame.Spam.mean(), 0.9 / (1 - data.frame.Spam.mean())
            ),
        )
        < 0.2
    )
    page.locator(".costs > svg").hover(position={"x": 90, "y": 60})
    page.mouse.down()
    assert (scores.probability >= expect_figures_at_the_cutoff()).mean() > 0.5


def test_the_cost_plot_holds_the_whole_curve_at_a_rare_event(offline):
    random = np.random.default_rng(0)
    x = random.normal(size=20_000)
    data = Table.from_frame(pd.DataFrame({"x": x, "y": (x + random.logistic(size=len(x)) > 7).astype(int)}))
    scores = {"m": assess(data, specify(data, "y ~ x")[0]).scores}
    page = offline(cutoff, cutoff.cutoff_data(scores, {"m": 0}, "y", 0.5, decision=Decision(by_rank=True)))
    drawn = page.locator(".costs > svg > svg > path").last.evaluate(
        "path => { const { y, height } = path.getBBox(); return [y, height]; }"
    )
    assert drawn[0] >= 0
    assert drawn[1] > 100
    expect(page.locator(".costs")).to_contain_text("log scale")


def test_the_calculator_scores_as_python_does(offline):
    frame = (
        simulated(1, 300).eval("b = b + 1").assign(h=np.resize([*"sssttttuv"], 300), twice=lambda f: 2 * f.a)
    )
    data = prepared(Table.from_frame(frame), (QuantileBins("a", "bin"), PoolRare("h", "pool", 0.2)))
    models = {
        "bends": fit(data, "y ~ ns(a, 4) + poly(b, 3) * g", reference={"g": "q"}),
        "transforms": fit(data, "y ~ a + twice + I(a^2) + log(b):g + sqrt(b)", prevalence=0.1),
        "learnt": fit(data, "y ~ bin + pool", method="probit"),
        "linear": fit(data, "y ~ a * b + h", method="linear"),
        "ridge": fit(data, "y ~ a + g", method="ridge", penalty=0.1),
    }
    inputs = merged(found for model in models.values() for found in TrainingSummary.of(model).inputs)
    breakdowns = {
        name: Breakdown.of(model.scoring, TrainingSummary.of(model)) for name, model in models.items()
    }
    sent = what_if.what_if_data(breakdowns, inputs, dict.fromkeys(models, 0), 0.5)
    page = offline(what_if, sent)
    edge = models["learnt"].learnt[0].edges[1]
    rows = [(-4.0, 1.0, "p", "s"), (edge, 3.5, "q", "u"), (0.7, -1.0, "r", "Other"), (5.0, 12.0, "r", "v")]
    cases = [tuple(map(TypedValue, "abgh", row)) for row in rows]
    values = [[one.value_in(case) for one in inputs] for case in cases]
    for (name, model), described in zip(models.items(), sent["models"], strict=True):
        found = page.evaluate(
            "([model, all]) => all.map((one) => scoreCase(model, one))", [described, values]
        )
        expected = model.predict_prepared(cases_frame(inputs, cases))[["probability", "ci_low", "ci_high"]]
        scores = pd.DataFrame(found)[["probability", "low", "high"]].to_numpy()
        assert scores == pytest.approx(expected.to_numpy(), abs=1e-9, nan_ok=True), name
    page.get_by_label("a", exact=True).fill("1.5")
    page.get_by_label("g", exact=True).select_option("r")
    page.keyboard.press("Tab")
    typed = cases_frame(inputs, [(TypedValue("a", 1.5), TypedValue("g", "r"))])
    probability = models["bends"].predict_prepared(typed)["probability"][0]
    expect(page.locator("[data-figure=probability]").first).to_have_text(percent(probability))
