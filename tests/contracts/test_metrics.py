"""What every metric must satisfy, and how far one definition reaches."""

import numpy as np
import pytest

from core.evaluate.metrics import METRICS, Metric
from core.evaluate.scores import Scores
from core.explain.glossary import GLOSSARY, Definition
from core.samples import open_sample
from tests.export.reports import report_of, study_of, table_rows
from tests.pages.session import Session
from tests.support import ROOT


@pytest.fixture(scope="module")
def cases():
    return study_of(open_sample("diabetes")).model.cases


@pytest.mark.parametrize("key", METRICS)
def test_it_stays_in_its_range_and_prefers_the_better_scores(key, cases):
    metric, noise = METRICS[key], np.random.default_rng(1).normal(size=len(cases))
    bad, fair, good = (
        Scores(cases, 1 / (1 + np.exp(-signal * (2 * cases.outcome - 1) - noise))).figures(0.4)[key]
        for signal in (-1, 0.3, 1.5)
    )
    assert key in GLOSSARY and (metric.of_counts is None) != (metric.of_scores is None)
    assert all(metric.range[0] <= value <= metric.range[1] for value in (bad, fair, good))
    assert bad < fair < good if metric.better == "higher" else bad > fair > good


def test_a_new_metric_reaches_the_page_the_report_and_the_command_line(monkeypatch, logitlab):
    monkeypatch.setitem(METRICS, "threat", Metric("threat", of_counts=lambda c, _: c.tp / (c.total - c.tn)))
    monkeypatch.setitem(GLOSSARY, "threat", Definition("Threat score", "Hits among hits and mistakes."))
    found = logitlab("fit", ROOT / "data/diabetes.csv", "--formula", "Outcome ~ Glucose")["train"]
    assert found["threat"] == pytest.approx(found["f1"] / (2 - found["f1"]))
    workspace = open_sample("diabetes")
    assert "Threat score" in table_rows(report_of(workspace, "performance"), "All measures")
    session = Session(workspace, "learn")
    session.app.session_state["roc tabs"] = "All measures"
    assert "Threat score" in session.go("roc").text
