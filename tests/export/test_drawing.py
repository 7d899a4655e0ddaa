"""Matplotlib's copy of each chart that a report can hold."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from core.charts.diagnosis import check_figures
from core.charts.model import forest_plot, response_plot
from core.charts.penalty import deviance_plot, path_plot
from core.diagnose.diagnosis import diagnose
from core.evaluate.response import response_to
from core.export.report.document import Picture
from core.table.table import Table
from tests.export.reports import study_of, with_model
from tests.support import simulated


def fitted(formula, **options):
    frame, at = simulated(2, 150), np.arange(150)
    frame = frame.assign(
        b=frame.b.where(at % 9 > 0),
        grade=frame.y + (frame.a + np.sin(at) > 0),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(9 * at, unit="D"),
    )
    return study_of(with_model(Table.from_frame(frame), formula, **options)).main


def charts():
    for assessment in (fitted("y ~ a + b + g"), fitted("grade ~ a + g", method="ordinal")):
        for check in diagnose(assessment).checks.values():
            yield from list(check_figures(check, assessment.model, "#3B7DDD").values())[:1]
    crossed, lasso = fitted("y ~ day * g").model, fitted("y ~ a + g", method="lasso").model
    yield from (response_plot(crossed, response_to(crossed, name), 0, True) for name in ("day", "g"))
    yield from (path_plot(lasso, lasso.path), deviance_plot(lasso, lasso.path, 0))


@pytest.mark.filterwarnings("error::UserWarning")
def test_every_chart_is_drawn_with_its_axis_title():
    for chart in charts():
        texts = " ".join(ElementTree.fromstring(Picture([chart], "").svg).itertext())
        assert chart.layout.xaxis.title.text in texts


def test_long_names_are_wrapped_whole():
    question = "How satisfied are you with the teaching on your course?"
    frame = simulated(2, 90).assign(g=["Not at all satisfied", "Somewhat satisfied", "Very satisfied"] * 30)
    model = study_of(with_model(Table(Table.from_frame(frame).frame, labels={"g": question}), "y ~ g")).model
    drawn = ElementTree.fromstring(Picture([forest_plot(model, 0)], "").svg)
    lines = [one.text for one in drawn.findall(".//{*}text")]
    assert f"{question}: Somewhat satisfied vs Not at all satisfied" in " ".join(lines)
    assert max(map(len, lines)) < len(question)
