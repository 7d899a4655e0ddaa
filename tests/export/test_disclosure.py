"""A report without rows and a project without data are searched for what they must not tell."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.design.splines import Spline
from core.diagnose.rare_levels import pooling_for
from core.errors import Notice
from core.evaluate.assessment import assess
from core.explain.sheet import Sheet
from core.export.report import build
from core.export.report.document import Picture
from core.export.report.formats import rendered
from core.predict.disclosure import Disclosure, exact_value_notices, rare_level_notices
from core.prepare.columns import MarkMissing
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillLevel
from core.prepare.levels import OrderLevels, PoolRare
from core.samples import open_sample
from core.sections.blocks import Aggregate, Chart, Columns, Detail, Folded, Live
from core.table.reading import ReadOptions, read_bytes, read_table
from core.table.rounding import Rounding
from core.table.split import ColumnSplit
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.storage.project import open_project, project_bytes
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.export.private_table import (
    MODELS,
    SECRETS,
    attempts_of,
    drawn_numbers,
    numbers_in,
    people,
    texts_in,
    workspace_of,
)
from tests.export.reports import blocks, prose, report_of, study_of, table_rows, with_model
from tests.support import ROOT, table

PRIVATE = ROOT / "tests" / "data" / "faults" / "private.csv"


def disclosures(workspace):
    fitted = {one: assess(workspace.table, one.spec, workspace.split) for one in workspace.models}
    return {key: Disclosure(one.model, workspace.source) for key, one in fitted.items()}


def holds_a_share_of_one(numbers, n=401):
    """The mean or the scale of a column that is 0 for all but the mayor."""
    telling = [1 / n, n / np.sqrt(n - 1), 48_732_117 / n]
    return np.isclose(np.array([*numbers])[:, None], telling, rtol=1e-9, atol=0).any()


NEEDING_EXACT_VALUES = ("a spline", "a fill", "bins", "an outlier removed")


@pytest.mark.parametrize("name", MODELS)
def test_a_report_without_rows_holds_nobodys_value(name):
    report = report_of(MODELS[name]())
    # Drawing is slow, and `drawn_numbers` has the figures before they are drawn.
    forms = ("html", "docx", "xlsx") if name == "a spline" else ("xlsx",)
    live = [block.data for chapter in report.chapters for block in chapter.blocks if isinstance(block, Live)]
    captions = [picture.caption for picture in blocks(report, Picture)]
    text = " ".join([*(texts_in(rendered(report, form)) for form in forms), repr(live), *captions])
    assert not (numbers_in(text) | drawn_numbers(report)) & SECRETS
    assert not holds_a_share_of_one(numbers_in(text))
    assert not re.search(r"of 1 row without|\(1 row\)|\(1 in all\)|in 100(\.0)?% of them", text)
    assert "mayor" not in table_rows(report, f"Baseline characteristics by {MODELS[name]().outcome}")


def test_the_search_finds_the_values_where_rows_are_shown():
    report = report_of(MODELS["a line"](), "estimates", "what-if", with_rows=True)
    assert 48_732_117 in numbers_in(texts_in(rendered(report, "html"))) & drawn_numbers(report)


def test_a_level_that_only_a_test_row_has_is_not_named():
    workspace = workspace_of("hiv ~ job", split=ColumnSplit("side"))
    told, withheld = (
        texts_in(rendered(report_of(workspace, "data", with_rows=r), "html")) for r in (True, False)
    )
    assert "mayor" in told
    assert "mayor" not in withheld
    assert "cannot be scored" in withheld


def said_with_and_without_rows(workspace):
    reports = (build.build_report(study_of(workspace, rows), ["performance"]) for rows in (True, False))
    return [" ".join(notice.message for notice in blocks(one, Notice)) for one in reports]


def test_a_quotation_mark_in_a_level_does_not_let_it_through():
    frame = people().replace({"mayor": "the “acting” mayor"})
    start = Workspace(Table.from_frame(frame), split=ColumnSplit("side"))
    told, withheld = said_with_and_without_rows(with_model(start, "hiv ~ job"))
    assert "mayor" in told
    assert withheld == "1 of 100 test rows cannot be scored: “job” has a value that the model cannot use."


def test_a_quotation_mark_in_a_filled_level_does_not_let_its_count_through():
    workspace = workspace_of("hiv ~ town", FillLevel("town", name="said “none”"), split=ColumnSplit("side"))
    told, withheld = said_with_and_without_rows(workspace)
    assert "(1 row)" in told
    assert "“town” with the level “said “none””. The fit" in withheld


def test_a_second_files_cells_are_not_quoted():
    rows = people()[["hiv", "income"]][:100].assign(income=lambda rows: rows.income + 4).astype(object)
    rows.loc[3, "income"] = "ask Dr Okafor"
    second = read_bytes(
        rows.to_csv(index=False).encode(),
        "second.csv",
        ReadOptions().with_column("income", read_as="numeric"),
    )
    workspace = replace(workspace_of("hiv ~ income", split=ColumnSplit("side")), external=second)
    told, withheld = said_with_and_without_rows(workspace)
    assert "Okafor" in told
    assert "Okafor" not in withheld
    assert "In “second.csv”: Some words in “income” were read as missing." in withheld


def test_a_rare_levels_counts_cannot_be_had_by_subtraction():
    report, frame = report_of(MODELS["a rare level"](), "data", "estimates"), people()
    rows = table_rows(report, "Baseline characteristics by hiv")
    counts = frame.job.value_counts()
    partner = counts.index[-2]
    assert rows[f"{partner}, with any rarer levels"][2].startswith(f"{counts[partner] + 1} ")
    observed = blocks(report, Picture)[-1].figures[0].data[-1]
    assert set(observed.x) == set(counts.index[:2])


def test_neither_the_slider_nor_a_calibration_group_singles_out_a_rare_level():
    report = report_of(workspace_of("hiv ~ job"), "calibration", "cutoff")
    (live,) = (block for block in report.chapters[1].blocks if isinstance(block, Live))
    rows = live.data["models"][0]["rows"][0]
    stops = np.isin(
        live.data["steps"], [s for scale in live.data["scales"].values() for s in scale["cutoffs"]]
    )
    assert np.diff(np.unique(np.add(rows["tp"], rows["fp"])[stops])).min() >= 5
    assert min(blocks(report, Picture)[0].figures[0].data[-1].customdata) >= 5


def test_a_table_or_picture_that_is_not_declared_stays_out(monkeypatch):
    sheets = [Sheet(title, [], []) for title in ("Declared", "New")]
    undeclared = [Detail(sheets[1]), Chart(list, [], "New"), Live((), (), {}, "")]
    written = [Columns([[Aggregate(sheets[0])], [sheets[1]]]), Folded("More", undeclared)]
    monkeypatch.setattr(build, "outlines", lambda: {"new": build.Outline("New", opening=lambda _: written)})
    closed, opened = (report_of(MODELS["a line"](), "new", with_rows=rows) for rows in (False, True))
    assert closed.chapters[0].blocks == [sheets[0]]
    assert len(opened.chapters[0].blocks) == 5


def test_only_what_shows_rows_stays_out():
    """A new table that nobody declared shows up here."""

    def titles(with_rows):
        report = build.build_report(study_of(open_sample("diabetes"), with_rows))
        found = [block.sheet if isinstance(block, Detail) else block for block in blocks(report)]
        pictures = (re.split("[:.]", one.caption)[0] for one in found if isinstance(one, Picture))
        return {*pictures, *(one.title for one in found if isinstance(one, Sheet))}

    assert titles(True) - titles(False) == {
        "Influential rows",
        "Most influential rows",
        "Misclassified rows",
        "Residual quartiles",
    }


@pytest.mark.parametrize("name", MODELS)
def test_a_project_without_data_predicts_the_same_and_holds_only_what_it_says(name):
    full = MODELS[name]()
    data = project_bytes(without_data(full)[0])
    bare = open_project(io.BytesIO(data), "bare")
    new = pd.concat([people(), people().assign(income=lambda rows: rows.income * 7.3)], ignore_index=True)
    pd.testing.assert_frame_equal(
        bare.scoring_model(bare.active).predict(new),
        assess(full.table, full.active.spec, None).model.scoring.predict(new),
        rtol=1e-9,
        atol=1e-12,
    )
    text = texts_in(data)
    warned = bool(exact_value_notices(disclosures(full).values()))
    assert bool(numbers_in(text) & SECRETS) == warned == (name in NEEDING_EXACT_VALUES)
    assert not holds_a_share_of_one(numbers_in(text))
    assert not re.search(r'of 1 row without|\(1 row\)|"filled":1\b', text)


def test_matched_sets_with_a_rare_level_are_kept_without_data():
    frame = people().assign(pair=np.arange(401) // 4)
    frame.loc[[0, 1, 2], ["job", "hiv"]] = [["mayor", 1], ["mayor", 0], ["clerk", 1]]
    full = with_model(Table.from_frame(frame), "hiv ~ income + job + strata(pair)")
    bare = open_project(io.BytesIO(data := project_bytes(without_data(full)[0])), "bare")
    kept, fitted = bare.scoring_model(bare.active), assess(full.table, full.active.spec, None).model
    np.testing.assert_allclose(kept.estimates, fitted.estimates)
    assert kept.params[0] == 0 and not numbers_in(texts_in(data)) & SECRETS


@pytest.mark.parametrize(
    ("step", "subset", "value", "is_own"),
    [
        (KeepRows(Condition("job", "!=", ("mayor",))), (), "mayor", True),
        (OrderLevels("job", ("nurse", "mayor")), (), "mayor", True),
        (FillLevel("town"), "job != mayor", "mayor", True),
        (MarkMissing("seen", ("2020-03-07",)), (), "2020-03-07", True),
        (KeepRows(Condition("seen", ">", ("2020-01-01",))), (), "2020-01-01", True),
        (KeepRows(Condition("seen", ">=", ("2020-01-01",))), (), "2020-01-01", False),
        (KeepRows(Condition("seen", ">", ("2020-03-07",))), (), "2020-03-07", False),
        (KeepRows(Condition("job", "!=", ("nurse",))), (), "nurse", False),
    ],
)
def test_a_rare_word_or_date_in_a_step_is_told_of_and_not_reported(step, subset, value, is_own):
    table = Table.from_frame(people().assign(seen=pd.date_range("2020-01-01", periods=401)))
    workspace = with_model(Workspace(table, (step,)), "hiv ~ income", subset=subset)
    found = disclosures(workspace).values()
    assert any(value in notice.message for notice in exact_value_notices(found)) == is_own
    study = build.Study(workspace, {"Model 1": assess(workspace.table, workspace.active.spec, None)})
    told = prose(build.build_report(study, ["data", "write-up"]))
    assert (value in told, "a rare value" in told) == (not is_own, is_own)


def test_a_corrected_cell_does_not_travel():
    options = ReadOptions().with_column("income", corrections=(("48732l", "487321"),))
    table = read_bytes(PRIVATE.read_bytes().replace(b"487321", b"48732l"), "private.csv", options)
    assert "48732" not in texts_in(project_bytes(without_data(with_model(table, "hiv ~ income"))[0]))


def test_a_corrected_date_does_not_travel_and_a_corrected_remark_is_told_of():
    frame = people().assign(
        age=np.resize(["44", "45"], 401), seen=np.resize(["2020-05-01", "2021-06-01"], 401)
    )
    frame = frame.astype({"age": object, "seen": object})
    frame.loc[7, ["age", "seen"]] = "45, says Dr Lee", "1931-07-199"
    options = ReadOptions().with_column("age", corrections=(("45, says Dr Lee", "45"),))
    options = options.with_column("seen", corrections=(("1931-07-199", "1931-07-19"),))
    table = read_bytes(frame.to_csv(index=False).encode(), "people.csv", options)
    workspace = with_model(table, "hiv ~ age + seen")
    assert "1931-07" not in texts_in(project_bytes(without_data(workspace)[0]))
    assert "Dr Lee" in exact_value_notices(disclosures(workspace).values())[0].message


def test_pooling_changes_every_model_and_leaves_nothing_to_tell():
    workspace = with_model(MODELS["a rare reference"](), "hiv ~ job")
    found = disclosures(workspace)
    (notice,) = rare_level_notices(found.values())
    assert "“mayor”" in notice.message
    after = pooling_for("job", found).apply(workspace)
    assert len(after.models) == 2
    assert rare_level_notices(disclosures(after).values()) == []


def test_a_yes_no_column_is_named_though_it_cannot_be_pooled():
    table = Table.from_frame(people().assign(famous=lambda rows: (rows.job == "mayor") * 1))
    found = disclosures(with_model(table, "hiv ~ famous"))
    assert [notice.columns for notice in rare_level_notices(found.values())] == [("famous",)]
    assert pooling_for("famous", found) is None


def test_one_persons_many_trials_hide_neither_their_level_nor_a_knot():
    found = disclosures(attempts_of("right ~ ns(income, 3) + job")).values()
    assert "“mayor” has" in rare_level_notices(found)[0].message
    assert "the knots of ns(income, 3)" in exact_value_notices(found)[0].message


def test_a_level_of_a_table_of_groups_counts_its_trials():
    frame = pd.DataFrame({"cured": [12, 30, 1], "treated": [40, 50, 3], "drug": list("abc")})
    workspace = with_model(Table.from_frame(frame), "cured ~ drug", trials="treated")
    (notice,) = rare_level_notices(disclosures(workspace).values())
    assert "“c” has" in notice.message and "“a”" not in notice.message


def test_a_table_of_groups_keeps_its_observed_rates():
    workspace = with_model(table("menarche"), "Menarche ~ Age", trials="Total")
    shown, every = (
        blocks(report_of(workspace, "estimates", with_rows=rows), Picture)[-1].figures[0].data[-1].y
        for rows in (False, True)
    )
    assert len(every) > 5 and list(shown) == list(every)


def test_counts_stand_for_their_individuals():
    frame = pd.DataFrame({"y": [0, 1] * 3, "g": list("aabbcc"), "n": [30, 20, 2, 3, 2, 2]})
    workspace = with_model(Table.from_frame(frame), "y ~ g", weights="n")
    (notice,) = rare_level_notices(disclosures(workspace).values())
    assert "“c” has" in notice.message


@pytest.mark.parametrize("form", ["html", "sql"])
def test_the_command_names_the_rare_level_and_writes_no_income(logitlab, tmp_path, form):
    out = tmp_path / f"out.{form}"
    said = logitlab("export", PRIVATE, "--formula", "hiv ~ income + job", "--to", form, "--out", out)
    assert "rare_level" in [notice["code"] for notice in said["notices"]]
    incomes = read_table(PRIVATE).frame.income
    assert not numbers_in(texts_in(out.read_bytes())) & {incomes.min(), incomes.median(), incomes.max()}


@pytest.mark.parametrize("seed", range(20))
def test_a_range_is_rounded_outward_and_keeps_its_sign(seed):
    random = np.random.default_rng(seed)
    values = random.lognormal(0, random.uniform(0.01, 3), 51) * 10.0 ** random.integers(-9, 12)
    values = random.choice([-1, 1]) * (values - seed % 2 * np.quantile(values, 0.31))
    rounding = Rounding.of(values, np.ones(51, int))
    low, high = rounding.range
    assert low < values.min() < values.max() < high
    assert (np.sign([low, high]) == np.sign([values.min(), values.max()])).all()
    assert all(low <= rounding.near(value) <= high and rounding.near(value) not in values for value in values)


def test_shared_values_stay_as_they_are():
    rounding = Rounding.of(np.array([1.0, 2.5, 7.0]), np.array([5, 6, 4]))
    assert (rounding.range, rounding.near(2.5)) == ((1, 8), 2.5)


def test_the_calculators_spline_is_the_same_curve_without_its_knots():
    exact = Spline.with_knots(15_123.0, 487_321.0, (29_704.0, 41_377.0))
    rough = exact.approximated(10_000, 500_000, 6)
    x = np.r_[np.geomspace(5_000, 600_000, 4_000)]
    assert np.abs(np.subtract(rough.columns(x), exact.columns(x))).max() < 2e-6
    assert (rough.starts * 2**30 % 1 == 0).all()


def test_a_bin_that_names_a_rare_level_is_told_of_until_that_is_pooled():
    found = disclosures(workspace_of("hiv ~ woe(job)"))
    (notice,) = rare_level_notices(found.values())
    assert "“mayor” has fewer than 5 fitted rows, and the bins name" in notice.message
    assert pooling_for("job", found) is None
    pooled = workspace_of("hiv ~ woe(work)", PoolRare("job", "work", 0.32))
    assert rare_level_notices(disclosures(pooled).values()) == []
    assert "mayor" not in texts_in(project_bytes(without_data(pooled)[0]))
