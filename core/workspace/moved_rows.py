"""Carrying what a workspace says about single rows over to another version of its file, or of its steps."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, listed, quoted
from ..table.cases import TRIAL_CLASSES, Cases, cases_of
from ..table.outcome import outcome_levels
from ..table.references import references
from ..table.row_matching import Hashes, fingerprints, matched_rows, paired
from ..table.sides import Drawn, KeptSides, Packed, training_shares
from ..table.split import GroupSplit, RandomSplit, divided
from ..table.table import Table
from .following import with_each_model
from .workspace import SavedModel, Workspace

_MOST_ABSENT = 500_000  # rows whose sides are remembered while the file lacks them


def with_moved_rows(
    before: Workspace, after: Workspace, places: Ints | None = None
) -> tuple[Workspace, list[str]]:
    """`after` has the new file. The sentences say which left-out rows have moved or gone.

    `places` are given where the user has added or removed a whole table, whose rows are then forgotten.
    """
    if places is not None and len(before.source) == len(after.source) and (places >= 0).all():
        return after, []
    models = (*before.all_models, *before.waiting)
    split = after.split or after.waiting_choices.split
    is_random = isinstance(split, RandomSplit | GroupSplit)
    if not is_random and not any(m.spec.subset.excluded or m.spec.subset.absent for m in models):
        return after, []
    moves, sentences = _Moves(before.source, after.source, places), list[str]()
    after = with_each_model(after, lambda model: _with_excluded(model, moves, sentences))
    if isinstance(split, RandomSplit | GroupSplit):
        split = replace(split, kept=_kept_sides(before, after, split, moves))
        if after.split:
            return replace(after, split=split), sentences
        after = replace(after, waiting_choices=replace(after.waiting_choices, split=split))
    return after, sentences


def with_same_sides(before: Workspace, after: Workspace) -> Workspace:
    """`after` has other steps. With other rows, outcomes or groups, the seed would deal afresh."""
    split, old, new = after.split, before.table, after.table
    if not (isinstance(split, RandomSplit | GroupSplit) and before.split and after.has_data):
        return after
    named = (*split.columns, *references(tuple(_all_drawn(before, split))))
    deciding = [name for name in named if name in old.frame and name in new.frame]
    if old.select(deciding).equals(new.select(deciding)):
        return after
    moves = _Moves(before.source, after.source, np.arange(len(after.source)))
    split = replace(split, kept=_kept_sides(before, after, split, moves))
    for drawn in _all_drawn(after, split) if split.kept else ():
        trained, tested = (share := _shares(after, split, drawn)) > 0, share < 1
        if trained.any() != tested.any():
            raise InputError(
                f"This would leave no {'test' if trained.any() else 'training'} rows. Turn the split off, "
                "make this change, and then split the rows that are left."
            )
    return replace(after, split=split)


def forgetting_rows(workspace: Workspace) -> Workspace:
    """Without kept sides and fingerprints, each of which is about one person."""

    def forgetting(model: SavedModel) -> SavedModel:
        return replace(model, spec=replace(model.spec, subset=replace(model.spec.subset, absent=())))

    if isinstance(workspace.split, RandomSplit | GroupSplit):
        workspace = replace(workspace, split=replace(workspace.split, kept=None))
    return with_each_model(workspace, forgetting)


class _Moves:
    def __init__(self, old: Table, new: Table, places: Ints | None) -> None:
        self.old, self.new = old, new
        self.places = matched_rows(old, new) if places is None else places
        self.remembers = places is None  # the rows that have gone
        self._arrived = np.flatnonzero(np.bincount(self.places + 1, minlength=len(new) + 1)[1:] == 0)

    def returned(self, absent: Hashes) -> Ints:
        """The place in the new file of each of these rows, which the old one lacked, or -1."""
        if not len(absent):
            return np.empty(0, int)
        return np.asarray(np.append(self._arrived, -1)[paired(absent, fingerprints(self.new, self._arrived))])


def _with_excluded(model: SavedModel, moves: _Moves, sentences: list[str]) -> SavedModel:
    subset = model.spec.subset
    rows = np.array([row for row in subset.excluded if 0 <= row < len(moves.old)], int)
    absent = np.array([one % 2**64 for one in subset.absent], np.uint64)
    places, back = moves.places[rows], moves.returned(absent)
    excluded = tuple(sorted(int(place) for place in (*places, *back) if place >= 0))
    still_absent = (*absent[back < 0].tolist(), *fingerprints(moves.old, rows[places < 0]).tolist())
    name = quoted(model.name)
    if len(gone := rows[places < 0]):
        sentences.append(f"{name} left out {_numbers(gone)}, which this file does not seem to have.")
    if (back >= 0).any() or (places != rows)[places >= 0].any():
        sentences.append(f"{name} leaves out the same rows as before: now {_numbers(np.array(excluded))}.")
    return replace(
        model, spec=replace(model.spec, subset=replace(subset, excluded=excluded, absent=still_absent))
    )


def _numbers(rows: Ints) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(str(row + 1) for row in rows.tolist())}"


def _kept_sides(
    before: Workspace, after: Workspace, split: RandomSplit | GroupSplit, moves: _Moves
) -> KeptSides | None:
    """None where the seed alone gives every row the side that it had."""
    kept = split.kept_sides
    absent = kept.absent.first(_MOST_ABSENT).astype(np.uint64) if kept else np.empty(0, np.uint64)
    places = np.concatenate([moves.places, moves.returned(absent)])
    gone = np.flatnonzero(places < 0)
    gone = gone[(gone >= len(moves.old)) | moves.remembers][:_MOST_ABSENT]
    absent = np.concatenate(
        [
            fingerprints(moves.old, gone[gone < len(moves.old)]),
            absent[gone[gone >= len(moves.old)] - len(moves.old)],
        ]
    )
    found, as_seeded = [], not len(gone) and bool(after.split) and not after.waiting_steps
    for drawn in _all_drawn(before, split):
        old = kept.shares_of(drawn, len(places)) if kept else np.full((len(places), drawn.width), np.nan)
        if before.split:
            now = _shares(before, split, drawn)
            old[: len(now)] = np.where(np.isnan(now), old[: len(now)], now)
        new = np.full((len(moves.new), drawn.width), np.nan)
        new[places[places >= 0]] = old[places >= 0]
        if as_seeded:
            seeded = _shares(after, replace(split, kept=None), drawn)
            compared = ~np.isnan(new) & ~np.isnan(seeded)
            as_seeded = bool((new == seeded)[compared].all() and (compared.any() or np.isnan(new).all()))
        found.append((drawn, Packed.of(np.concatenate([new, old[gone]]).ravel())))
    return None if as_seeded else KeptSides(split.settings, split.columns, tuple(found), Packed.of(absent))


def _all_drawn(workspace: Workspace, split: RandomSplit | GroupSplit) -> list[Drawn]:
    if split.columns:
        return [Drawn()]
    earlier = [drawn for drawn, _ in split.kept_sides.shares] if split.kept_sides else []
    used = [Drawn(m.spec.outcome, m.spec.weighting) for m in (*workspace.all_models, *workspace.waiting)]
    return list(dict.fromkeys([*earlier, *used, *([Drawn(workspace.outcome)] if workspace.outcome else [])]))


def _shares(workspace: Workspace, split: RandomSplit | GroupSplit, drawn: Drawn) -> Floats:
    """Shape (rows of the file, width); NaN for a row without a side."""
    table, shares = workspace.table, np.full(len(workspace.source) * drawn.width, np.nan)
    with suppress(InputError):  # this table cannot be divided so
        if drawn.outcome is None:
            cases = Cases.of_every_row(table)
        else:
            classes = TRIAL_CLASSES if drawn.width > 1 else tuple(outcome_levels(table, drawn.outcome))
            cases = cases_of(table, drawn.outcome, classes, drawn.weighting)
        shares[drawn.places(table, cases)] = training_shares(cases, divided(split, drawn, table, cases))
    return shares.reshape(-1, drawn.width)
