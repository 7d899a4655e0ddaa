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


def test_a_corrected_file_keeps_the_model_and_refits_it(app, tmp_path):
    def visits(name, events):
        rows = [f"{n % 2},{int(n < 2 * events if n % 2 else n < 10)}" for n in range(40)]
        (tmp_path / name).write_text("\n".join(["smoker,outcome", *rows, ""]))
        return tmp_path / name

    app.open()
    app.upload(visits("first.csv", 10))
    app.click("Fit a model with all predictors")
    expect(app.main).to_contain_text("1.099")  # the log of (10/10) / (5/15)
    app.go("Data")
    app.tab("How it was read")
    app.upload(visits("second.csv", 15))
    expect(app.main).to_contain_text("Your work now uses the corrected file, second.csv")
    app.go("Model")
    expect(app.main).to_contain_text("2.197")  # the log of (15/5) / (5/15)
