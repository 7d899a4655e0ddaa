"""The clicks of docs/walkthroughs/, for their test and for their pictures.

Each function yields at the end of each numbered step: nothing, or its pictures, as the parts of the page
that each must hold.
"""

from tests.browser.app import App
from tests.support import ROOT

FOLDER = ROOT / "docs" / "walkthroughs"


class Reader(App):
    """Follows a walk-through."""

    def sample(self, title):
        self.page.get_by_role("button", name=title).click()
        self.page.get_by_role("button", name="Go to the models").wait_for()
        self.settle()

    def pick(self, label):
        self.main.get_by_role("radiogroup").get_by_text(label, exact=True).click()
        self.settle()

    def download(self, label):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label).click()
        assert download.value.path().stat().st_size > 1000

    def text(self, words):
        return self.main.get_by_text(words).first

    def sheet(self, title):
        return self.main.get_by_role("table", name=title).first

    @property
    def chart(self):
        return self.main.locator(".js-plotly-plot").first

    @property
    def report(self):
        return self.main.frame_locator("iframe")

    def report_table(self, words):
        return self.report.locator("figure").filter(has_text=words).first


def student(app):
    app.sample("Mortgage approvals")
    yield
    app.click("Go to the models")
    yield {"student-finding": [app.text("What matters most"), app.text("not proof of a cause")]}
    app.tab("Curve")
    app.choose("Fitted curve along", "income-to-loan ratio")
    yield {"student-curve": [app.chart]}
    app.go("Predict")
    app.main.get_by_label("down payment", exact=True).and_(app.page.locator("input")).first.fill("20")
    app.type("income-to-loan ratio", "30")
    yield {"student-predict": [app.text("gives case 1"), app.text("this case")]}
    app.go("Cutoff")
    yield


def social_science(app):
    app.sample("Low birth weight")
    app.click("Go to the models")
    yield
    app.click("Duplicate")
    app.choose("Interactions", "mother's age × smoking during pregnancy")
    yield {"social-interaction": [app.chart]}
    app.go("Compare")
    yield {"social-blocks": [app.text("Nested models"), app.sheet("Nested models")]}
    app.go("Report")
    app.pick("APA 7")
    yield {
        "social-results": [
            app.report.get_by_text("Results", exact=True),
            app.report.get_by_text("Nagelkerke"),
        ],
        "social-table": [app.report_table("Intercept")],
    }
    app.download("Download Word")
    yield


def clinical(app):
    app.sample("High cholesterol")
    yield {
        "clinical-design": [app.main.get_by_test_id("stHorizontalBlock").first, app.text("respondents in")]
    }
    app.click("Go to the models")
    yield
    app.go("Report")
    app.pick("Association study")
    app.choose("Table 1 by", "sex")
    yield {"clinical-table-1": [app.report_table("SMD")]}
    yield {"clinical-estimates": [app.report_table("Crude OR")]}
    app.download("Download Word")
    yield {"clinical-strobe": [app.report_table("Still to add")]}


def credit(app):
    app.sample("Loan defaults")
    app.go("Scorecard")
    app.click("Make a scorecard")
    yield {"credit-bins": [app.text("has a Gini"), app.main.get_by_role("table").first]}
    app.tab("Score to risk")
    app.type("Cutoff in points", "500")
    yield
    app.go("Predict")
    app.tab("Score a file")
    app.upload(FOLDER / "applicants.csv")
    yield {"credit-drift": [app.main.locator(".ll-notice").first, app.chart]}
    app.choose("Reasons for each probability", "Reasons that raise the probability")
    app.download("Download the scores")
    yield {"credit-reasons": [app.main.get_by_test_id("stDataFrame")]}
    app.go("ROC")
    app.tab("Subgroups")
    app.pick("Fairness")
    yield {"credit-fairness": [app.chart, app.sheet("Predictions by subgroup")]}


WALKTHROUGHS = {"student": student, "social-science": social_science, "clinical": clinical, "credit": credit}
