"""A workspace whose columns and levels have labels, and the words that a page shows."""

import re
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.errors import Notice
from core.evaluate.validation import Validation
from core.explain.sheet import Cell
from core.model.specifying import specify
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillMedian
from core.sections.blocks import Live
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.labels import ColumnLabels
from core.workspace.workspace import Workspace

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
