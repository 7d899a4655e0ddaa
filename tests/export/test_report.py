"""What a report says, for every kind of model. Counts are worked out here by hand or with pandas."""

from dataclasses import replace
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest

from core.errors import Notice
from core.evaluate.cutoff_rules import choose_cutoffs
from core.evaluate.decision import Decision, TypedValue
from core.evaluate.validation import Validation
from core.explain.sheet import Cell, Heading, Sheet
from core.export.report.build import build_report, outlines
from core.export.report.document import Picture, Report, in_parts
from core.export.report.formats import rendered
from core.export.report.study import Study
from core.model.search_spec import Search
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillMedian
from core.samples import open_sample
from core.sections.blocks import Live
from core.table.rounding import LEAST_GROUP
from core.table.split import ColumnSplit, RandomSplit
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.export.reports import blocks, prose, report_of, study_of, table_rows, with_model
from tests.support import simulated


def varied():
    frame, at = simulated(1, 240), np.arange(240)
    return frame.assign(
        times=at % 4,
        trials=at % 4 + 1,
        survey=1 + frame.b / 3,
        site=at // 6,
        grade=frame.y + (frame.a + np.sin(at) > 0),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(3 * at, unit="D"),
    )


def test_the_write_up_quotes_the_numbers_that_r_gives():
    text = prose(report_of(open_sample("birthweight"), "write-up"))
    # glm(low ~ age + lwt + race + smoke, binomial, MASS::birthwt): exp(confint.default(...))
    assert "smoking during pregnancy (Yes vs No): 2.870 (95% CI 1.363 to 6.045, p = 0.006)" in text
    assert "Of 189 rows, 59 (31.2%) had low birth weight" in text
    assert "“white” for mother's race" in text
    assert "cross-validated in 10 stratified folds, seed 1" in text
    assert f"statsmodels {version('statsmodels')}" in text
    for never_done in ("test set", "search", "weight", "bootstrap", "prepared", "second file", "by the rule"):
        assert never_done not in text.replace("birth weight", "").replace("mother's weight", "")


def test_every_row_is_accounted_for():
    frame = varied()
    frame.loc[:4, "y"], frame.loc[10:29, "a"] = np.nan, np.nan
    frame["side"] = np.where(frame.index % 5 == 0, "test", "train")
    steps = (KeepRows(Condition("site", "<", ("38",))),)
    workspace = Workspace(Table.from_frame(frame), steps, split=ColumnSplit("side"))
    report = report_of(with_model(workspace, "y ~ a", weights="times", subset=["b>1"]), "write-up", "data")

    usable = frame[(frame.site < 38) & frame.y.notna() & (frame.times > 0)]
    training, test = (usable[(usable.b > 1) & (usable.side == side)] for side in ("train", "test"))
    fitted = training.times[training.a.notna()].sum()
    assert {label: int(cells[0]) for label, cells in table_rows(report, "Rows in and out").items()} == {
        "Rows in the data": 240,
        "less those removed by a filter": 12,
        "less those with “y” missing": 5,
        "less those with a weight of 0": 223 - len(usable),
        f"Individuals in the {len(usable)} usable rows": usable.times.sum(),
        "less those outside the model's subset": usable.times[usable.b <= 1].sum(),
        "less those set aside for testing": test.times.sum(),
        "less those with a predictor missing": training.times[training.a.isna()].sum(),
        "Individuals used for training": fitted,
        "Individuals scored in the test": test.times[test.a.notna()].sum(),
    }
    assert f"by maximum likelihood to {fitted} individuals" in prose(report)
    assert "(1) keep the rows where site is below 38" in prose(report)


