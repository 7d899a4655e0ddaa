"""A lender's job: price each loan, take the most profitable cutoff, and see whom it turns down."""

import pandas as pd
from playwright.sync_api import expect

from core import fit
from tests.support import DATA


def test_from_each_loans_value_to_a_fairness_table(app, tmp_path):
    loans = pd.read_csv(DATA / "credit.csv")
    risk, bad = fit(loans, "default ~ .").predict(loans)["probability"], loans["default"] == "Yes"

    def profit(cutoff):
        return (
            (0.2 * loans.amount[(risk < cutoff) & ~bad]).sum()
            - (0.6 * loans.amount[(risk < cutoff) & bad]).sum()
            - 10 * ((risk >= cutoff) & ~bad).sum()
        )

    app.open("cutoff?sample=credit")
    expect(app.page.get_by_label("Gain from a true negative", exact=True)).to_be_hidden()
    app.click("Add gains or values")
    app.type("Gain from a true negative", "0.2")
    app.type("Cost of a false negative", "0.6")
    app.type("Cost of a false positive", "10")
    app.page.get_by_label("Each case's value").select_option("amount")
    app.click("Cost of a false positive, times the value")
    app.click("Use this cutoff")
    chosen, total = (
        float(app.page.get_by_label("Exact value").input_value()),
        app.page.locator(".costs .readout b").first,
    )
    assert profit(chosen) == max(map(profit, risk))
    expect(total).to_have_text(f"{profit(chosen):,.0f}")
    expect(app.page.locator(".best-profit")).to_contain_text("The same rows chose that cutoff")

    slider = app.page.get_by_role("slider", name="Cutoff").bounding_box()
    app.page.get_by_role("slider", name="Cutoff").hover(
        position={"x": slider["width"] * 0.3, "y": slider["height"] / 2}
    )
    app.page.mouse.down()
    moved = float(app.page.get_by_label("Exact value").input_value())
    expect(total).to_have_text(f"{profit(moved):,.0f}")  # while the mouse is down
    app.page.mouse.up()
    app.settle()

    later = loans.assign(months=loans.months + 3).iloc[::2]
    later.to_csv(tmp_path / "later.csv", index=False)
    app.go("ROC")
    app.tab("External validation")
    app.upload(tmp_path / "later.csv")
    app.tab("Subgroups")
    app.click("Fairness", "radio")
    app.choose("Compared with", "rent")
    approved = fit(loans, "default ~ .").predict(later)["probability"].to_numpy() < moved
    shares = pd.Series(approved).groupby(later.housing.to_numpy()).mean()
    cells = app.row("Predictions by subgroup, external rows", "own")
    expect(cells.last).to_contain_text(f"{shares['own'] / shares['rent']:.2f}")
