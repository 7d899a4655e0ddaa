import pandas as pd
from playwright.sync_api import expect

from core import fit
from core.explain.numbers import percent
from tests.support import DATA


def test_a_typed_column_is_mended_fitted_and_moved_by_its_originals(app):
    app.open()
    app.upload(DATA / "credit.csv")
    app.tab("Prepare")
    app.choose("Step", "Compute a column")
    box = app.main.get_by_role("textbox", name="Expression")
    box.press_sequentially("amount / month")
    expect(app.main.locator(".ll-fault mark")).to_have_text("month")
    expect(app.main).to_contain_text("Did you mean “months”?")
    box.press_sequentially("s")
    expect(app.row("The new column's first rows", "1").last).to_have_text("194.8")
    app.main.get_by_role("textbox", name="New column").fill("monthly")
    app.page.get_by_role("button", name="Add step").dblclick()
    expect(app.main).to_contain_text("1. Compute “monthly” as amount / months")
    app.settle()
    app.go("Model")
    formula = "default ~ monthly + log(amount + 1) + I(age > 60)"
    app.type("Formula", formula)
    expect(app.main).to_contain_text("log(amount + 1)")
    app.go("Predict")
    case = {"amount": 3000, "months": 12, "age": 65}
    for name, value in case.items():
        app.type(name, str(value))
    expect(app.main.locator("[data-figure=made]")).to_have_text("= 250")
    model = fit(pd.read_csv(DATA / "credit.csv"), formula, compute="monthly = amount / months")
    wanted = percent(model.predict(pd.DataFrame([case])).probability[0])
    expect(app.main.locator("[data-figure=probability]").first).to_have_text(wanted)
    expect(app.main.locator(".ll-answer").first).to_contain_text(wanted)
