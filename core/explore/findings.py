"""What a careful analyst would catch before fitting, each with its remedies."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ..errors import InputError, Notice, counted, listed, named, quoted
from ..jobs import Progress, stage, unwatched
from ..model.editing import factor_columns
from ..model.identifiers import id_notice, recurs, repeated_ids_notice
from ..model.methods import LOGIT
from ..prepare.columns import ChangeKind, MarkMissing
from ..prepare.conditions import DropDuplicates
from ..prepare.steps import Preparation
from ..table.columns import as_categorical, level_name, levels_of
from ..table.profile import ID_LIKE, ColumnProfile
from ..table.step import LearntStep
from ..table.table import Table
from ..workspace.design_guess import Suggestion, suggested_design
from ..workspace.imputing import imputation_remedy
from ..workspace.remedies import AddSteps, LeaveOut, Refit, Remedy, UseCutoff, UseDesign, UseGroups
from ..workspace.study_design import StudyDesign
from ..workspace.workspace import Workspace, has_event
from .suspects import (
    gives_away,
    is_pasted_twice,
    looks_like_codes,
    sentinels,
    unlikely_duplicates,
    zeros_are_baselines,
    zeros_stand_apart,
)
from .view import view_of

RARE_SHARE = 0.05
_FEW_EVENTS = 100
_COSTLY_GAPS = 0.1
_MOST_BUTTONS = 8


@dataclass(frozen=True)
class Finding:
    """Something amiss in the data, and the clicks that would mend it."""

    notice: Notice
    remedies: tuple[Remedy, ...]


@dataclass(frozen=True)
class _Screening:
    """What the cells of one table show, whatever the models."""

    giveaways: dict[str, str]
    zeros: dict[str, int]
    sentinels: dict[str, tuple[str, ...]]
    codes: list[str]
    duplicates: int
    entered_twice: bool  # the duplicates share an ID, or copy a run of rows


_SCREENINGS: WeakKeyDictionary[Table, dict[str | None, _Screening]] = WeakKeyDictionary()


def findings(
    workspace: Workspace, profiles: Mapping[str, ColumnProfile], progress: Progress = unwatched
) -> list[Finding]:
    """The gravest first. `profiles` are those of the prepared table."""
    screenings = _SCREENINGS.setdefault(workspace.table, {})
    if workspace.outcome not in screenings:
        screenings[workspace.outcome] = _screened(workspace.table, workspace.outcome, profiles, progress)
    screening = screenings[workspace.outcome]
    active = workspace.active.spec if workspace.active else None
    other_roles = {workspace.outcome, *workspace.reserved, *(active.roles if active else ())}
    # A column that a model uses counts, even if it is no longer on offer.
    open_ = (set(profiles) - other_roles) | set(active.predictors if active else ())
    factors = factor_columns(active) if active else []
    suggestion = suggested_design(workspace, profiles)
    if suggestion:
        open_ -= set(suggestion.design.columns)
    zeros = {name: rows for name, rows in screening.zeros.items() if name in open_}
    group = suggestion.design.group if suggestion else workspace.group_column
    if group and group in profiles:
        table, people = workspace.table, profiles[group].distinct
        zeros = {
            name: rows
            for name, rows in zeros.items()
            if not zeros_are_baselines(table.column(name), table.column(group), people)
        }
    return [
        *([_design(suggestion)] if suggestion else ()),
        *(_giveaway(workspace, name, how) for name, how in screening.giveaways.items() if name in open_),
        *(_identifier(workspace, p) for p in profiles.values() if p.unsuited == ID_LIKE and p.name in open_),
        *_zeros(zeros),
        *_sentinels({name: codes for name, codes in screening.sentinels.items() if name in open_}),
        # One person's visits, a set's controls and a cluster's respondents can well agree in every column.
        *(() if suggestion or workspace.design.kind != "independent" else _duplicates(screening)),
        *_codes([name for name in screening.codes if name in open_ and name not in factors]),
        *_costly_gaps(workspace, profiles),
        *_rare_event(workspace, profiles),
    ]


def _screened(
    table: Table, outcome: str | None, profiles: Mapping[str, ColumnProfile], progress: Progress
) -> _Screening:
    unique = any(profile.distinct == len(table) for profile in profiles.values())
    repeats = 0 if unique else unlikely_duplicates(table.frame)
    has_id = any(profile.unsuited == ID_LIKE for profile in profiles.values())
    screening = _Screening(
        {}, {}, {}, [], repeats, bool(repeats) and (has_id or is_pasted_twice(table.frame))
    )
    numeric = [p.name for p in profiles.values() if p.kind == "numeric" and not p.unsuited]
    for at, name in enumerate(numeric):
        stage(progress, 0, 2)(at / len(numeric))
        cells = table.column(name).to_numpy()
        values, counts = np.unique(cells[np.isfinite(cells)], return_counts=True)
        if zeros_stand_apart(values, counts):
            screening.zeros[name] = int(counts[0])
        if found := sentinels(values, counts):
            screening.sentinels[name] = tuple(map(level_name, found))
        elif looks_like_codes(values, counts):
            screening.codes.append(name)
    if outcome and profiles[outcome].two_levels:
        classes = as_categorical(table.column(outcome))
        known = classes.notna().to_numpy()
        events = (classes == levels_of(classes)[1]).to_numpy()[known]
        others = [p.name for p in profiles.values() if p.name != outcome and p.unsuited != ID_LIKE]
        for at, name in enumerate(others):
            stage(progress, 1, 2)(at / len(others))
            if how := gives_away(table.column(name)[known], events):
                screening.giveaways[name] = how
    return screening


def _design(suggestion: Suggestion) -> Finding:
    remedies = [UseDesign(suggestion.label, suggestion.design)]
    if suggestion.design.kind != "grouped":  # a name can mislead, but an ID that recurs is a fact
        remedies.append(UseDesign("No, the rows are independent", StudyDesign(is_confirmed=True)))
    return Finding(suggestion.notice, tuple(remedies))


def _giveaway(workspace: Workspace, name: str, how: str) -> Finding:
    message = (
        f"{quoted(name)} gives the outcome away: {how} alone tells {quoted(str(workspace.outcome))} all but "
        "perfectly. If it is only known afterwards, or defines the outcome, no model should use it."
    )
    return Finding(
        Notice("gives_outcome_away", message, (name,), True), (LeaveOut(f"Leave out {name}", (name,)),)
    )


def _identifier(workspace: Workspace, profile: ColumnProfile) -> Finding:
    name, rows = profile.name, len(workspace.table) - profile.missing
    if workspace.group_column is None and recurs(profile.distinct, rows):
        return Finding(repeated_ids_notice(name, profile.distinct, rows), (UseGroups.of(name),))
    return Finding(id_notice(name), (LeaveOut(f"Leave out {name}", (name,)),))


def _all_or_each(label: str, steps: Mapping[str, Preparation]) -> tuple[Remedy, ...]:
    if len(steps) == 1:
        return (AddSteps(label, tuple(steps.values())),)
    each = [AddSteps(f"Only {name}", (step,)) for name, step in steps.items()]
    return (AddSteps(f"{label} in all {len(steps)}", tuple(steps.values())), *each[:_MOST_BUTTONS])


def _zeros(zeros: Mapping[str, int]) -> Iterator[Finding]:
    if zeros:
        where = listed(f"{quoted(name)} ({counted(rows, 'row')})" for name, rows in zeros.items())
        message = (
            f"Zeros lie far below every other value in {where}. If 0 is not a possible measurement, "
            "it probably means “not measured”."
        )
        steps = {name: MarkMissing(name, ("0",)) for name in zeros}
        yield Finding(
            Notice("suspicious_zeros", message, tuple(zeros), True),
            _all_or_each("Mark zeros as missing", steps),
        )


def _sentinels(found: Mapping[str, tuple[str, ...]]) -> Iterator[Finding]:
    if found:
        where = listed(f"{listed(codes)} in {quoted(name)}" for name, codes in found.items())
        message = f"Some values stand apart from the rest and look like codes for “missing”: {where}."
        steps = {name: MarkMissing(name, codes) for name, codes in found.items()}
        yield Finding(
            Notice("sentinels", message, tuple(found), True), _all_or_each("Mark as missing", steps)
        )


def _duplicates(screening: _Screening) -> Iterator[Finding]:
    """Without a sign that the same cases came twice, they may be real people, and no click deletes them."""
    if not screening.duplicates:
        return
    message = f"An earlier row is repeated exactly in {counted(screening.duplicates, 'row')}. "
    if screening.entered_twice:
        message += "Cases that were entered twice count twice, and make intervals too narrow."
        remedy = AddSteps("Leave out the repeats", (DropDuplicates(),))
        yield Finding(Notice("duplicated_rows", message), (remedy,))
    else:
        message += (
            "Different people can give the same values, and this file has no ID to tell. If your records "
            "show that cases were entered twice, leave the repeats out under Prepare."
        )
        yield Finding(Notice("duplicated_rows", message), ())


def _codes(names: list[str]) -> Iterator[Finding]:
    if names:
        message = (
            f"Only a few small whole numbers occur in {named(names)}. If they are codes for categories, "
            "a model should not treat them as amounts."
        )
        steps = {name: ChangeKind(name, "categorical") for name in names}
        yield Finding(
            Notice("integer_codes", message, tuple(names)), _all_or_each("Treat as categories", steps)
        )


def _costly_gaps(workspace: Workspace, profiles: Mapping[str, ColumnProfile]) -> Iterator[Finding]:
    table, model = workspace.table, workspace.active
    if model is None or model.spec.imputation:
        return
    learnt = {step.output for step in table.steps if isinstance(step, LearntStep)}
    gappy = [
        p for p in profiles.values() if p.name in model.spec.predictors and p.missing and p.name not in learnt
    ]
    lost = int(table.frame[[profile.name for profile in gappy]].isna().any(axis=1).sum())
    if lost <= _COSTLY_GAPS * len(table):
        return
    gappy.sort(key=lambda profile: -profile.missing)
    worst = tuple(p.name for p in gappy if p.missing > _COSTLY_GAPS * len(table)) or (gappy[0].name,)
    message = (
        f"Missing cells cost {quoted(model.name)} {lost:,} of {counted(len(table), 'row')}, most of all "
        f"in {named(worst)}. The rows that are left may not be typical."
    )
    remedies = (*imputation_remedy(table, model.spec), LeaveOut(f"Leave out {listed(worst, 3)}", worst))
    yield Finding(Notice("many_missing", message, worst), remedies)


def _rare_event(workspace: Workspace, profiles: Mapping[str, ColumnProfile]) -> Iterator[Finding]:
    outcome, model = workspace.outcome, workspace.active
    if not outcome or workspace.event not in profiles[outcome].two_levels or workspace.cutoff != 0.5:
        return
    # With a prevalence or sampling weights, the rows' own rate is not the one that the model predicts.
    if model and (
        not has_event(model.spec)
        or model.spec.prevalence is not None
        or model.spec.sample_design.has_sampling_weights
    ):
        return
    weighting = model.spec.weighting if model else None
    try:
        view = view_of(workspace.table, outcome, workspace.event, weighting, workspace.split)
    except InputError:  # a faulty split or weight is reported where it is chosen
        return
    totals = view.cases.class_totals
    if not 0 < totals.min() < RARE_SHARE * totals.sum():
        return
    message = (
        f"{view.class_names[int(totals.argmin())]} is rare: {totals.min():,.0f} of {view.rows}. "
        "At a cutoff of 0.5 a model may hardly ever predict it, and yet its accuracy will look good."
    )
    rate = totals[1] / totals.sum()
    cutoff = float(f"{rate:.2g}") if rate < 0.5 else round(1 - float(f"{1 - rate:.2g}"), 15)
    remedies: list[Remedy] = [UseCutoff(f"Set the cutoff to the event rate, {level_name(cutoff)}", cutoff)]
    if model and totals.min() < _FEW_EVENTS and model.spec.method == LOGIT.name and not model.spec.robust:
        message += " With so few, Firth's method gives less biased odds ratios."
        remedies.append(Refit("Fit with Firth's method", "Firth", replace(model.spec, method="firth")))
    yield Finding(Notice("rare_event", message, (outcome,)), tuple(remedies))
