"""An analyst scores a later batch of younger applicants. The PSI is R's."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.controls import saved
from tests.support import DATA


def test_a_later_file_is_scored_with_reasons_and_a_drift_notice(app):
    app.open("predict?sample=credit")
    app.tab("Score a file")
    app.upload(DATA / "credit_later.csv")
    expect(app.main).to_contain_text("These rows differ from the fitted rows by more than chance")
    expect(app.main.get_by_role("table", name="Drift", exact=True)).to_contain_text("2.509")
    expect(app.main.locator(".js-plotly-plot")).to_contain_text("over 23 to 26")
    app.choose("Reasons for each probability", "Reasons that raise the probability")
    scored = pd.read_csv(saved(app, "Download the scores"))
    assert len(scored) == 150
    assert scored.reason_1.dropna().str.endswith("(raises)").all()
    assert scored[scored["class"] == "Yes"].reason_1.notna().all()
    app.upload(DATA / "credit.csv")
    expect(app.main).to_contain_text("These rows resemble the fitted rows")
