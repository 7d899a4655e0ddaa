import re

from playwright.sync_api import expect

from tests.support import DATA


def birthweight_model(app, *predictors):
    app.open()
    app.upload(DATA / "birthweight.csv")
    app.go("Model")
    app.choose("Predictors", *predictors)


def test_from_upload_to_crude_and_adjusted_with_white_as_the_reference(app):
    birthweight_model(app, "age", "lwt", "race", "smoke")
    app.unfold("More options")
    app.unfold("Categories and reference levels")
    app.choose(re.compile(r"Reference level of\W+race"), "white")
    app.tab("Effects")
    app.choose("Effect of", "All predictors")
    app.choose("Units", "Odds ratio")
    sheet = "Crude and adjusted odds ratios"
    expect(app.row(sheet, "race: white")).to_contain_text(["96", "23 (24.0%)", "reference", "reference"])
    # R's figures are in reference/effects.json.
    expect(app.row(sheet, "race: black")).to_contain_text(
        ["26", "11 (42.3%)", "2.328 (0.939 to 5.772)", "3.427 (1.244 to 9.443)"]
    )


def test_a_step_of_a_search_is_kept_as_a_model_that_says_so(app):
    birthweight_model(app, "age", "lwt", "smoke", "ftv")
    app.go("Compare")
    app.tab("Search")
    expect(app.main).to_contain_text("Backward search by AIC keeps 2 of 4 terms")
    app.choose("Step to keep", "1: Remove ftv")
    app.click("Keep as a model")
    app.click("Kept as", "link")
    expect(app.main.get_by_label("Formula", exact=True).first).to_have_value("low ~ age + lwt + smoke")
    expect(app.main).to_contain_text("chosen from 4 candidates by backward search by AIC")
