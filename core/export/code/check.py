"""The last lines of a script, which stop it unless it came to the app's results."""

import numpy as np

from ...arrays import Floats, Ints
from ...model.fitted import Model
from ...table.columns import as_numbers, holds_any
from .analysis import ScriptFit
from .programs import PythonScript, Script

_DIFFERENT = "Has the file changed?"


def write_check(script: Script, fit: ScriptFit) -> None:
    """The coefficients show a changed unit or level, which can leave every probability as it was."""
    model, python = fit.model, isinstance(script, PythonScript)
    if model.is_pooled and not model.table.imputations:
        return  # mice draws other imputations
    script.say("Checks against Logit Lab's results. Remove this if you change anything.")
    if model.method.has_probability and not model.table.imputations:
        _check_rows(script, fit)
    if model.method.given or model.spec.updates:
        return
    estimable = ~np.isnan(model.estimates)
    found = "estimates" if script.sets("estimates") else "model.params" if python else "coef(model)"
    sort = "np.sort" if python else "sort"
    _agree(script, f"{sort}({found})", np.sort(model.estimates[estimable]), 1e-4, _accuracy(script, model))
    # Other clusters change nothing but the errors.
    if (model.robust or model.is_pooled) and len(errors := model.coefficients.se.dropna().to_numpy()):
        shown = "errors[~np.isnan(errors)]" if python and model.withheld else "errors"
        _agree(script, f"{sort}({shown})", np.sort(errors), 1e-3)


def _check_rows(script: Script, fit: ScriptFit) -> None:
    """The number of rows scored, their probabilities' spread and order, and the number of events."""
    model, table = fit.model, fit.model.table
    rows = np.flatnonzero(model.spec.subset.holds(table))
    chances = model.scoring.class_probabilities(
        model.scoring.with_learnt_steps(table.take(rows, model.inputs))
    )
    single = model.method.single_score
    p = chances[:, -1 if single else 0]
    p = p[~np.isnan(p)]
    expected = [
        len(p),
        p.std(ddof=1),
        p.cumsum().mean() / len(p),
        *([_events(model, rows)] if single else []),
    ]
    events = script.ref(fit.response)
    if isinstance(script, PythonScript):
        script.let("p", ('data["probability"]' if single else "probability.iloc[:, 0]") + ".dropna()")
        found = ["len(p)", "p.std()", "p.cumsum().mean() / len(p)", f"{events}.sum()"]
    else:
        script.let("p", f"na.omit(data$probability{'' if single else '[, 1]'})")
        found = ["length(p)", "sd(p)", "mean(cumsum(p)) / length(p)", f"sum({events}, na.rm = TRUE)"]
    _agree(
        script, script.syntax.vector(found[: len(expected)]), np.array(expected), 0, _accuracy(script, model)
    )


def _events(model: Model, rows: Ints) -> float:
    outcome = model.table.column(model.spec.outcome).iloc[rows]
    return float(
        np.nansum(as_numbers(outcome) if model.spec.has_trials else holds_any(outcome, [model.spec.event]))
    )


def _accuracy(script: Script, model: Model) -> float:
    program = model.method.python if isinstance(script, PythonScript) else model.method.r
    assert program
    return program.accuracy


def _agree(script: Script, found: str, expected: Floats, share: float, accuracy: float = 1e-6) -> None:
    """Within `accuracy`, plus this share of each value."""
    within = f"{accuracy:g}".replace("e-0", "e-")
    values = script.syntax.vector(f"{value:.{8 if share else 15}g}" for value in expected.round(9) + 0.0)
    script.let("found", found)
    script.let("expected", values)
    if isinstance(script, PythonScript):
        script.add(f'assert np.allclose(found, expected, {share:g}, {within}), "{_DIFFERENT}"')
    else:
        slack = f" + {share:g} * abs(expected)" if share else ""
        script.add(f'stopifnot("{_DIFFERENT}" = abs(found - expected) < {within}{slack})')
