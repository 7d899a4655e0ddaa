"""A script's loop over imputations: those in the file, or those that R's mice makes."""

from ...design.coding import Factor
from ...errors import InputError, named
from ...evaluate.assessment import Assessment
from ...model.fitted import Model
from ...prepare.conditions import DropDuplicates, KeepRows
from ...prepare.stacked import Unstack
from ...table.step import LearntStep
from .programs import RScript, Script
from .syntax import call

_R_LOOP, _PYTHON_LOOP = "for (imputation in imputations) {", "for imputation in imputations:"

_R_FILL = """
# Puts one imputation's values in the gaps.
filled <- function(data, rows, completed) {
  for (name in names(completed)) {
    values <- completed[[name]]
    if (is.factor(values)) values <- as.character(values)
    if (is.numeric(data[[name]])) values <- as.numeric(values)
    if (anyNA(data[[name]][rows])) data[[name]][rows] <- values
  }
  data
}
"""

_NO_PYTHON = (
    "No Python library makes these imputations, so a script would not find the same numbers. The R script "
    "imputes with mice."
)


def auxiliary_columns(model: Model) -> list[str]:
    """Those that the script must read only to impute. One that is learnt in each fit is left out."""
    completed, asked = model.problem.completed, model.spec.imputation
    if not (completed and completed.cycles and asked):
        return []
    learnt = {step.new_column for step in model.table.steps if isinstance(step, LearntStep)}
    return [name for name in asked.auxiliary if name not in (*model.spec.predictors, *learnt)]


def write_unstack(script: Script, model: Model, step: Unstack) -> None:
    """Opens the loop for a pooled model. Any other has the original rows."""
    name = script.name(step.column)
    if script.holds[name] != "numeric":
        name = script.made(name, script.as_numbers(name))
    numbers = script.ref(name, "stacked")
    if not model.is_pooled:
        script.say("Each person once: the original rows, or else the first imputation.")
        first = f"min({script.ref(name)})"
        script.keep(script.syntax.equals.format(x=script.ref(name), value=first))
        return
    script.say("The model is fitted to each imputation, whose rows take the numbers of the first copy.")
    script.let("stacked", "data")
    if isinstance(script, RScript):
        script.let("persons", f"rownames(stacked)[{numbers} == min({numbers})]")
        script.let("imputations", f"setdiff(sort({numbers}), 0)")
        script.add("fits <- list()", _R_LOOP, f"data <- stacked[{numbers} == imputation, ]")
        script.add("rownames(data) <- persons")
    else:
        script.let("persons", f"stacked.index[{numbers} == {numbers}.min()]")
        script.let("imputations", f"sorted(set({numbers}) - {{0}})")
        script.add("fits = []", _PYTHON_LOOP, f"data = stacked[{numbers} == imputation].set_axis(persons)")


def rests_on_originals(assessment: Assessment) -> bool:
    """Whether an imputed cell could let in a row that the model does not have."""
    model, split = assessment.model, assessment.split
    spec, table = model.spec, model.table
    if not table.imputations:
        return False
    tested = (condition.column for condition in spec.subset.conditions)
    roles = [spec.outcome, *spec.roles, *tested, *(split.columns if split else ())]
    filtered = any(isinstance(step, KeepRows | DropDuplicates) for step in table.steps)
    return filtered or assessment.offered.n > model.n or any(table.column(name).hasnans for name in roles)


def write_mice(script: Script, assessment: Assessment, response: str) -> None:
    """Opens the loop, where the model made its own imputations."""
    model = assessment.model
    completed, asked = model.problem.completed, model.spec.imputation
    if not (completed and completed.cycles and asked):
        return
    if not isinstance(script, RScript):
        raise InputError(_NO_PYTHON)
    columns = [*model.spec.predictors, *auxiliary_columns(model)]
    _refuse_for_mice(model, columns)
    script.say(
        "mice makes imputations of its own, by predictive mean matching and logistic regression, so its "
        "results are close to Logit Lab's but not the same."
    )
    known = script.syntax.all_of([*(["training"] if assessment.split else []), script.known(response)])
    script.let("rows", f"which({known})")
    factors = {v.column for v, coding in model.design.codings.items() if isinstance(coding, Factor)}

    def column(name: str, is_factor: bool) -> str:
        kind = "factor" if is_factor or script.holds[name] == "categorical" else "as.numeric"
        return f"{name} = {kind}({script.ref(name)}[rows])"

    each = [column(script.name(name), name in factors) for name in columns]
    script.let("incomplete", call("data.frame", *each))
    outcome = f"{script.ref(response)}[rows]"
    settings = f"m = {len(completed)}", f"maxit = {completed.cycles}", "printFlag = FALSE"
    script.add(f"set.seed({asked.seed % 2**31})")
    if len(columns) > 1 and any(len(term) > 1 or _is_curve(term[0].transform) for term in model.spec.terms):
        script.say("Each outcome's rows are imputed apart, which spares most of an interaction or a curve.")
        script.let("imputed", call("lapply", f"split(incomplete, {outcome})", "mice::mice", *settings))
        parts = "lapply(imputed, mice::complete, imputation)"
        made = f"do.call(rbind, {parts})[order(order({outcome})), , drop = FALSE]"
    else:
        script.let(
            "imputed", call("mice::mice", f"cbind(incomplete, .outcome = factor({outcome}))", *settings)
        )
        made = "mice::complete(imputed, imputation)[names(incomplete)]"
    script.define(_R_FILL)
    script.add("observed <- data", f"imputations <- 1:{len(completed)}", "fits <- list()", _R_LOOP)
    script.let("completed", made)
    script.let("data", "filled(observed, rows, completed)")


def _is_curve(transform: str) -> bool:
    return transform in ("power", "poly", "ns")


def _refuse_for_mice(model: Model, columns: list[str]) -> None:
    assert model.problem.completed
    observed = model.problem.completed.observed
    gapped = [name for name in columns if observed[name].hasnans]
    if made := [name for name in gapped if name in model.problem.completed.derived]:
        raise InputError(
            f"Each imputation works out {named(made)} again from other columns, which a script with mice "
            "would not do."
        )
    if dates := [name for name in gapped if name in model.table.frame and model.table.kind(name) == "date"]:
        raise InputError(f"mice cannot impute the dates in {named(dates)}. Turn them into days first.")


def close_loop(script: Script) -> None:
    """Ends the loop, in which the method has set `estimates` and `covariance`."""
    in_r = isinstance(script, RScript)
    script.add(
        "fits[[length(fits) + 1]] <- list(estimates = estimates, variances = diag(covariance))"
        if in_r
        else "fits.append((estimates, np.diag(covariance)))"
    )
    start, indent = script.lines.index(_R_LOOP if in_r else _PYTHON_LOOP) + 1, "  " if in_r else "    "
    body = "\n".join(script.lines[start:]).split("\n")
    script.lines[start:] = [line and indent + line for line in body]
    script.add("}" * in_r)
