"""Links that give a whole class the same start, on a sample or one of the host's own tables."""

from dataclasses import replace

from ..errors import InputError, listed, quoted
from ..samples import SAMPLES, hosted_tables, open_sample
from ..table.profile import profile_columns
from ..table.reading import read_table
from ..table.split import RandomSplit
from ..workspace.workspace import Workspace


def open_linked(name: str, seed: str | None = None, models: str | None = None) -> Workspace:
    """The workspace of `?sample=NAME&seed=7&models=none`."""
    if models not in (None, "none"):
        raise InputError(f"A link can say models=none, to start blank, but not models={quoted(str(models))}.")
    if seed is not None and not (seed.isdecimal() and len(seed) <= 10 and int(seed) < 2**32):
        raise InputError(f"A link's seed must be a whole number from 0 to {2**32 - 1:,}, not {quoted(seed)}.")
    workspace = _open(name)
    if seed is not None:
        # A sample's own split column is replaced, and must not become a predictor.
        marks = workspace.split.columns if workspace.split else ()
        workspace = replace(
            workspace, split=RandomSplit(seed=int(seed)), left_out=(*workspace.left_out, *marks)
        )
    return replace(workspace, all_models=(), active_id=0, last_id=0) if models else workspace


def _open(name: str) -> Workspace:
    hosted = hosted_tables()
    if name in hosted:
        table = replace(read_table(hosted[name]), name=name)
        return Workspace.guessed(table, profile_columns(table))
    if name not in SAMPLES:
        known = listed([*hosted, *SAMPLES], most=20)
        raise InputError(f"There is no sample named {quoted(name)}. The samples are {known}.")
    return open_sample(name)
