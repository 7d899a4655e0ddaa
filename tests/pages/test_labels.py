"""With every column and level labelled, no page and no report shows a bare name or code but in a formula."""

import json
import re
from dataclasses import fields, is_dataclass, replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from core.errors import Notice
from core.evaluate.validation import Validation
from core.explain.sheet import Cell
from core.export.report.build import build_report
from core.export.report.styles import ASSOCIATION, PREDICTION, STYLES
from core.model.specifying import specify
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillMedian
from core.sections.blocks import Live
from core.sections.section import all_sections
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.labels import ColumnLabels
from core.workspace.workspace import Workspace
from tests.export.reports import study_of
from tests.pages.session import Session
from tests.pages.test_every_method import PAGES, every_tab

# Every name and code holds "zq", and no label does.
LABELS = (
    ColumnLabels("zqy", "relapse", (("zq0", "recovery"), ("zq1", "a relapse"))),
    ColumnLabels("zqk", "pain", (("zq0", "mild"), ("zq1", "moderate"), ("zq2", "severe"))),
    ColumnLabels("zqa", "age, years"),
    ColumnLabels("zqb", "dose, mg"),
    ColumnLabels("zqc", "days in <b>care</b>"),
    ColumnLabels("zqg", "ward", (("zqp", "north"), ("zqq", "south"), ("zqr", "east"))),
    ColumnLabels("zqw", "people"),
)
MODELS = {
    "interaction": [("zqy ~ zqa", {}), ("zqy ~ zqa * zqg + ns(zqb, 2) + log(zqc)", {"subset": ["zqa>20"]})],
    "one predictor": [("zqy ~ zqb", {"sampling_weights": "zqw", "cluster": "zqc"})],
    "lasso": [("zqy ~ zqa + zqg", {"method": "lasso", "penalty": 0.01})],
    "ordinal": [("zqk ~ zqa + zqg", {"method": "ordinal", "levels": "zq0,zq1,zq2"})],
    "imputed": [("zqy ~ zqa * zqg", {"impute": "2", "impute_with": "zqc"})],
    "survey": [("zqy ~ zqa + zqb", {"sampling_weights": "zqw", "cluster": "zqc", "strata": "zqk"})],
    "matched": [("zqy ~ zqa + zqg + strata(zqc)", {})],
    "random intercepts": [("zqy ~ zqa + zqg + (1 | zqc)", {})],
    "multinomial": [("zqk ~ zqb * zqg", {"method": "multinomial"})],
}


def labelled_workspace(kind, labels=LABELS):
    random, size = np.random.default_rng(4), 150
    age, ward = random.normal(50, 10, size).round(), random.choice(["zqp", "zqq", "zqr"], size)
    score = (age - 50) / 8 * np.where(ward == "zqq", -1, 1) + random.logistic(size=size)
    frame = pd.DataFrame(
        {
            "zqy": np.where(score > 0, "zq1", "zq0"),
            "zqk": np.array(["zq0", "zq1", "zq2"])[np.digitize(score, [-1, 1])],
            "zqa": np.where(np.arange(size) < 6, np.nan, age),
            "zqb": np.where(np.arange(size) % 30, random.normal(5, 1, size).round(1) + score / 4, np.nan),
            "zqc": random.integers(1, 40, size),
            "zqg": ward,
            "zqw": random.integers(1, 3, size),
        }
    )
    steps = KeepRows(Condition("zqc", "<", ("39",))), FillMedian("zqb")
    workspace = Workspace(Table.from_frame(frame), steps, validation=Validation(2, draws=20), labels=labels)
    for formula, options in MODELS[kind]:
        spec = specify(workspace.table, formula, **options)[0]
        workspace = replace(workspace, outcome=spec.outcome, event=spec.event or None).add_model(spec)
    return workspace


def bare(texts, workspace):
    """Each name or code, with the words around it."""
    text = "\n".join(texts)
    for formula in sorted((model.spec.formula for model in workspace.all_models), key=len, reverse=True):
        text = text.replace(formula, "")
    return sorted(set(re.findall(r".{0,40}zq.{0,30}", text)))


def words_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, go.Figure):
        yield from re.findall(r'"([^"]*)"', re.sub(r'"bdata":"[^"]*"', "", value.to_json()))
    elif isinstance(value, Cell):  # a download has its name too
        yield from (value.text, value.below)
    elif isinstance(value, Notice):
        yield value.message
    elif isinstance(value, Live):  # its data name columns for the script; a browser test reads it
        yield from words_in((value.hint, value.instead))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from words_in(item)
    elif is_dataclass(value):
        yield from words_in([getattr(value, one.name) for one in fields(value)])


@pytest.mark.parametrize("kind", MODELS)
def test_reports(kind):
    workspace = labelled_workspace(kind)
    study, texts = study_of(workspace, with_rows=kind != "lasso"), []
    with patch("core.evaluate.cutoff_rules.DRAWS", 20):
        for style in STYLES.values():
            chosen = {ASSOCIATION.name: {"exposure": "zqg"}, PREDICTION.name: {"subgroup": "zqg"}}
            own = study.selecting(**chosen[style.name]) if style.name in chosen else study
            texts += words_in(build_report(own, style=style))
    assert not (found := bare(texts, workspace)), "\n".join(found)
    assert any("north" in text or "dose (mg)" in text for text in texts)


@pytest.mark.parametrize("kind", ["interaction", "multinomial"])
def test_pages(kind):
    workspace, texts = labelled_workspace(kind), []
    session = Session(workspace)
    with (
        patch("ui.show.lazy_tabs", every_tab),
        patch("streamlit.elements.lib.utils._register_element_id"),
        patch("core.evaluate.cutoff_rules.DRAWS", 20),
    ):
        for page in sorted({*PAGES} - {"data", "report"}):
            app = session.go(page).app
            charts = (re.sub(r'"bdata":"[^"]*"', "", one.proto.spec) for one in app.get("plotly_chart"))
            labels = (one.label for one in (*app.expander, *app.button))
            texts += [f"{page}: {line}" for line in (*session.text.splitlines(), *charts, *labels)]
    # The file to score must have the names.
    texts = [re.sub(r"It needs .*? file\.", "", text) for text in texts]
    assert not (found := bare(texts, workspace)), "\n".join(found)


@pytest.mark.parametrize("kind", ["interaction", "multinomial"])
def test_json_keeps_the_names(kind):
    def records(labels):
        study = study_of(labelled_workspace(kind, labels), with_rows=True)
        results = ((one, one.attempt(study)) for one in all_sections().values() if one.record)
        with patch("core.evaluate.cutoff_rules.DRAWS", 20):
            found = [one.record(study, result) for one, result in results if result is not None]
        return json.loads(json.dumps(found, default=str), object_hook=without_sentences, parse_constant=str)

    def without_sentences(record):
        return {key: value for key, value in record.items() if key not in SENTENCES}

    assert records(LABELS) == records(())


SENTENCES = ("message", "remedies", "sentence", "text", "verdict", "flags")
