import zipfile

from playwright.sync_api import expect

from tests.support import DATA

TOWNS = ("Москва", "Казань")


def survey(count):
    head = "Q1,Q2,Q3_1\nDo you cycle?,Where do you live?,How do you travel? - Bus\n"
    rows = (
        f"{'Yes' if at % 5 < 2 else 'No'},{TOWNS[at % 2]},{'Bus' * (at % 3 == 0)}\n" for at in range(count)
    )
    return head + "".join(rows)


def test_a_zipped_survey_reaches_a_model_by_clicking(app, tmp_path):
    with zipfile.ZipFile(tmp_path / "study.zip", "w") as archive:
        archive.writestr("wave_1.csv", survey(60).encode("cp1251"))
        archive.write(DATA / "forms" / "tibble.rds", "visits.rds")
    app.open()
    app.upload(tmp_path / "study.zip")
    app.click("visits.rds")
    expect(app.main).to_contain_text("24 rows and 6 columns")
    app.choose("Table", "wave_1.csv")
    app.main.get_by_role("button", name="Москва").click()
    expect(app.main).to_contain_text("60 rows and 3 columns")
    app.click("Fit a model with all predictors")
    expect(app.main).to_contain_text("Where do you live?")

    # Saved again as Unicode, so the encoding that was chosen must not hold.
    with zipfile.ZipFile(tmp_path / "again.zip", "w") as archive:
        archive.writestr("wave_1.csv", survey(90))
    app.go("Data")
    app.tab("How it was read")
    app.upload(tmp_path / "again.zip")
    expect(app.main).to_contain_text("Your work now uses the corrected file")
    app.go("Model")
    expect(app.main).to_contain_text("Москва")
