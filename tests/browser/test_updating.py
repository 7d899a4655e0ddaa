import pandas as pd
from playwright.sync_api import expect

from tests.support import DATA


def test_from_a_second_file_with_other_names_to_an_updated_model(app, tmp_path):
    second = pd.read_csv(DATA / "relapse_germany.csv")
    second = second.assign(event3y=second.event3y.map({0: "free", 1: "relapsed"}))
    second.to_csv(tmp_path / "germany.csv", index=False)
    app.open()
    app.upload(DATA / "relapse.csv")
    app.go("Model")
    app.type("Formula", "relapse ~ age + grade + nodes")
    app.go("ROC")
    app.tab("External validation")
    app.upload(tmp_path / "germany.csv")
    expect(app.main.get_by_role("button", name="Use this file")).to_be_disabled()
    app.choose("Column for “relapse”", "event3y")
    app.choose("Its “free” means", "relapse = 0")
    app.choose("Its “relapsed” means", "relapse = 1")
    app.click("Use this file")
    expect(app.main).to_contain_text("AUC 0.708")
    app.click("Recalibrate intercept and slope")
    expect(app.main).to_contain_text("were used to update the model")
    app.go("Model")
    expect(app.main).to_contain_text("of “Model 1” were recalibrated")
    app.tab("Update")
    expect(app.row("Coefficients before and after updating", "grade").nth(1)).to_have_text("0.5965")


def test_the_first_file_again_is_not_external_and_the_bootstrap_shrinks_the_model(app):
    app.open()
    app.upload(DATA / "birthweight.csv")
    app.go("Model")
    app.type("Formula", "low ~ age + lwt + smoke")
    app.go("ROC")
    app.tab("External validation")
    app.upload(DATA / "birthweight.csv")
    expect(app.main).to_contain_text("are also in the first file")
    expect(app.main.get_by_role("button", name="Recalibrate")).to_have_count(0)
    app.tab("Cross-validation")
    app.main.get_by_text("Correct for optimism").click()
    shrink = app.main.get_by_role("button", name="Shrink the model by")
    slope = float(shrink.inner_text().split()[-1])
    shrink.dblclick()
    app.settle()
    expect(app.main).to_contain_text("“Model 1, shrunk” is a new model")
    app.go("Model")
    app.tab("Update")
    before, after = (
        float(cell.replace("−", "-"))
        for cell in app.row("Coefficients before and after updating", "lwt").all_inner_texts()[:2]
    )
    assert round(after / before, 2) == slope
