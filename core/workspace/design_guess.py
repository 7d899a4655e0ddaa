"""What the columns suggest about how the rows were collected. It is offered, and never assumed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import Notice, listed, quoted
from ..model.identifiers import recurs, repeated_ids_notice
from ..table.cases import Weighting
from ..table.columns import as_numbers
from ..table.outcome import MOST_CLASSES
from ..table.profile import ID_LIKE, ColumnProfile
from .study_design import DesignKind, StudyDesign
from .workspace import Workspace

_FEWEST_SETS = 10


def _named(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(^|[\W_])({words})\d*($|[\W_])")


# "weight" alone is more often a body's.
_SURVEY_WEIGHT = _named(
    r"(sampl(e|ing)|survey|design|final|pop|person)[\W_]?(weights?|wg?t)|p[\W_]?weight|pspwght|dweight|anweight"
    r"|wt(mec|int)\w+|wtssall|wtssps|wtfa|llcpwt|perwt|perweight"
)
_ANY_WEIGHT = _named(r"weights?|wts?|wgt|pw|w")
_STRATA = _named(r"strat(a|um)?|sdmvstra|vstrat|ststr|varstr")
_CLUSTER = _named(r"psu|sdmvpsu|vpsu|varpsu|cluster")
_SETS = _named(r"strat(a|um)|set|setid|pair|pairid|match|matched|matchid|subclass")
_FREQUENCY = re.compile(r"(?i)freq|frequency|count|counts|n")
_TRIALS = re.compile(r"(?i)n|total|trials|size|n[\W_]?(total|trials)|tested|exposed|at[\W_]?risk")

Profiles = Mapping[str, ColumnProfile]


@dataclass(frozen=True)
class Suggestion:
    design: StudyDesign
    notice: Notice  # what the columns show
    label: str  # of the button that accepts it


def suggested_design(workspace: Workspace, profiles: Profiles) -> Suggestion | None:
    """None where the rows look independent, or the user has said how they came."""
    if workspace.design.columns or workspace.design.is_confirmed:
        return None
    columns = _open_columns(workspace, profiles)
    guesses = (guess(workspace, columns) for guess in (_survey, _matched, _trials, _frequencies, _grouped))
    return next(filter(None, guesses), None)


def first_design(workspace: Workspace, profiles: Profiles, kind: DesignKind) -> StudyDesign:
    """The user has chosen the kind. Its columns are filled in where their names or cells tell."""
    columns, group = _open_columns(workspace, profiles), workspace.design.group
    if kind == "independent":
        return StudyDesign()
    if kind == "survey":
        found = _survey_columns(columns, sure=True)
    else:
        guesses = {"matched": (_matched,), "counts": (_trials, _frequencies), "grouped": (_grouped,)}[kind]
        guessed = next(filter(None, (guess(workspace, columns) for guess in guesses)), None)
        found = guessed.design if guessed else StudyDesign(kind)
    # A survey's cluster numbers start again in each stratum, and name nothing on their own.
    keeps = group and not (found.group or workspace.design.strata or group in found.columns)
    return replace(found, group=group) if keeps else found


def _open_columns(workspace: Workspace, profiles: Profiles) -> list[ColumnProfile]:
    return [
        p for p in profiles.values() if p.name != workspace.outcome and p.distinct > 1 and p.kind != "date"
    ]


def _first(columns: list[ColumnProfile], pattern: re.Pattern[str], *taken: str | None) -> str | None:
    return next((p.name for p in columns if pattern.search(p.name) and p.name not in taken), None)


def _survey_columns(columns: list[ColumnProfile], *, sure: bool) -> StudyDesign:
    numbers, strata = [p for p in columns if p.kind == "numeric"], _first(columns, _STRATA)
    cluster = _first(columns, _CLUSTER, strata)
    weights = _first(numbers, _SURVEY_WEIGHT, strata, cluster)
    if weights is None and ((strata and cluster) or (sure and (strata or cluster))):
        weights = _first(numbers, _ANY_WEIGHT, strata, cluster)
    return StudyDesign("survey", cluster, Weighting("sampling", weights) if weights else None, strata)


def _survey(workspace: Workspace, columns: list[ColumnProfile]) -> Suggestion | None:
    design = _survey_columns(columns, sure=False)
    if design.weighting is None:
        return None
    roles = {"weights": design.weighting.column, "strata": design.strata, "clusters": design.group}
    found = listed(f"{role} in {quoted(name)}" for role, name in roles.items() if name)
    message = (
        f"This looks like a survey, with {found}. Taking its rows as a simple sample gives wrong estimates "
        "and p-values."
    )
    return Suggestion(design, Notice("survey_columns", message, design.columns, True), "Treat as a survey")


def _matched(workspace: Workspace, columns: list[ColumnProfile]) -> Suggestion | None:
    table, outcome = workspace.table, workspace.outcome
    if outcome is None or workspace.event is None:
        return None
    possible = [
        p
        for p in columns
        if _FEWEST_SETS <= p.distinct <= len(table) / 2 and (p.unsuited == ID_LIKE or _SETS.search(p.name))
    ]
    if not possible or table.column(outcome).nunique() != 2:
        return None
    classes = pd.factorize(table.column(outcome))[0]
    for profile in possible:
        sets = pd.factorize(table.column(profile.name))[0]
        sizes = [
            np.bincount(sets[(sets >= 0) & (classes == one)], minlength=profile.distinct) for one in (0, 1)
        ]
        # Real files have lost the odd case or control.
        if max(np.mean((cases == 1) & (controls > 0)) for cases, controls in (sizes, sizes[::-1])) >= 0.9:
            message = (
                f"The {profile.distinct:,} values of {quoted(profile.name)} look like matched sets, each "
                "of one case and its controls. Ignoring the matching biases the odds ratios."
            )
            notice = Notice("matched_sets", message, (profile.name,), True)
            return Suggestion(StudyDesign("matched", profile.name), notice, "Treat as matched sets")
    return None


def _trials(workspace: Workspace, columns: list[ColumnProfile]) -> Suggestion | None:
    table, outcome = workspace.table, workspace.outcome
    totals = [p.name for p in columns if p.is_count and _TRIALS.fullmatch(p.name)]
    if not totals or outcome is None or table.kind(outcome) != "numeric":
        return None
    events = as_numbers(table.column(outcome))
    # A few small codes, such as grades 1 to 3, lie below any count too.
    distinct = np.unique(events[np.isfinite(events)])
    if len(distinct) <= 2 or (len(distinct) <= MOST_CLASSES and distinct[0] > 0 and distinct[-1] <= 5):
        return None
    for name in totals:
        if not (events > as_numbers(table.column(name))).any():
            message = (
                f"{quoted(outcome)} never exceeds {quoted(name)}, so it may count events out of that many."
            )
            design = StudyDesign("counts", weighting=Weighting("trials", name))
            return Suggestion(design, Notice("trial_counts", message, (name,), True), f"Count out of {name}")
    return None


def _frequencies(workspace: Workspace, columns: list[ColumnProfile]) -> Suggestion | None:
    frame = workspace.table.frame
    for name in (p.name for p in columns if p.is_count and _FREQUENCY.fullmatch(p.name)):
        others = [p for p in columns if p.name != name]
        # A table of counts lists most combinations of a few categories, each once.
        cells = np.prod([float(p.distinct) for p in others]) * MOST_CLASSES
        if others and cells <= 40 * len(frame) and not frame.drop(columns=name).duplicated().any():
            message = (
                f"Each row is another combination of values, and {quoted(name)} looks like how often it "
                "occurred. Until you say so, each row counts once."
            )
            design = StudyDesign("counts", weighting=Weighting("frequency", name))
            return Suggestion(design, Notice("frequencies", message, (name,), True), f"Count rows by {name}")
    return None


def _grouped(workspace: Workspace, columns: list[ColumnProfile]) -> Suggestion | None:
    for profile in columns:
        name, rows = profile.name, len(workspace.table) - profile.missing
        if profile.unsuited == ID_LIKE and recurs(profile.distinct, rows):
            notice = repeated_ids_notice(name, profile.distinct, rows)
            return Suggestion(StudyDesign("grouped", name), notice, f"Cluster by {name}")
    return None
