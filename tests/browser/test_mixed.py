"""A trial with repeated visits, from its file to a Word report."""

from playwright.sync_api import expect

from tests.browser.controls import word_text
from tests.support import DATA


def test_repeated_visits_from_upload_to_a_word_report(app):
    app.open()
    app.upload(DATA / "toenail.csv")
    app.choose("How were the rows collected?", "Several per person or site")
    app.go("Model")
    app.type("Formula", "outcome ~ treatment * month")
    expect(app.main).to_contain_text("How do the odds change within one group")
    app.main.get_by_test_id("stRadio").get_by_text("Random intercepts").click()
    app.settle()
    # lme4's, with 100 nodes.
    expect(app.row("Coefficients", "Intercept").first).to_have_text("−1.618")
    expect(app.main).to_contain_text("cross-validated, new groups")
    app.tab("Groups")
    expect(app.row("Variation between groups", "SD of the intercepts").first).to_have_text("4.01")

    app.go("Predict")
    app.main.get_by_label("treatment", exact=True).fill("1")
    app.main.get_by_label("month", exact=True).fill("0")
    app.page.keyboard.press("Tab")
    app.settle()
    for group, chance in (("a new one", "34.2%"), ("1", "87.6%")):
        app.main.get_by_label("ID", exact=True).select_option(group)
        app.settle()
        # The browser's figures, and then the server's.
        gauge = app.main.locator(".gauge").first
        expect(gauge).to_contain_text(chance)
        limits = gauge.locator(".ll-quiet").inner_text()
        expect(app.main).to_contain_text(f"a probability of {chance} for outcome = 1 ({limits})")

    app.go("Report")
    app.main.get_by_text("Everything", exact=True).click()
    app.settle()
    text = word_text(app)
    for sentence in (
        "A random-intercept logistic regression was fitted by maximum likelihood to 1,908 rows",
        "Each of the 294 groups of “ID” had its own intercept",
        "adaptive Gauss-Hermite quadrature",
        "10 folds that keep each “ID” together",
        "Every row was scored as if its group were new",
    ):
        assert sentence in text
    assert "clustered" not in text
