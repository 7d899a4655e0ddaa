from playwright.sync_api import expect

from tests.support import DATA


def test_cross_validated_figures_appear_unasked_and_follow_the_settings(app):
    app.open("cutoff?sample=birthweight")
    expect(app.main.locator("[data-cell=tp]")).to_have_count(2)
    app.go("ROC")
    app.tab("Cross-validation")
    app.type("Folds", "5")
    expect(app.main).to_contain_text("Cross-validated in 5 stratified folds")
    app.main.get_by_text("Correct for optimism").click()
    expect(app.row("Corrected for optimism", "Brier score").first).to_have_text("0.195")
    app.go("Model")
    expect(app.main).to_contain_text("cross-validated")


def test_calibration_and_a_second_file(app):
    app.open("roc?sample=diabetes")
    app.tab("Calibration")
    expect(app.row("Calibration of “All eight”", "Calibration slope").nth(1)).to_contain_text("0.683")
    app.tab("External validation")
    app.upload(DATA / "diabetes_missing.csv")
    expect(app.main).to_contain_text("are also in the first file")
    expect(app.main).to_contain_text("second-file rows cannot be scored")
    app.click("Remove the file")
    expect(app.main).to_contain_text("Upload a second file")
