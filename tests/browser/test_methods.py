"""A researcher's two walks, from an uploaded file. The figures are R's."""

from playwright.sync_api import expect

from tests.support import DATA


def test_separated_data_become_a_labelled_firth_fit(app):
    app.open()
    app.upload(DATA / "endometrial.csv")
    app.choose("Outcome", "HG")
    app.click("Fit a model with all predictors")
    expect(app.main).to_contain_text("“NV” predicts the outcome of 13 rows without error")
    expect(app.main).to_contain_text("Firth logistic")
    expect(app.row("Coefficients", "NV").first).to_have_text("2.929")


def test_three_levels_become_an_ordinal_model(app):
    app.open()
    app.upload(DATA / "housing.csv")
    app.choose("Outcome", "Sat")
    app.click("Fit a model of all 3 values")
    app.choose("Method", "Ordinal")
    expect(app.main).to_contain_text("Order of Sat: Low < Medium < High")
    expect(app.row("Coefficients", "Infl: Low vs High").first).to_have_text("−1.289")
    app.tab("Proportional odds")
    expect(app.main).to_contain_text("Brant test, p = 0.201")
    app.go("Cutoff")
    expect(app.main).to_contain_text("There is no cutoff to choose")
    app.go("ROC")
    expect(app.main).to_contain_text("tells each class from the rest")
