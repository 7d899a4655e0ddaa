"""Random expressions have the same values in the app and in every language."""

import json
import os
import re
import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest

from core.export.code.programs import PythonScript, RScript
from core.export.code.sql.query import Query, identifier
from core.export.code.steps import write_step
from core.export.code.syntax import R
from core.predict.inputs import Input
from core.prepare.computed import parse_computed
from core.web.assets import bundle
from core.web.expressions import Recipe
from tests.export.code.databases import each_database
from tests.prepare.random_expressions import Expressions, awkward_table
from tests.support import needs_node, needs_r

TABLE = awkward_table()
PLAIN = TABLE.frame.astype({"g": object, "h": object, "ok": object, "big": int})


@pytest.fixture(scope="module")
def cases():
    """Each expression's text, its step, and its values in the app."""
    expressions, found = Expressions(int(os.environ.get("SEED", 0))), []
    while len(found) < int(os.environ.get("COUNT", 120)):
        text = expressions.any()
        if re.search(r"\b(a|b|c d|big|g|h|ok)\b", text):
            step = parse_computed(f"made{len(found)} = {text}", TABLE.frame)
            found.append((text, step, step.apply(TABLE.frame)[step.into]))
    return found


def assert_same(found, wanted, text):
    found = pd.Series(list(found), dtype=object)
    if wanted.dtype == "category":
        assert found.fillna("<none>").tolist() == wanted.astype(object).fillna("<none>").tolist(), text
    else:
        np.testing.assert_allclose(found.astype(float), wanted, 1e-9, 1e-300, err_msg=text)


def written(script, cases):
    for name in TABLE.columns:
        script.holds[script.name(name)] = TABLE.kind(name)
    for _, step, _ in cases:
        write_step(script, step)
    return script.body(), PLAIN.rename(columns=script.name)


def test_python(cases):
    code, data = written(PythonScript(), cases)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.PerformanceWarning)  # about so many columns
        exec(code, {"data": data})
    for text, step, wanted in cases:
        assert_same(data[step.into], wanted, text)


@each_database
def test_sql(cases, database):
    answers = []
    for _, step, _ in cases:
        query = Query()
        for name in step.inputs:
            kind = "TEXT" if TABLE.kind(name) == "categorical" else "DOUBLE PRECISION"
            query.assign(query.name(name), f"CAST(data.{identifier(name)} AS {kind})", TABLE.kind(name))
        write_step(query, step)
        answers.append(f"{query.subquery(query.ref(query.name(step.into)))} AS {step.into}")
    found = database(f"SELECT data.*, {', '.join(answers)} FROM data;", PLAIN, types={"ok": "text"})
    for text, step, wanted in cases:
        assert_same(found[step.into], wanted, text)


@needs_node
def test_the_calculator(cases):
    inputs = [Input(name, 0, ("any",) * (TABLE.kind(name) == "categorical")) for name in TABLE.columns]
    made = [{"tree": tree} for _, tree in Recipe(inputs, (step for _, step, _ in cases)).made]
    rows = json.dumps(PLAIN.astype(object).to_numpy().tolist())
    call = f"console.log(JSON.stringify({rows}.map((row) => withMade({json.dumps(made)}, row))))"
    done = subprocess.run(["node"], input=bundle("expressions.js") + call, capture_output=True, text=True)
    found = pd.DataFrame(json.loads(done.stdout), dtype=object)
    for at, (text, _, wanted) in enumerate(cases, len(inputs)):
        assert_same(found[at], wanted, text)


def from_r(folder, data, code):
    data.to_csv(folder / "data.csv", index=False)
    reading = (
        'data <- read.csv("data.csv", na.strings = "", check.names = FALSE, colClasses = c(ok = "character"))'
    )
    writing = 'jsonlite::write_json(as.list(data), "found.json", digits = NA, na = "null")'
    (folder / "made.R").write_text("\n".join([reading, code, writing]), "utf-8")
    done = subprocess.run(["Rscript", "made.R"], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads((folder / "found.json").read_text("utf-8"))


@needs_r
def test_r(cases, tmp_path):
    code, data = written(RScript(), cases)
    found = from_r(tmp_path, data, code)
    for text, step, wanted in cases:
        assert_same(found[step.into], wanted, text)


# R's own parser and functions, but for the two things that the language does otherwise.
R_AS_TYPED = """
own <- list2env(transform(data, ok = as.logical(ok), big = as.numeric(big), check.names = FALSE))
for (name in c("+", "-", "*", "/", "^", "log", "log2", "log10", "exp", "sqrt")) local({
  plain <- get(name)
  own[[name]] <- function(...) { x <- suppressWarnings(plain(...)); replace(x + 0, !is.finite(x), NA) }
})
for (name in c("mean", "sum", "min", "max")) local({
  plain <- list(mean = function(x) Reduce(`+`, x) / length(x), sum = function(x) Reduce(`+`, x),
                min = min, max = max)[[name]]
  of_row <- function(x) if (all(is.na(x))) NA else plain(na.omit(x))
  own[[name]] <- function(...) apply(cbind(...) + 0, 1, of_row)
})
as_typed <- function(text) { x <- eval(str2lang(text), own); if (is.logical(x)) as.character(x) else x }
"""


@needs_r
def test_r_reads_the_typed_text_as_the_app_does(cases, tmp_path):
    lines = [f"data${step.into} <- as_typed({R.text(text)})" for text, step, _ in cases]
    found = from_r(tmp_path, PLAIN, "\n".join([R_AS_TYPED, *lines]))
    for text, step, wanted in cases:
        values = found[step.into]
        if wanted.dtype != "category":  # R's ifelse gives a logical if it picks no number
            values = [{"TRUE": 1, "FALSE": 0}.get(value, value) for value in values]
        assert_same(values, wanted, text)
