"""Links that give a whole class the same start, on a sample or one of the host's own tables."""

from dataclasses import dataclass, replace

from ..errors import InputError, listed, named, quoted
from ..samples import SAMPLES, hosted_tables, open_sample
from ..table.outcome import outcome_levels
from ..table.profile import profile_columns
from ..table.reading import read_table
from ..table.split import RandomSplit
from ..workspace.workspace import Workspace


@dataclass(frozen=True)
class LinkOptions:
    """What may follow `?sample=NAME`, as it is written there."""

    seed: str | None = None
    models: str | None = None
    outcome: str | None = None
    event: str | None = None


def open_linked(name: str, options: LinkOptions) -> Workspace:
    """The workspace of `?sample=NAME&outcome=passed&event=1&seed=7&models=none`."""
    seed, models = options.seed, options.models
    if models not in (None, "none"):
        raise InputError(f"A link can say models=none, to start blank, but not models={quoted(str(models))}.")
    if seed is not None and not (seed.isdecimal() and len(seed) <= 10 and int(seed) < 2**32):
        raise InputError(f"A link's seed must be a whole number from 0 to {2**32 - 1:,}, not {quoted(seed)}.")
    workspace = _open(name)
    try:
        if options.outcome is not None:
            workspace = _with_outcome(workspace, options.outcome)
        if options.event is not None:
            workspace = _with_event(workspace, options.event)
    except InputError as error:
        raise InputError(f"This link does not suit {quoted(workspace.table.name)}. {error}") from error
    if seed is not None:
        # A sample's own split column is replaced, and must not become a predictor.
        marks = workspace.split.columns if workspace.split else ()
        workspace = replace(
            workspace, split=RandomSplit(seed=int(seed)), left_out=(*workspace.left_out, *marks)
        )
    return replace(workspace, all_models=(), active_id=0, last_id=0) if models else workspace


def _with_outcome(workspace: Workspace, outcome: str) -> Workspace:
    outcome_levels(workspace.table, outcome)  # refuses what cannot be one
    if workspace.split and outcome in workspace.split.columns:
        raise InputError(f"{quoted(outcome)} marks the training and test rows, so it cannot be the outcome.")
    return workspace.with_outcome(profile_columns(workspace.table)[outcome])


def _with_event(workspace: Workspace, event: str) -> Workspace:
    outcome = workspace.outcome
    if outcome is None:
        raise InputError("It names an event, so it must also name the outcome, as outcome=COLUMN.")
    levels = outcome_levels(workspace.table, outcome)
    if len(levels) > 2:
        raise InputError(f"Only an outcome with two values has an event, and {quoted(outcome)} has more.")
    if event not in levels:
        raise InputError(
            f"The event of {quoted(outcome)} is {named(levels, last='or')}, not {quoted(event)}."
        )
    return workspace.with_event(event)


def _open(name: str) -> Workspace:
    hosted = hosted_tables()
    if name in hosted:
        table = replace(read_table(hosted[name]), name=name)
        return Workspace.guessed(table, profile_columns(table))
    if name not in SAMPLES:
        known = listed([*hosted, *SAMPLES], most=20)
        raise InputError(f"There is no sample named {quoted(name)}. The samples are {known}.")
    return open_sample(name)
