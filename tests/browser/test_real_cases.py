"""The Cutoff page's controls show what is used, and a real prevalence reaches all of it."""

import pytest
from playwright.sync_api import expect

from core.export.report.build import build_report
from core.export.report.formats import rendered
from core.samples import open_sample
from tests.export.reports import study_of
from tests.support import DATA


def test_a_refused_cost_gives_way_to_the_one_in_use(app):
    app.open("cutoff?sample=spam")
    app.type("Cost of a false positive", "0")
    for refused, why in (("-5", "0 or more"), ("0", "must cost something")):
        app.type("Cost of a false negative", refused)
        expect(app.page.get_by_label("Cost of a false negative", exact=True)).to_have_value("1")
        expect(app.page.locator(".tracks")).to_contain_text(why)


def test_a_files_top_rows_put_no_rule_in_use(app):
    app.open("predict?sample=mortgage")
    app.tab("Score a file")
    app.upload(DATA / "mortgage_new.csv")
    app.main.get_by_text("Only the top rows").click()
    app.settle()
    app.go("Cutoff")
    expect(app.page.locator(".rules")).to_contain_text("has its own top 100 chosen")
    expect(app.page.locator(".in-use")).to_have_count(0)


def test_the_matrix_and_the_rule_count_the_same_real_cases(app):
    app.open("cutoff?sample=spam")
    app.tab("Real prevalence")
    app.type("Real prevalence (%)", "2")
    app.unfold("Let a rule choose")
    app.click("Use Act on only the top")
    rule = app.page.locator("[data-rule=top]")
    expect(rule).to_contain_text("of 500 real cases")
    flagged = rule.locator("td").nth(3).inner_text()
    assert 95 < float(flagged) <= 100
    expect(app.page.locator(".real-flagged").first).to_have_text(f"“spam” for {flagged} of 500 real cases")
    expect(app.sidebar).to_contain_text("2.0%")


@pytest.mark.parametrize(("with_rows", "used"), [(True, 0.333), (False, 0.335)])
def test_a_report_shows_the_counts_of_the_cutoff_that_it_names(browser, with_rows, used):
    study = study_of(open_sample("diabetes"), with_rows=with_rows)
    page = browser.new_page()
    page.set_content(rendered(build_report(study, ["cutoff"]), "html").decode())
    box = page.get_by_label("Exact value")
    box.fill("0.333")
    box.press("Enter")
    expect(box).to_have_value(str(used))
    expect(page.locator(".controls .problem")).to_have_text(
        "" if with_rows else "This file holds no counts for 0.333. Showing the nearest, 0.335."
    )
    scores = study.main.train
    flagged = scores.cases.outcome[scores.probability >= used]
    expect(page.locator("[data-cell=tp]").first).to_have_text(str(flagged.sum()))
    expect(page.locator("[data-cell=fp]").first).to_have_text(str(len(flagged) - flagged.sum()))
    page.close()
