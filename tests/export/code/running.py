"""Runs exported code, and compares what it finds with the app's model."""

import contextlib
import io
import json
import re
import subprocess
import warnings
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from core.export.code import script

# Each script runs alone, and reports what it left behind.
R_DRIVER = """
for (folder in commandArgs(TRUE)) {
  setwd(folder)
  own <- new.env()
  found <- tryCatch({
    capture.output(suppressMessages(source("analysis.R", own, print.eval = TRUE, encoding = "UTF-8")))
    given <- function(name, otherwise) if (is.null(own[[name]])) otherwise else own[[name]]
    found <- list(rows = as.integer(rownames(own$data)) - 1)
    if (!is.null(own$data$probability)) found$probability <- as.matrix(own$data$probability)
    if (!is.null(own$test)) found$test <- as.integer(rownames(own$test)) - 1
    if (!is.null(own$model) || !is.null(own$estimates)) {
      estimates <- given("estimates", coef(own$model))
      found[c("estimates", "names")] <- list(unname(estimates), names(estimates))
    }
    if (!is.null(own$model) && !inherits(own$model, "glmnet")) {
      found$errors <- unname(given("errors", sqrt(diag(given("covariance", vcov(own$model))))))
      if (!is.null(own$intervals)) found$intervals <- unname(rbind(own$intervals)[, 1:2, drop = FALSE])
    }
    found
  }, error = function(e) list(error = conditionMessage(e), absent = inherits(e, "packageNotFoundError")))
  jsonlite::write_json(found, "found.json", digits = NA, na = "null")
  options(scipen = 0)
}
"""


def run_r(folders):
    """Runs the analysis.R of every folder in one process."""
    driver = folders[0] / "driver.R"
    driver.write_text(R_DRIVER)
    subprocess.run(["Rscript", driver, *folders], check=True, capture_output=True)
    return [json.loads((folder / "found.json").read_text()) for folder in folders]


def run_python(code, folder):
    own = {}
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", pd.errors.PandasChangeWarning)
        exec(compile(code, "analysis.py", "exec"), own)
    data, model = own["data"], own.get("model")
    found = {
        "rows": data.index,
        "probability": own.get("probability") if "classes" in own else data.get("probability"),
    }
    if "test" in own:
        found["test"] = own["test"].index
    if "estimates" in own:
        found |= {name: own[name] for name in ("estimates", "errors") if name in own}
        if "intervals" in own:
            found["intervals"] = own["intervals"][["low", "high"]]
    elif model is not None:
        found |= {"estimates": model.params, "errors": model.bse}
    if "estimates" in found:
        found["names"] = [" ".join(np.atleast_1d(name)) for name in found["estimates"].index]
    return found


def paired_by_name(ours, theirs):
    """The place of each of our names among a script's, which may spell `a:gq` as `a:g[T.q]` or `a_gq`."""

    def letters(name):
        name = re.sub(r"^(ns|poly)\((\w+), \d+\)", r"\2\1", name)
        name = re.sub(r"\[T\.|np\.|_factor|_days|_text|^factor", "", name)
        return re.sub(r"[\W_]", "", name) or name

    likeness = [[SequenceMatcher(None, letters(a), letters(b)).ratio() for b in theirs] for a in ours]
    assert len(ours) == len(theirs)
    return linear_sum_assignment(likeness, maximize=True)[1]


def probabilities(scored):
    return scored.filter(regex="^probability").to_numpy(float)


def assert_same(found, assessment):
    model, table = assessment.model, assessment.model.table
    rows = table.frame[model.spec.subset.holds(table)]
    assert list(found["rows"]) == list(rows.index)
    within = model.method.r.accuracy if model.method.r else 1e-6
    if model.method.has_probability:
        # With random intercepts, a script's probabilities are for new groups.
        wanted = probabilities(model.scoring.predict_ready(model.with_learnt_steps(rows)))
        np.testing.assert_allclose(
            np.array(found["probability"], float).reshape(wanted.shape), wanted, 0, within
        )
    else:
        assert found.get("probability") is None
    if "test" in found:
        assert list(found["test"]) == list(table.frame.index[np.unique(assessment.held_out.rows)])
    if model.method.given:
        return
    own = model.coefficients.assign(name=[one.name for one in model.parameters]).dropna(subset="estimate")
    order = paired_by_name(own["name"], found["names"])
    np.testing.assert_allclose(np.array(found["estimates"])[order], own["estimate"], 1e-6, within)
    if model.has_errors:
        # glm takes its errors from the step before its last, and confint interpolates.
        np.testing.assert_allclose(np.array(found["errors"], float)[order], own["se"], max(2e-4, within))
    if "intervals" in found:
        gaps = np.array(found["intervals"], float)[order] - own[["ci_low", "ci_high"]].to_numpy()
        shown = own["se"].notna().to_numpy()
        assert (np.abs(gaps) < 2e-3 * own[["se"]].to_numpy())[shown].all()
        assert np.isnan(np.array(found["intervals"], float)[order][~shown]).all()


def assert_query_scores(database, assessment, source, stored=None, **setup):
    """`stored` is what the database holds, if not the table as it was read."""
    stored = source.frame if stored is None else stored
    found = database(script("sql", assessment), stored, **setup)
    wanted = probabilities(assessment.model.predict(source))
    assert np.isfinite(wanted).any()
    assert list(found.columns[: -wanted.shape[1]]) == list(stored.columns)
    assert found.columns.str.lower().is_unique
    np.testing.assert_allclose(found.iloc[:, -wanted.shape[1] :].to_numpy(float), wanted, 0, 1e-6)
