"""The Model page at first sight."""

import pytest
from playwright.sync_api import expect

# Whatever reaches past the window's edge, other than in a table that scrolls, and chart labels that are cut.
CLIPPED = """() => [...document.querySelectorAll(
  '[data-testid=stMain] :is(p, dd, button, input, a, .js-plotly-plot text)'
)].filter(one => {
  const box = one.getBoundingClientRect();
  const frame = (one.closest('.js-plotly-plot') ?? document.body).getBoundingClientRect();
  const outside = box.left < frame.left - 1 || box.right > frame.right + 1;
  return box.width && one.checkVisibility() && !one.closest('.ll-sheet') && outside;
}).map(one => one.textContent)"""


@pytest.mark.parametrize(
    ("sample", "finding"),
    [
        ("exam", "The higher the “hours of study”, the higher the chance of passing"),
        ("diabetes", "What matters most is “glucose”"),
    ],
)
def test_the_first_screen_holds_the_finding_and_its_picture(app, sample, finding):
    app.open(f"model?sample={sample}")
    answer = app.main.locator(".ll-answer").first
    expect(answer).to_contain_text(finding)
    for part in (answer, app.main.locator(".js-plotly-plot").first):
        expect(part).to_be_in_viewport(ratio=0.999)
    expect(app.main.get_by_text("multiplies the odds").first).to_be_hidden()
    app.main.get_by_role("link", name="Next:").click()
    expect(app.main.locator("h1")).not_to_have_text("Model")


@pytest.mark.parametrize("sample", ["exam", "diabetes", "housing"])
def test_nothing_is_clipped_on_a_phone(app, sample):
    app.page.set_viewport_size({"width": 390, "height": 800})
    app.open(f"model?sample={sample}")
    assert app.page.evaluate(CLIPPED) == []
