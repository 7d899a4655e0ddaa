import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import DATA


def relabel(app, row, label):
    """The grid is a canvas, with rows 35 pixels high and labels in its second column."""
    grid, editor = app.main.get_by_test_id("stDataFrame"), app.page.locator(".gdg-input")
    for _ in range(3):
        if not editor.count():
            grid.click(position={"x": 220, "y": 35 * row + 18})
            app.settle()
    editor.fill(label)
    editor.press("Enter")
    app.settle()


def test_join_make_a_ratio_relabel_fit_and_score_by_key(app, tmp_path):
    """The probabilities are R's `glm(default ~ amount + age + housing + I(amount / age))` after `match`."""
    app.open()
    app.upload(DATA / "credit_loans.csv")
    app.tab("Prepare")
    app.choose("Step", "Add columns from another file")
    app.upload(DATA / "credit_people.csv")
    expect(app.main).to_contain_text("has no match for 50 rows")
    expect(app.main).to_contain_text("1,000 rows and 3 columns")
    app.page.get_by_role("button", name="Add the columns").dblclick()
    app.settle()
    expect(app.main).to_contain_text("Matches 950 of 1,000 rows")
    expect(app.main).to_contain_text("1,000 rows and 5 columns")

    app.choose("Step", "Compute a column")
    for label, option in {"Compute": "Ratio", "Divide": "amount", "By": "age"}.items():
        box = app.main.get_by_role("combobox", name=label, exact=True)
        box.click()
        app.page.get_by_role("option", name=option).first.click()
        app.settle()
    app.click("Add step")

    app.tab("Columns")
    labels = {3: "size of the loan", 4: "age of the borrower", 6: "burden"}
    for row, label in labels.items():
        relabel(app, row, label)
    app.click("Apply changes")
    app.click("Fit a model with all predictors")
    expect(app.main.get_by_role("textbox", name="Formula")).to_have_value(
        "default ~ amount + age + housing + amount_per_age"
    )
    for label in labels.values():
        expect(app.main).to_contain_text(label)

    (new := tmp_path / "new.csv").write_text("id,amount\n24388,3000\n59521,3000\n43307,3000\n08229,3000\n")
    app.go("Predict")
    app.tab("Score a file")
    expect(app.main).to_contain_text("Given “id”, it looks up")
    app.upload(new)
    expect(app.main).to_contain_text("has no match for 1 row, such as “08229”")
    with app.page.expect_download() as download:
        app.click("Download the scores")
    scored = pd.read_csv(download.value.path(), dtype={"id": str})
    assert scored.id.tolist() == ["24388", "59521", "43307", "08229"]
    wanted = [0.1567624723, 0.3137121487, 0.2122561206, float("nan")]
    assert scored.probability.tolist() == pytest.approx(wanted, rel=1e-6, nan_ok=True)
