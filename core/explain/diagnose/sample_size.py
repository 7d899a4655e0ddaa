"""Riley's criteria in words."""

from ...diagnose.sample_size import MARGIN, UNKNOWN_FIT, Plan
from ...errors import counted
from ..numbers import count, number, plain
from ..scored_on import prevalence_text
from ..sheet import Cell, Heading, Sheet, figure


def plan_sentence(plan: Plan) -> str:
    return (
        f"A prediction model with {counted(plan.parameters, 'parameter')} needs at least {plan.n:,} rows, "
        f"about {plan.events:,} of them events."
    )


def sample_sentence(plan: Plan, size: int) -> str:
    """Says whose question this is, since most models are not built to predict."""
    if size >= plan.n:
        verdict = (
            f"the sample is large enough: Riley's criteria ask for {plan.n:,} cases, and it has {size:,}."
        )
    else:
        verdict = f"Riley's criteria ask for {plan.n:,} cases, and the sample has {size:,}."
        if size < max(plan.criteria["shrinkage"], plan.criteria["optimism"]):
            verdict += " Fewer predictors, or shrinking the model, would lessen the overfitting."
    return f"For predicting new cases, {verdict} Estimating or testing an odds ratio does not need this."


def plan_sheet(plan: Plan, size: int | None = None) -> Sheet:
    """`size` is that of a sample to judge."""
    aims = {
        "shrinkage": f"Little overfitting: a calibration slope of {plain(plan.shrinkage)} or more",
        "optimism": f"Nagelkerke's R² flattered by {MARGIN:g} at most",
        "risk": f"The overall risk known to within ±{MARGIN:g}",
    }
    rows = [
        [Cell(aims[key]), figure(n, count), *([Cell("Yes" if size >= n else "No")] if size else [])]
        for key, n in plan.criteria.items()
    ]
    headings = [Heading("Criterion"), Heading("Needs"), *([Heading("Met", is_text=True)] if size else [])]
    if plan.assumed:
        lack = "so many parameters could give the fit's own by chance" if size else "none was given"
        source = f", the usual guess of {UNKNOWN_FIT:.0%} of the highest possible, since {lack}"
    elif plan.auc is not None:
        source = f", from an AUC of {plain(plan.auc)}"
    else:
        source = ", the fit's own less its optimism" if size else ""
    note = (
        f"For {counted(plan.parameters, 'candidate parameter')}, an event rate of "
        f"{prevalence_text(plan.prevalence)} and a Cox-Snell R² of {number(plan.r2, 3)}{source}. "
        "By Riley and others (2019)."
    )
    return Sheet("Sample size for a prediction model", headings, rows, note)


def plan_record(plan: Plan) -> dict[str, object]:
    settings = {name: getattr(plan, name) for name in ("parameters", "prevalence", "r2", "auc", "shrinkage")}
    return {"n": plan.n, "events": plan.events, "criteria": plan.criteria, **settings}
