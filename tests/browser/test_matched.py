from playwright.sync_api import expect

from tests.browser.controls import word_text
from tests.support import DATA


def test_a_matched_study_goes_from_its_file_to_a_word_report(app):
    app.open()
    app.upload(DATA / "infertility.csv")
    app.click("Treat as matched sets")
    app.go("Model")
    app.choose("Predictors", "spontaneous", "induced", "age")
    expect(app.main).to_contain_text("Within a matched set, the odds of case = 1 are 7.285 times as high")
    expect(app.main).to_contain_text("What was matched on is already allowed for")
    app.go("Cutoff")
    expect(app.main).to_contain_text("gives odds ratios but no probability")
    app.go("Report")
    app.main.get_by_text("Association study", exact=True).click()
    app.settle()
    text = word_text(app)
    assert "A conditional logistic regression was fitted" in text
    assert "within 83 matched sets, given by “stratum”, each of 1 case and 1 to 2 controls" in text
    assert "AUC" not in text