def test_the_methods_name_each_thing_that_was_done():
    frame = varied()
    frame.loc[:6, "a"] = np.nan
    table = Table.from_frame(frame)
    second = Table.from_frame(frame.eval("a = a + 0.1"))
    workspace = Workspace(table, (FillMedian("a"),), validation=Validation(5, draws=8), external=second)
    workspace = with_model(workspace, "y ~ a + g", cluster="site", prevalence=0.1)
    text = prose(report_of(workspace, "write-up"))
    for done in (
        "median in the fitted rows",
        "clustered by site (40 clusters)",
        "prevalence of 10.0%",
        "8 bootstrap",
    ):
        assert done in text
    assert "5 folds that keep each “site” together" in text
    assert "240 rows of a second file" in text
    assert "calibration were reweighted to the prevalence of 10.0%" in text
    assert "In the second file, at a cutoff of 0.5, sensitivity" in text
    assert "allow for the groups in" in text


def test_the_methods_own_up_to_survey_weights_and_a_replaced_probit():
    weighted = with_model(Table.from_frame(varied()), "y ~ a", sampling_weights="survey")
    assert "performance use the sampling weights" in prose(report_of(weighted, "write-up"))
    separated = open_sample("endometrial")
    probit = separated.edit_model(separated.active.id, replace(separated.active.spec, method="probit"))
    assert "in place of a probit model" in prose(report_of(probit, "write-up"))


def test_a_count_of_events_is_not_said_to_equal_yes():
    text = prose(report_of(with_model(Table.from_frame(varied()), "times ~ a", trials="trials"), "write-up"))
    assert "odds ratio for the event was" in text


@pytest.mark.parametrize(("kept", "is_clean"), [("y ~ a", True), ("y ~ a + leak", False)])
def test_a_test_set_that_helped_the_search_is_not_called_untouched(kept, is_clean):
    # Each training row comes with both values of `leak`, so only the test rows can speak for it.
    rows = simulated(1, 240)
    training = (rows.assign(leak=leak, side="train") for leak in (0, 1))
    frame = pd.concat([*training, rows.assign(leak=rows.y, side="test")], ignore_index=True)
    workspace = Workspace(Table.from_frame(frame), split=ColumnSplit("side"))
    scope = with_model(workspace, "y ~ a + leak").active.spec.terms
    workspace = with_model(workspace, kept)
    spec = workspace.active.spec
    searched = replace(spec, search=Search(scope, "backward", "aic", chosen=spec.terms))
    text = prose(report_of(workspace.edit_model(1, searched), "write-up"))
    assert ("took no part in fitting" in text, "may have helped" in text) == (is_clean, not is_clean)


def test_a_search_and_a_cutoff_rule_are_told_only_while_they_hold():
    workspace = with_model(Workspace(Table.from_frame(varied()), split=RandomSplit()), "y ~ a + g")
    terms = workspace.active.spec.terms
    searched = replace(workspace.active.spec, search=Search(terms, "backward", "bic", chosen=terms))
    workspace = replace(workspace.edit_model(1, searched), decision=Decision(rule="youden"))
    stale = prose(report_of(replace(workspace, cutoff=0.9), "write-up"))
    assert "chosen by backward search by BIC from a and g" in stale
    assert "Youden" not in stale
    ruled = replace(
        workspace, cutoff=choose_cutoffs(study_of(workspace).rule_scores, workspace.decision)["youden"].cutoff
    )
    assert "training scores by the rule “Youden”" in prose(report_of(ruled, "write-up"))


def test_a_separated_model_is_reported_as_the_firth_fit_that_it_is():
    report = report_of(open_sample("endometrial"), "write-up")
    assert "Firth's penalised likelihood" in prose(report)
    assert "by maximum likelihood" not in prose(report)
    assert "probit" not in prose(report)
    assert "separation" in [notice.code for notice in blocks(report, Notice)]


