"""An epidemiologist's walk, from a survey's file to a Word report. The figures are R's survey's."""

from playwright.sync_api import expect

from tests.browser.controls import word_text
from tests.support import DATA


def test_a_survey_from_upload_to_a_word_report(app):
    app.open()
    app.upload(DATA / "cholesterol.csv")
    app.click("Treat as a survey")
    expect(app.main).to_contain_text("8,591 respondents in 31 clusters in 15 strata")
    app.click("Fit a model with all predictors")
    expect(app.row("Coefficients", "ethnicity: Other vs Black").nth(3)).to_contain_text("0.347")
    app.go("Report")
    app.main.get_by_text("Everything", exact=True).click()
    app.settle()
    text = word_text(app)
    for said in ("31 clusters (“psu”) within 15 strata", "Taylor linearisation", "as a domain", "on 16 df"):
        assert said in text
