"""From a file to a chosen model, by clicking."""

import ast

import pandas as pd
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from tests.browser.app import App, running_app
from tests.browser.controls import expect_first_matrix, point_at
from tests.support import DATA, ROOT, simulated

PAGES = sorted(page.stem for page in (ROOT / "pages").glob("*.py"))
HEART = ROOT.parent / "shared" / "real-files" / "SAheart.data"


def formula_box(app):
    return app.main.get_by_role("textbox", name="Formula")


@pytest.mark.skipif(not HEART.exists(), reason="the real file is not part of the project")
def test_an_impatient_user_takes_a_real_file_to_a_chosen_model(app):
    heart = pd.read_csv(HEART).eval("famhist = famhist == 'Present'").astype(float)
    small, large = (
        sm.Logit(heart.chd, sm.add_constant(heart[columns])).fit(disp=False)
        for columns in (["age", "tobacco"], ["age", "tobacco", "famhist", "ldl"])
    )
    app.open()
    app.upload(HEART)
    app.click("Choose predictors myself", "link")
    app.choose("Predictors", "age", "tobacco")
    app.main.get_by_role("textbox", name="Name").fill("Habits")  # and no Enter
    app.main.get_by_role("button", name="Duplicate").dblclick()
    app.settle()
    app.choose("Predictors", "famhist", "ldl")
    app.main.get_by_role("textbox", name="Name").fill("Family")
    app.main.get_by_role("button", name="Delete").dblclick()
    app.settle()
    app.click("Undo")

    app.go("Cutoff")
    app.page.mouse.move(*point_at(app, 0.5))
    app.page.mouse.down()
    app.page.mouse.move(*point_at(app, 0.3), steps=8)
    expect_first_matrix(app, *large.pred_table(0.3).astype(int).flat)
    app.page.mouse.up()

    app.go("ROC")
    area = roc_auc_score(heart.chd, large.predict())
    expect(app.row("Area under the curves", "Family").nth(2)).to_have_text(f"{area:.3f}")
    expect(app.sidebar.locator("dd").last).to_have_text("0.3")

    app.go("Compare")
    expect(app.main).to_contain_text("The evidence favours “Family”")
    criteria = app.row("Models side by side", "AIC")
    expect(criteria).to_have_text([f"{small.aic:.2f}", f"{large.aic:.2f}"])
    expect(criteria.first).to_be_in_viewport()
    block = app.row("Nested models, block by block", "Family")
    expect(block).to_contain_text(["famhist and ldl", "Habits", f"{2 * (large.llf - small.llf):.2f}"])


def test_four_diabetes_models_are_built_by_dropping_terms_and_compared(app):
    app.open()
    app.upload(DATA / "diabetes.csv")
    expect(app.main).to_contain_text("538 training rows and 230 test rows")
    app.click("Fit a model with all predictors")
    for term in ("Insulin", "SkinThickness", "BloodPressure"):
        app.click("Drop a term")
        app.click(term, "menuitem")
    app.go("Compare")
    expect(app.row("Models side by side", "AIC")).to_have_text(["505.97", "504.17", "504.62", "506.30"])
    expect(app.row("Models side by side", "Accuracy, test")).to_have_text(
        ["0.765", "0.770", "0.761", "0.770"]
    )
    expect(app.main).to_contain_text("“Model 2” has the lowest AIC")
    expect(app.main).to_contain_text("picks “Model 4”")


def test_clicks_and_the_formula_box_edit_one_model_and_a_bad_formula_loses_nothing(app):
    app.open("model?sample=birthweight")
    weight, smoking, race = "mother's weight", "smoking during pregnancy", "mother's race"
    app.choose("Interactions", f"{weight} × {smoking}")
    expect(formula_box(app)).to_have_value("low ~ age + lwt + race + smoke + lwt:smoke")
    app.type("Formula", "low~lwt*smoke+race*smoke")
    expect(app.main.locator("[data-tag]")).to_have_text(
        [weight, smoking, race, f"{weight} × {smoking}", f"{smoking} × {race}"]
    )
    expect(formula_box(app)).to_have_value("low~lwt*smoke+race*smoke")
    expect(app.main).to_contain_text("228.08")
    app.type("Formula", "low ~ lwt + wieght")
    expect(app.main.get_by_role("alert")).to_contain_text("no column named “wieght”")
    expect(app.main).to_contain_text("228.08")


