"""With every column and level labelled, no page and no report shows a bare name or code but in a formula."""

import json
import re
from unittest.mock import patch

import pytest

from core.export.report.build import build_report
from core.export.report.styles import ASSOCIATION, PREDICTION, STYLES
from core.sections.section import all_sections
from tests.export.reports import study_of
from tests.pages.labelled import LABELS, MODELS, labelled_workspace, words_in
from tests.pages.session import Session
from tests.pages.tabs import PAGES, every_tab


def bare(texts, workspace):
    """Each name or code, with the words around it."""
    text = "\n".join(texts)
    for formula in sorted((model.spec.formula for model in workspace.all_models), key=len, reverse=True):
        text = text.replace(formula, "")
    return sorted(set(re.findall(r".{0,40}zq.{0,30}", text)))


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
