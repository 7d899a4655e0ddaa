"""Sentences and tables on what a cutoff earns."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...errors import counted, listed, quoted
from ...evaluate.decision import Cell as MatrixCell
from ...evaluate.decision import Decision
from ...evaluate.profit import Payoff, case_values
from ...evaluate.scores import Scores
from ...table.columns import level_name
from ...table.rounding import LEAST_GROUP
from ..numbers import UNDEFINED, count, cutoff_text, fixed, plain
from ..scored_on import observed, on_population, rows_name, set_name, weighting_note
from ..sheet import Cell, Heading, Sheet, figure

_AMOUNTS: dict[MatrixCell, str] = {
    "tp": "a true positive gains",
    "tn": "a true negative gains",
    "fp": "a false positive costs",
    "fn": "a false negative costs",
}


def amount(value: float) -> str:
    """Of money, or whatever the unit is."""
    if np.isnan(value):
        return UNDEFINED
    return fixed(value, 0) if abs(value) >= 1000 else plain(float(f"{value:.4g}") + 0.0)


def stakes(decision: Decision) -> str:
    """Such as "a true positive gains 0.2 × “balance” and a false positive costs 5"."""
    times = f" × {quoted(decision.case_value)}" if decision.case_value else ""
    return listed(
        (
            f"{words} {plain(decision.amounts[cell])}{times * (cell not in decision.flat)}"
            for cell, words in _AMOUNTS.items()
            if decision.amounts[cell]
        ),
        most=len(_AMOUNTS),
    )


def chosen_on(basis: Scores) -> str:
    rows = observed(basis)
    return f"out-of-fold scores of the {rows}" if basis.row_set == "cross_validated" else f"the {rows}"


def profit_verdict(
    basis: Scores, best: float, scores: Mapping[str, Scores], decision: Decision, pooled: bool = False
) -> str:
    """The best cutoff of the `basis`, and what it earns on rows that had no say in it."""

    def earned(one: Scores) -> str:
        payoff = Payoff.of(one, decision, pooled)
        total = float(payoff.profit(np.array(best)))
        return "" if np.isnan(total) else f"{amount(total)}, or {amount(total / payoff.cases)} a case"

    # Cross-validated scores are of the very rows that chose.
    unseen = (one for one in scores.values() if one.size and (one.row_set in ("test", "external")))
    checks = [f"{on_population(one)} it gives {found}." for one in unseen if (found := earned(one))]
    honest = (
        f"{' '.join(checks)} Those rows did not choose it, so they are the better guide."
        if checks
        else "The same rows chose that cutoff, so expect less from new cases."
    )
    peak = f"profit is highest at a cutoff of {level_name(best)}: {earned(basis)}"
    return f"On {chosen_on(basis)}, {peak}. {honest}"


def value_notes(scores: Mapping[str, Scores], decision: Decision, pooled: bool = False) -> Iterator[str]:
    if not (column := decision.case_value):
        return
    found = [(one, case_values(one, column, pooled)) for one in scores.values()]
    for fault in dict.fromkeys(values.fault for _, values in found if values.fault):
        yield f"There is no profit without the cases' values. {fault}"
    lacking = [
        f"{counted(values.filled, 'row')} ({set_name(one).lower()})"
        for one, values in found
        if values.filled and one.row_set != "cross_validated"
    ]
    if lacking:
        yield f"Where {quoted(column)} is missing, the mean of the other rows stands in: {listed(lacking)}."
    if pooled:
        yield (
            f"Values are averaged over runs of {LEAST_GROUP} rows, so that no total gives one away. "
            "Totals can therefore differ a little from the app's."
        )


def profit_sheet(
    scores: Mapping[str, Scores],
    decision: Decision,
    cutoffs: tuple[float, float],
    classes: Sequence[str],
    pooled: bool = False,
) -> Sheet:
    """`cutoffs` are the one in use and the best."""
    columns = {
        f"At the cutoff, {cutoff_text(cutoffs[0])}": cutoffs[0],
        f"At the best, {level_name(cutoffs[1])}": cutoffs[1],
        f"All predicted {quoted(classes[1])}": -np.inf,
        f"All predicted {quoted(classes[0])}": np.inf,
    }
    rows = []
    for one in filter(lambda one: one.size, scores.values()):
        payoff = Payoff.of(one, decision, pooled)
        totals = payoff.profit(np.array(list(columns.values()))).tolist()
        cells = (
            Cell(amount(total), (total, each), below="" if np.isnan(each) else f"({amount(each)} a case)")
            for total, each in ((total, total / payoff.cases) for total in totals)
        )
        rows.append([Cell(rows_name(one).capitalize()), figure(round(payoff.cases, 6), count), *cells])
    headings = [
        Heading("Rows"),
        Heading("Cases"),
        *(Heading(label, parts=("", "a case")) for label in columns),
    ]
    notes = [
        f"Here {stakes(decision)}.",
        *value_notes(scores, decision, pooled),
        weighting_note(scores.values()),
    ]
    return Sheet("Profit", headings, rows, " ".join(filter(None, notes)))
