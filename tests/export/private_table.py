"""A table of people with secrets, models of it, and ways to search an output for them."""

import base64
import io
import re
import zipfile

import numpy as np
import pandas as pd

from core.evaluate.decision import Decision, TypedValue
from core.export.report.document import Picture
from core.prepare.bins import QuantileBins
from core.prepare.columns import MarkMissing
from core.prepare.fills import FillLevel, FillMedian
from core.prepare.levels import PoolRare
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.export.reports import blocks, with_model


def people():
    """An odd number, so that each median and quartile is somebody's. No two incomes are the same."""
    random, n = np.random.default_rng(5), 401
    income = random.choice(np.arange(1_500_001, 9_000_000, 10), n, replace=False).astype(float)
    job = random.choice(["clerk", "driver", "nurse"], n).astype(object)
    income[-1], job[-1] = 48_732_117, "mayor"
    odds = np.exp(((income - 5e6) / 2e6).clip(-2, 2) ** 2 - 1.5 + (job == "nurse") * (income - 5e6) / 1e6)
    hiv = np.append(random.random(n - 1) < (odds / (1 + odds))[:-1], True).astype(int)
    gaps = np.arange(n) < 40
    return pd.DataFrame(
        {
            "hiv": hiv,
            "stage": random.choice(["low", "medium", "high"], n),
            "income": income,
            "job": job,
            "savings": np.where(gaps, np.nan, income + 2),
            "town": np.where(np.arange(n) == 7, None, random.choice(["east", "west"], n)),
            "side": np.where(np.arange(n) >= 301, "test", "train"),
        }
    )


SECRETS = {*people().income, *people().savings.dropna()}


def workspace_of(formula, *steps, split=None, **options):
    typed = Decision(cases=((TypedValue("income", 48_732_117.0),),))
    start = Workspace(Table.from_frame(people()), steps, split=split, decision=typed)
    return with_model(start, formula, **options)


def attempts_of(formula):
    """Each person has twenty tries."""
    frame = people().assign(right=lambda rows: rows.hiv * 8 + np.arange(401) % 9, tries=20)
    return with_model(Table.from_frame(frame), formula, trials="tries")


def texts_in(data):
    """All of a file, with its archive's entries and its embedded pictures."""
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return " ".join(texts_in(archive.read(name)) for name in archive.namelist() if ".png" not in name)
    inner = (base64.b64decode(found) for found in re.findall(rb"base64,([\w+/=]+)", data))
    return b" ".join([re.sub(rb"base64,[\w+/=]+", b"", data), *inner]).decode(errors="replace")


def numbers_in(text):
    plain = re.findall(r"(?<![\w.])\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", text)
    grouped = re.findall(r"\d{1,3}(?:,\d{3})+", text)
    return {float(number.replace(",", "")) for number in (*plain, *grouped)}


def drawn_numbers(report):
    figures = (figure for picture in blocks(report, Picture) for figure in picture.figures)
    axes = (trace[axis] for figure in figures for trace in figure.data for axis in "xy")
    return numbers_in(" ".join(str(value) for values in axes if values is not None for value in values))


MODELS = {
    "a line": lambda: workspace_of("hiv ~ income"),
    "a rare level": lambda: workspace_of("hiv ~ income + job"),
    "a rare reference": lambda: workspace_of("hiv ~ income + job", reference={"job": "mayor"}),
    "an interaction": lambda: workspace_of("hiv ~ income * job"),
    "a logarithm": lambda: workspace_of("hiv ~ log(income) + poly(savings, 2)"),
    "several classes": lambda: workspace_of("stage ~ income + job", method="ordinal"),
    "a pooled level": lambda: workspace_of("hiv ~ work", PoolRare("job", "work", 0.32)),
    "a spline": lambda: workspace_of("hiv ~ ns(income, 4)"),
    "a fill": lambda: workspace_of("hiv ~ savings + town", FillMedian("savings"), FillLevel("town")),
    "bins": lambda: workspace_of("hiv ~ band", QuantileBins("income", "band")),
    "an outlier removed": lambda: workspace_of("hiv ~ income", MarkMissing("income", ("48732117",))),
    "trials": lambda: attempts_of("right ~ income + job"),
}
