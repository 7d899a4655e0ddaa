"""`--show diagnostics`: the verdict list, and the tables behind it."""

from argparse import Namespace
from dataclasses import asdict

from core.design.terms import term_name
from core.diagnose.check import Check
from core.diagnose.collinearity import Collinearity
from core.diagnose.diagnosis import diagnose
from core.diagnose.events import Events
from core.diagnose.influence import Influence
from core.diagnose.interactions import Interactions
from core.diagnose.linearity import Linearity
from core.diagnose.missing import Missing
from core.diagnose.residuals import Residuals
from core.evaluate.assessment import Assessment
from core.explain.diagnosis import STATUS_NAMES, diagnosis_basis, diagnosis_verdict, findings
from core.explain.diagnosis_sheets import MOST_LISTED, check_sheet

from ..output import Output

# Every key is always there: null where its check does not apply.
_KEYS = (
    "events_per_coefficient",
    "vif",
    "linearity",
    "interactions",
    "max_leverage",
    "max_cook",
    "max_abs_standardized_residual",
    "rows",
    "binned_residuals",
    "missing",
)


def show(assessment: Assessment, options: Namespace) -> Output:
    diagnosis = diagnose(assessment)
    lines = findings(diagnosis)
    data: dict[str, object] = dict.fromkeys(_KEYS)
    data["checks"] = [
        {
            "name": line.key,
            "status": line.check.status,
            "message": line.sentence,
            "remedies": [remedy.label for remedy in line.check.remedies],
        }
        for line in lines
    ]
    for check in diagnosis.checks.values():
        data |= _figures(check)
    verdicts = [
        f"Diagnostics. {diagnosis_verdict(diagnosis)} {diagnosis_basis(diagnosis.model)}",
        *(f"[{STATUS_NAMES[line.check.status]}] {line.title}: {line.sentence}" for line in lines),
    ]
    sheets = filter(None, (check_sheet(check, diagnosis.model) for check in diagnosis.checks.values()))
    return Output({"diagnostics": data}, ["\n".join(verdicts), *sheets])


def _figures(check: Check) -> dict[str, object]:
    match check:
        case Events():
            return {"events_per_coefficient": check.per_coefficient}
        case Collinearity():
            return {"vif": check.terms.drop(columns="label")}
        case Linearity():
            tests = [
                {"term": one.alternative.name, "outcome": one.outcome, **asdict(one.score_test)}
                for one in check.shapes
            ]
            return {"linearity": tests}
        case Interactions():
            tests = [
                {"term": term_name(one.term), "outcome": one.outcome, **asdict(one.score_test)}
                for one in check.pairs
            ]
            return {"interactions": tests}
        case Influence():
            rows = check.rows.head(MOST_LISTED)
            return {
                "max_leverage": check.max_leverage,
                "max_cook": check.max_cook,
                "max_abs_standardized_residual": check.max_abs_residual,
                "rows": rows.assign(row=rows.row_id + 1).drop(columns="row_id"),
            }
        case Residuals():
            tests = [
                {"outcome": one.outcome, **asdict(one.score_test), "bins": one.bins} for one in check.fits
            ]
            return {"binned_residuals": tests}
        case Missing():
            test = asdict(check.score_test) if check.score_test else {}
            return {"missing": {"lost": check.lost, "by_column": check.by_column, **test}}
    return {}
