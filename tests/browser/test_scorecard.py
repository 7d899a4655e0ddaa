import re
from itertools import pairwise

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.controls import saved
from tests.export.code.databases import sqlite
from tests.support import DATA


def test_an_analyst_goes_from_the_credit_sample_to_a_later_file_and_its_points_in_sql(app):
    app.open("scorecard?sample=credit")
    app.click("Make a scorecard")
    app.click("term, months")
    app.type("Edges", "24, 12")
    expect(app.main.locator(".ll-bins").get_by_role("alert")).to_contain_text("each above the one before")
    app.type("Edges", "12, 24, 36")
    editor, loans = app.main.locator(".ll-bins"), pd.read_csv(DATA / "credit.csv")
    edge, rate = editor.get_by_role("slider", name="Edge 1"), editor.locator("[data-bin=rate]").first
    edge.hover()
    app.page.mouse.down()
    box = edge.bounding_box()
    app.page.mouse.move(box["x"] + 170, box["y"] + 40, steps=5)
    moved = float(edge.get_attribute("aria-valuenow"))
    assert 12 < moved < 24
    expect(rate).to_have_text(f"{(loans.default[loans.months < moved] == 'Yes').mean():.1%}")  # still held
    app.page.mouse.up()
    app.settle()
    editor.get_by_role("slider", name="Edge 3").press("Delete")
    app.settle()
    expect(editor.get_by_label("Edges")).to_have_value(f"{moved:g}, 24")
    expect(editor.locator("[data-bin=points]").first).not_to_have_text("…")

    app.tab("Points")
    rows = app.main.get_by_role("table", name="Scorecard", exact=True).locator("tbody tr")
    card = [[cell.strip() for cell in text.replace("−", "-").split("\t")] for text in rows.all_inner_texts()]
    # The first loan: overdrawn, 6 months, critical, 1,169 DM, unknown savings, 67 years, own home.
    own = {"checking": "overdrawn", "term": "under", "credit": "critical", "savings": "unknown"}
    own |= {"age": "and over", "housing": "own", "amount": "under", "Base": ""}
    for above, row in pairwise(card):
        row[0] = row[0] or above[0]
    by_hand = [
        float(row[2]) for row in card if own[row[0].split()[0].strip(",")] in row[1] and " to " not in row[1]
    ]
    assert len(by_hand) == 8

    app.tab("Score to risk")
    app.type("Cutoff in points", "520")
    expect(app.main).to_contain_text("520 points or fewer (a risk of 24.2% or more)")

    app.go("ROC")
    app.tab("Subgroups")
    app.click("Fairness", "radio")
    app.click("Fitted", "radio")
    flagged = app.main.get_by_role("table", name=re.compile("Predictions by subgroup")).locator("tbody tr")
    shares = {cells[0]: cells[2] for cells in (text.split("\t") for text in flagged.all_inner_texts())}

    app.go("Model")
    app.tab("Code")
    app.main.get_by_text("SQL", exact=True).click()
    app.settle()
    query = saved(app, "SQL query").read_text("utf-8")
    found = sqlite(query, loans)
    assert abs(found.points[0] - sum(by_hand)) < 0.4  # eight figures, each shown to a tenth
    assert shares == (found.points <= 520).groupby(loans.housing).mean().map("{:.1%}".format).to_dict()

    app.go("Predict")
    app.tab("Score a file")
    app.upload(DATA / "credit_later.csv")
    expect(app.main).to_contain_text("at a cutoff of 0.242 (520 points or fewer)")
    expect(app.main).to_contain_text(re.compile(r"differ from .* “age” \(PSI 2\.51\)"))
    app.choose("Reasons for each probability", "Reasons that raise the probability")
    scored, later = pd.read_csv(saved(app, "Download the scores")), pd.read_csv(DATA / "credit_later.csv")
    assert "term, months: 24 and over (raises risk)" in scored.filter(like="reason_").iloc[0].tolist()
    found = sqlite(query, later)
    np.testing.assert_allclose(scored.points, found.points, 0, 1e-6)
    assert list(scored["class"] == "Yes") == list(found.points <= 520)


def test_dragging_a_level_onto_another_shows_their_shared_rate_and_merges_them(app):
    app.open("scorecard?sample=credit")
    app.click("Make a scorecard")
    editor, loans = app.main.locator(".ll-bins"), pd.read_csv(DATA / "credit.csv")
    rates, bars = editor.locator("[data-bin=rate]"), editor.locator(".bar")
    shared = f"{(loans.default[loans.account.isin(['overdrawn', 'small'])] == 'Yes').mean():.1%}"
    bars.filter(has_text="small").hover()
    app.page.mouse.down()
    bars.filter(has_text="overdrawn").hover()
    expect(rates).to_have_text(["22.2%", "11.7%", shared, shared])  # still held
    app.page.mouse.up()
    app.settle()
    expect(rates).to_have_text(["22.2%", "11.7%", shared])
    app.click("Learn the bins again")
    expect(rates).to_have_count(4)
    app.click("Undo")
    expect(rates).to_have_text(["22.2%", "11.7%", shared])
