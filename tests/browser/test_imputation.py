"""A researcher's whole job with missing data."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.controls import word_text
from tests.support import DATA


def test_from_a_file_with_zeros_to_a_word_report_of_the_pooled_model(app, tmp_path):
    pd.read_csv(DATA / "diabetes.csv").drop(columns="Split").to_csv(tmp_path / "pima.csv", index=False)
    incomplete = pd.read_csv(DATA / "diabetes_missing.csv").isna().any(axis=1).sum()
    app.open()
    app.upload(tmp_path / "pima.csv")
    app.click("Mark zeros as missing")
    app.go("Model")
    app.type("Formula", "Outcome ~ .")
    expect(app.main).to_contain_text(f"leave out {incomplete} of 768")
    app.click("Impute the missing values")
    expect(app.main).to_contain_text("pooled over 50 imputations")
    app.tab("Imputation")
    expect(app.main).to_contain_text(f"all 768 rows, of which {768 - incomplete} are complete")
    app.unfold("More options")
    app.unfold("Missing values")
    app.type("Imputations", "12")
    expect(app.main).to_contain_text("pooled over 12 imputations")
    app.go("Report")
    app.main.get_by_text("Prediction model").first.click()
    app.settle()
    text = word_text(app)
    for said in (f"{incomplete} (49.0%) lacked", "imputed 12 times", "Rubin's rules", "outcome was not used"):
        assert said in text
    assert "complete-case analysis" not in text and "statsmodels" not in text