def test_a_typed_case_gets_rs_prediction_and_a_warning_beyond_the_data(app):
    app.open("predict?sample=mortgage")
    app.type("down payment", "20")
    app.type("income-to-loan ratio", "30")
    expect(app.main.get_by_role("table", name="Predictions").first).to_contain_text("0.063 to 0.514")
    app.type("income-to-loan ratio", "300")
    expect(app.main).to_contain_text("outside the range of the data")


def test_the_roc_coordinates_download_in_full(app):
    app.open("roc?sample=exam")
    with app.page.expect_download() as download:
        app.click("Coordinates")
    points = pd.read_csv(download.value.path()).query("model == 'Logistic' and rows == 'Training'")
    assert list(zip(points.fp, points.tp, strict=True)) == [
        (0, 0),
        (0, 1),
        (0, 2),
        (1, 2),
        (1, 3),
        (2, 3),
        (3, 3),
    ]


def test_names_and_levels_stay_text_on_every_page(app, tmp_path):
    names = {
        "a": "a*b*c <b>x</b>",
        "b": "![i](/fetched.png) $x$ :red[y]",
        "g": "`g` %{x}",
        "y": "<img src=/fetched.png>",
    }
    levels = {"p": "> 50", "q": "=1+1", "r": "<i>r</i>"}
    simulated(0).replace(levels).rename(columns=names).to_csv(tmp_path / "odd.csv", index=False)
    app.open()
    app.upload(tmp_path / "odd.csv")
    app.click("Fit a model with all predictors")
    expect(app.main.get_by_role("table", name="Coefficients")).to_contain_text("`g` %{x}: > 50 vs <i>r</i>")
    expect(app.main.locator(".ytick").first).to_contain_text(names["a"])
    app.click("Duplicate")
    app.type("Name", "**<u>m</u>**")
    for title in ("Explore", "Diagnose", "Compare", "Cutoff", "ROC", "Predict"):
        app.go(title)
        assert app.main.locator("img, u, .katex").count() == 0, title
    for name in (names["a"], names["b"], names["g"]):
        expect(app.main).to_contain_text(name)
    app.go("Model")
    app.click("Drop a term")
    offered = [text.replace("\u200b", "") for text in app.page.get_by_role("menuitem").all_inner_texts()]
    assert offered == [names["a"], names["b"], names["g"]]
    assert not [url for url in app.requests if "fetched" in url]


def test_two_browsers_never_see_each_others_data(app, new_user):
    other = new_user()
    app.open()
    app.upload(DATA / "mortgage.csv")
    other.open()
    expect(other.main).to_contain_text("Open a table")
    assert "mortgage.csv" not in other.page.inner_text("body")
    other.upload(DATA / "spam.csv")
    expect(other.main).to_contain_text("“Record” looks like an ID")
    app.click("Fit a model with all predictors")
    expect(app.main).to_contain_text("27.83")


@pytest.mark.parametrize("page", PAGES)
def test_every_page_enters_the_shell_before_it_does_anything(page):
    """Which is what makes a deep link work on a cold server."""
    _, *body = ast.parse((ROOT / "pages" / f"{page}.py").read_text("utf-8")).body
    first = next(one for one in body if not isinstance(one, ast.Import | ast.ImportFrom | ast.FunctionDef))
    assert ast.unparse(first) == "enter_page()"


@pytest.mark.parametrize("page", ["data", "cutoff", "learn"])
def test_a_page_opens_by_deep_link_on_a_cold_server(browser, page):
    with running_app() as server:
        user = App(browser, server.url)
        user.open(f"{page}?sample=diabetes")
        expect(user.sidebar).to_contain_text("Diabetes")
        assert user.page.title().lower().startswith(page)
        assert "sample=" not in user.page.url
        assert user.page.get_by_role("dialog").count() == 0
        assert user.main.locator(".ll-error").count() == 0
        user.context.close()


def test_the_title_clears_the_logo_when_the_sidebar_is_folded_away(app):
    app.open()
    assert app.sidebar.bounding_box()["width"] < 240
    app.sidebar.hover()
    app.page.get_by_test_id("stSidebarCollapseButton").locator("button").click()
    button = app.page.get_by_test_id("stExpandSidebarButton").bounding_box()
    assert app.main.locator("h1").bounding_box()["y"] >= button["y"] + button["height"]
