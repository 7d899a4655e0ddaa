import pandas as pd
from playwright.sync_api import expect

from tests.support import DATA


def pick(app, label, text):
    """Types into a select box, whose long list only draws the options in sight."""
    box = app.main.get_by_role("combobox", name=label, exact=True).first
    box.click()
    box.fill(text)
    app.page.get_by_role("option").filter(has_text=text).first.click()
    app.settle()


def test_zeros_are_marked_and_imputed(app):
    app.open("?sample=diabetes")
    app.click("Mark zeros as missing")
    app.tab("Prepare")
    expect(app.main).to_contain_text("Makes 374 cells missing")
    app.click("Undo the last")
    expect(app.main).to_contain_text("every other value in “body mass index” (11 rows)")
    app.go("Explore")
    app.click("Impute the missing values")
    app.go("Model")
    expect(app.main).to_contain_text("pooled over 50 imputations")


def test_an_outcome_is_made_and_a_giveaway_left_out(app, tmp_path):
    frame = pd.read_csv(DATA / "diabetes.csv")[["Age", "BMI", "Pregnancies"]].query("BMI > 0")
    frame.assign(Months=12 * frame.Age).to_csv(tmp_path / "ages.csv", index=False)
    app.open()
    app.upload(tmp_path / "ages.csv")
    pick(app, "Column", "Age")
    app.type("Number", "40")
    app.click("Make it the outcome")
    expect(app.main).to_contain_text(f"Age_above_40 = yes, which holds in {(frame.Age > 40).sum()} rows")
    app.click("Leave out Months")
    app.click("Fit a model with all predictors")
    expect(app.main.get_by_role("textbox", name="Formula")).to_have_value("Age_above_40 ~ BMI + Pregnancies")
