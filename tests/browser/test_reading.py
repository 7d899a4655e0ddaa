from playwright.sync_api import expect

from tests.support import DATA

FORMS = DATA / "forms"


def test_a_workbook_reaches_a_model_by_clicking(app, tmp_path):
    app.open()
    app.upload(FORMS / "workbook.xlsx")
    expect(app.main).to_contain_text("24 rows and 6 columns")
    expect(app.main).to_contain_text("row 28 (totals)")
    app.choose("Sheet", "First half")
    expect(app.main).to_contain_text("12 rows and 6 columns")
    app.choose("Sheet", "Visits")
    app.click("Fit a model with all predictors")
    expect(app.main.get_by_role("rowheader", name="income").first).to_be_visible()

    (tmp_path / "cut.xlsx").write_bytes((FORMS / "workbook.xlsx").read_bytes()[:3000])
    app.go("Data")
    app.tab("Open other data")
    app.upload(tmp_path / "cut.xlsx")
    expect(app.main.get_by_role("alert")).to_contain_text("cut short")
    expect(app.sidebar).to_contain_text("workbook.xlsx")
