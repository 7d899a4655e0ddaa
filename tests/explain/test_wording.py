"""Words that must suit the data: no training rows without a split, and no event that is taken to be bad."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.charts.ranking import ranking_rows
from core.explain.model.finding import finding_text
from core.explain.model.model_sheets import coefficient_sheet
from core.explain.names import capitalised
from core.explain.numbers import cutoff_text
from core.explain.sheet import Sheet
from core.export.report.build import build_report
from core.export.report.document import Picture
from core.export.report.styles import APA, STYLES
from core.samples import open_sample
from core.sections.finding import FINDING
from core.sections.ranking import RANKING
from core.sections.rewording import for_reader
from core.table.split import RandomSplit
from core.table.table import Table
from core.web.markup import sheet_html
from tests.export.reports import blocks, prose, study_of, with_model
from tests.pages.labelled import labelled_workspace, words_in
from tests.pages.session import Session
from tests.support import ROOT


@pytest.mark.parametrize("split", [None, RandomSplit()])
def test_rows_are_called_training_rows_only_where_there_is_a_split(split):
    workspace = replace(open_sample("birthweight"), split=split)
    study = study_of(workspace)
    texts = [
        text
        for name in ("homework", "association")
        for text in words_in(build_report(study, style=STYLES[name]))
    ]
    texts += [Session(workspace, page).text for page in ("model", "diagnose")]
    assert bool(re.findall(r".{0,30}[Tt]raining.{0,30}", "\n".join(texts))) == bool(split)


def test_a_users_own_training_rows_keep_their_name():
    reword = for_reader(open_sample("birthweight"))
    assert reword("dog: 3 training rows") == "dog: 3 training rows"


def test_the_coefficients_download_keeps_the_reference_levels_and_the_names():
    sheet = coefficient_sheet(study_of(open_sample("birthweight")).model, brief=True)
    frame = sheet.to_frame().set_index("Term")
    assert frame.loc["mother's race: white", "Odds ratio"] == 1
    assert frame.loc["mother's weight (pounds)", "Name in the data"] == "lwt"
    assert sheet_html(sheet).count("<tr hidden>") == 2


def test_the_apas_notation_leaves_a_users_levels_alone():
    frame = pd.DataFrame({"y": [0, 1, 1, 0, 1] * 8, "match": ["A vs B", "C vs D"] * 20})
    report = build_report(study_of(with_model(Table.from_frame(frame), "y ~ match")), style=APA)
    assert blocks(report, Sheet)[0].rows[1][0].text == "match: C vs D vs. A vs B"


def test_a_label_that_opens_a_sentence_keeps_its_own_capitals():
    assert [*map(capitalised, ["pH above 7", "low pH"])] == ["pH above 7", "Low pH"]


def test_a_cutoff_is_rounded_only_where_it_was_worked_out():
    shown = map(cutoff_text, [16 / 41, 1 / 501, 0.5, 0.54355, 0.9999995])
    assert [*shown] == ["0.390", "0.00200", "0.5", "0.54355", "0.9999995"]


def test_the_apas_interval_does_not_end_on_an_odds_ratio_of_1_that_it_leaves_out():
    report = build_report(study_of(open_sample("birthweight")), ["apa-results"], style=APA)
    assert "95% CI [0.975, 0.99999], p = .0498" in prose(report)  # R: 0.9752693 to 0.9999903


def test_the_apas_figure_is_titled_by_the_event():
    frame = pd.DataFrame({"passed": ["no", "yes", "yes", "no", "yes"] * 8, "hours": range(40)})
    study = study_of(with_model(Table.from_frame(frame), "passed ~ hours", event="no"))
    (picture,) = blocks(build_report(study, ["apa-figure"], style=APA), Picture)
    assert picture.title == "Predicted Probability of Passed = No by Hours"


def test_no_lesson_or_control_speaks_of_flagging():
    files = ("core/learn/lessons.toml", "core/web/lessons/roc.js", "ui/predict/files.py")
    phrases = (re.findall(r'["`]([^"`\n]* [^"`\n]*)["`]', (ROOT / name).read_text("utf-8")) for name in files)
    assert [one for found in phrases for one in found if re.search(r"\bflag(s|ged)?\b(?!\.)", one)] == []


def test_with_an_interaction_the_ranked_picture_and_the_sentence_agree():
    """The rows were made so that recovery gets likelier with age in the south, and less likely elsewhere."""
    workspace = labelled_workspace("interaction")
    study = study_of(replace(workspace, all_models=workspace.all_models[1:]), with_rows=True)
    sentence = finding_text(FINDING.result(study))
    rows = [row for row in ranking_rows(RANKING.result(study).ratios, 20) if row[0] == "age"]
    drawn = {compared.split()[-1]: np.sign(ratio.estimate) for _, compared, ratio in rows}
    told = re.findall(r"(rises|falls) from \S+ to \S+ where (?:“ward”|it) is (\w+)", sentence)
    assert len(told) == 2 and all((verb == "rises") == (ward == "south") for verb, ward in told), sentence
    assert [drawn[ward] for _, ward in told] == [1 if verb == "rises" else -1 for verb, _ in told]
    low, high = re.search(r"goes from (\S+) to (\S+),", sentence).groups()
    assert all(compared.startswith(f"{high} vs {low}") for _, compared, _ in rows)