@pytest.mark.parametrize(
    ("formula", "options", "said", "absent"),
    [
        ("y ~ 1", {}, "with no predictors", {"Effects", "What if"}),
        ("y ~ day", {"method": "linear"}, "least squares", set()),
        ("y ~ g", {"method": "probit", "sampling_weights": "survey"}, "sampling weights in “survey”", set()),
        ("y ~ a + g", {"method": "lasso", "penalty": 0.01}, "0.0100, was set by hand", set()),
        ("y ~ ns(a, 3)", {"trials": "trials"}, "events out of trials", set()),
        ("grade ~ g", {"method": "multinomial"}, "first was the base", {"Calibration", "Cutoff", "What if"}),
        (
            "grade ~ a",
            {"method": "ordinal", "weights": "times"},
            "0 < 1 < 2",
            {"Calibration", "Cutoff", "What if"},
        ),
    ],
)
def test_each_kind_of_model_gets_every_section_or_a_reason(formula, options, said, absent):
    workspace = with_model(Workspace(Table.from_frame(varied()), split=RandomSplit()), formula, **options)
    report = build_report(study_of(workspace), outlines())
    left_out = {
        chapter.title
        for chapter in report.chapters
        if isinstance(chapter.blocks[0], Notice) and len(chapter.blocks) == 1
    }
    lacks_points = formula == "y ~ 1" or formula.startswith("grade")
    assert left_out == absent | {"Comparison", *["Scorecard"] * lacks_points}
    assert said in prose(report)
    assert all(b"<path" in picture.svg for picture in blocks(report, Picture)[:3])
    assert rendered(report, "xlsx")


def test_rows_appear_only_when_asked_for():
    typed = Decision(cases=((TypedValue("a", 1.23456),),))
    workspace = with_model(Workspace(Table.from_frame(varied()), decision=typed), "y ~ a")
    closed, opened = (report_of(workspace, with_rows=asked) for asked in (False, True))

    def shows(report):
        traces = [t for picture in blocks(report, Picture) for figure in picture.figures for t in figure.data]
        titles = [sheet.title for sheet in blocks(report, Sheet)]
        return [
            any(
                trace.type == "scatter" and "markers" in trace.mode and len(trace.x) > 30 for trace in traces
            ),
            "Most influential rows" in titles,
            "Misclassified rows" in titles,
            report.chapters[-1].blocks[0].data["values"] == [1.23456],
        ]

    assert shows(opened) == [True] * 4
    assert shows(closed) == [False] * 4
    worksheets = [sheet for _, found in closed.laid_out(live=False) for sheet, _ in found]
    assert "Most influential" not in repr(worksheets)


def test_the_slider_is_exact_and_its_rank_scale_never_singles_out_a_row():
    study = study_of(with_model(Table.from_frame(varied()), "y ~ a + b"))
    (live,) = (b for b in build_report(study, ["cutoff"]).chapters[0].blocks if isinstance(b, Live))
    probability, events = study.main.train.probability, study.main.train.cases.outcome == 1
    steps, training = live.data["steps"], live.data["models"][0]["rows"][0]
    assert training["tp"] == [(probability[events] >= step).sum() for step in steps]
    stops = live.data["scales"]["rank"]["cutoffs"]
    assert set(stops) <= set(steps)
    assert np.diff(np.unique([(probability >= stop).sum() for stop in stops])).min() >= LEAST_GROUP


def test_sections_on_the_model_alone_hold_for_any_cutoff_and_other_models():
    first = study_of(open_sample("mortgage"))
    workspace = replace(first.workspace, cutoff=0.2, decision=Decision(cost_fn=5))
    second = Study(workspace, {first.name: first.main})
    shared = [key for key, section in outlines().items() if section.of_model]
    assert first.model_basis == second.model_basis
    for one, other in zip(*(build_report(study, shared).chapters for study in (first, second)), strict=True):
        assert len({rendered(Report("", "", [], [chapter]), "html") for chapter in (one, other)}) == 1


def test_a_wide_table_is_cut_into_parts_that_lose_no_cell():
    row = [Cell(str(at)) for at in range(20)]
    parts = in_parts(Sheet("Wide", [Heading(cell.text) for cell in row], [[Cell("Group")], row], "Note"))
    assert [cell for part in parts for cell in part.rows[1][1:]] == row[1:]
    assert [(part.rows[1][0].text, part.note) for part in parts] == [("0", ""), ("0", ""), ("0", "Note")]
