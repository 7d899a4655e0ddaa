"""Rows in and out: from the file to the rows that a model was fitted to and tested on."""

from dataclasses import dataclass

import numpy as np

from ...errors import listed, quoted
from ...evaluate.assessment import Assessment
from ...explain.numbers import count, percent
from ...explain.sheet import Cell, Heading, Sheet, figure
from ...infer.imputation import incomplete_rows
from ...model.fitting import every_case
from ...prepare.replay import imputed_copies
from ...table.rounding import LEAST_GROUP, is_small
from ...table.table import Table


@dataclass(frozen=True)
class Flow:
    """The first three fields count rows, and the others `unit`s. Reasons that lose none are absent."""

    read: int
    unusable: dict[str, int]  # by reason
    usable: int
    unit: str  # what a usable row holds: itself, or several individuals or trials
    units: int
    unfitted: dict[str, int]  # by reason
    fitted: int
    held_out: int | None
    tested: int
    incomplete: bool  # whether any row was left out for a missing value
    imputed: int = 0  # of those fitted, the rows that lack a predictor

    @classmethod
    def of(cls, source: Table, assessment: Assessment) -> "Flow":
        model, held_out = assessment.model, assessment.held_out
        spec, table = model.spec, model.table
        split = assessment.split.columns if assessment.split else ()
        roles = dict.fromkeys([spec.outcome, *split, *([spec.weighting.column] if spec.weighting else ())])
        gaps = table.frame[list(roles)].isna().to_numpy()
        placed = np.asarray(~gaps.any(axis=1))
        lacking = np.bincount(gaps[~placed].argmax(axis=1), minlength=len(roles)).tolist()  # by first gap
        cases = every_case(table, spec, model.cases.classes)
        cases = cases.where(placed[cases.rows])
        usable = int(np.count_nonzero(np.bincount(cases.rows)))
        unusable = {
            "that are imputed copies": (copies := imputed_copies(source, table.steps)),
            "removed by a filter": len(source) - copies - len(table),
            **{f"with {quoted(name)} missing": rows for name, rows in zip(roles, lacking, strict=True)},
            f"with {'no trials' if spec.has_trials else 'a weight of 0'}": int(placed.sum()) - usable,
        }
        held = held_out.size if held_out else 0
        needed = listed(
            [
                "a predictor",
                *["the cluster"] * bool(spec.cluster),
                *["the group"] * bool(spec.groups),
                *["the stratum"] * bool(spec.strata),
            ],
            last="or",
        )
        unfitted = {
            "outside the model's subset": cases.size - assessment.offered.size - held,
            "set aside for testing": held,
            f"with {needed} missing": assessment.offered.size - model.cases.size,
        }
        tested = held_out.where(model.design.usable(model.frame_of(held_out))).size if held_out else 0
        return cls(
            len(source),
            {reason: rows for reason, rows in unusable.items() if rows},
            usable,
            spec.sample_design.noun,
            cases.size,
            {reason: rows for reason, rows in unfitted.items() if rows},
            model.cases.size,
            None if held_out is None else held,
            tested,
            not placed.all() or assessment.offered.size > model.cases.size,
            incomplete_rows(model) if model.is_pooled else 0,
        )


def flow_sheet(flow: Flow) -> Sheet:
    def total(label: str, number: int) -> list[Cell]:
        return [Cell(label, strong=True), figure(number, count, strong=True)]

    def losses(by_reason: dict[str, int]) -> list[list[Cell]]:
        return [[Cell(f"\u2003less those {why}"), figure(lost, count)] for why, lost in by_reason.items()]

    units = f"{flow.unit.title()}s"
    rows = [total("Rows in the data", flow.read), *losses(flow.unusable)]
    if flow.unit != "row":
        rows.append(total(f"{units} in the {flow.usable:,} usable rows", flow.units))
    rows += [
        *losses(flow.unfitted),
        total(f"{units} used for {'fitting' if flow.held_out is None else 'training'}", flow.fitted),
    ]
    if flow.imputed:
        rows.append([Cell("\u2003of which rows with a predictor imputed"), figure(flow.imputed, count)])
    if flow.held_out is not None:
        rows.append(total(f"{units} scored in the test", flow.tested))
    unscored = (flow.held_out or 0) - flow.tested
    note = f"Of those set aside, {unscored:,} had a missing or unseen value and no score." if unscored else ""
    return Sheet("Rows in and out", [Heading(""), Heading("Number")], rows, note)


def missing_sheet(assessment: Assessment, with_rows: bool) -> Sheet | None:
    """Of each predictor, before any gap is filled. None where nothing is missing."""
    model, offered = assessment.model, assessment.offered
    gaps = {
        name: int(offered.individuals[model.table.column(name).isna().to_numpy()[offered.rows]].sum())
        for name in model.inputs
    }
    if not any(gaps.values()):
        return None
    # The others' rows are counted as left out.
    filled = set(model.inputs) if model.is_pooled else {name for step in model.learnt for name in step.inputs}
    rows = [
        [Cell(model.naming.full(name)), figure(missing, count), figure(missing / offered.size, percent)]
        if with_rows or name not in filled or not is_small(missing)
        else [Cell(model.naming.full(name)), Cell(f"fewer than {LEAST_GROUP}"), Cell()]
        for name, missing in gaps.items()
    ]
    note = f"Among the {offered.size:,} offered for fitting, before any was filled in or left out."
    return Sheet("Missing values", [Heading("Predictor"), Heading("Missing"), Heading("Share")], rows, note)
