"""A workspace without its rows, whose models can still score new ones."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace

import pandas as pd

from ...errors import InputError, Notice, quoted
from ...evaluate.assessment import assess
from ...evaluate.validation import Validation
from ...jobs import Progress, stage, unwatched
from ...model.made_columns import steps_with_made
from ...predict.stored_model import StoredModel
from ...prepare.corrections import CorrectCell, for_new_rows
from ...prepare.replay import columns_read
from ...table.overlap import Fingerprint
from ...table.reading import ColumnReading, FileTable, Reading, ReadOptions, reading_of
from ...table.reading.options import ColumnOptions
from ...table.reading.precedent import FileConventions
from ...table.reading.scales import size_of
from ...table.reading.vocabulary import MISSING_ANYWHERE
from ...table.references import references
from ...table.rounding import Rounding
from ...table.table import Table
from ..labels import ColumnLabels, Labels
from ..moved_rows import forgetting_rows
from ..workspace import SavedModel, Workspace


def without_data(workspace: Workspace, progress: Progress = unwatched) -> tuple[Workspace, list[Notice]]:
    """With the models of the current outcome, and a notice for each that cannot be fitted."""
    if not workspace.has_data:
        return _without_cases(workspace), []
    fits: dict[int, StoredModel] = {}
    notices = []
    for at, model in enumerate(workspace.models):
        fitting = stage(progress, at, len(workspace.models))
        fitting(0)
        try:
            fits[model.id] = StoredModel.of(assess(workspace.table, model.spec, workspace.split, fitting))
        except InputError as error:
            notices.append(Notice("not_fitted", f"{quoted(model.name)} is left out. {error}", serious=True))
    if not fits:
        raise InputError("Without the data a project holds only fitted models, and there is none yet.")
    models = tuple(_without_fingerprints(model) for model in workspace.models if model.id in fits)
    # Built up from nothing, so that a field added to the workspace later cannot carry rows in.
    bare = Workspace(
        _layout(workspace, models, tuple(fits.values())),
        tuple(step for step in workspace.steps if not isinstance(step, CorrectCell)),
        workspace.outcome,
        workspace.event,
        workspace.split,
        models,
        workspace.active_id,
        workspace.last_id,
        workspace.cutoff,
        decision=workspace.decision,
        validation=Validation(group_column=workspace.validation.group_column),
        design=workspace.design,
        fits=tuple(fits.items()),
        prevalences=tuple(one for one in workspace.prevalences if one.outcome == workspace.outcome),
        labels=_labels_needed(workspace, models, tuple(fits.values())),
    )
    return _without_cases(forgetting_rows(bare)), notices


def _labels_needed(
    workspace: Workspace, models: tuple[SavedModel, ...], fits: tuple[StoredModel, ...]
) -> Labels:
    """Of the columns that the models name. That of a level which they do not know could point at someone."""
    table, named = workspace.table, set(_texts((fits, models)))
    used = dict.fromkeys([*references(models), *(name for fit in fits for name in fit.inputs)])
    factors = {name for model in models for name in model.spec.categorical}

    def needed(one: ColumnLabels) -> ColumnLabels:
        is_number = table.kind(one.column) == "numeric" and one.column not in factors
        return replace(one, levels=tuple(pair for pair in one.levels if is_number or pair[0] in named))

    labelled = (name for name in used if name in table.labels or name in table.level_labels)
    return tuple(needed(ColumnLabels.of(table, name)) for name in labelled if name in table.frame)


def _without_fingerprints(model: SavedModel) -> SavedModel:
    """They could confirm a guess at a row of the file that it was updated on."""
    updates = tuple(replace(one, rows=Fingerprint()) for one in model.spec.updates)
    return replace(model, spec=replace(model.spec, updates=updates))


def _without_cases(workspace: Workspace) -> Workspace:
    """A case typed on the Predict page may be a real person."""
    return replace(workspace, decision=replace(workspace.decision, cases=((),)))


def _layout(workspace: Workspace, models: tuple[SavedModel, ...], fits: tuple[StoredModel, ...]) -> Table:
    """What reading new rows needs: the kinds of the columns that are used, and how levels are spelled."""
    source, steps = (
        workspace.source,
        steps_with_made(for_new_rows(workspace.table.steps), (model.spec for model in models)),
    )
    used = set(columns_read(steps, (name for fit in fits for name in fit.inputs)))
    # A level that no model or step names, such as a rare one that was pooled, could point at someone.
    named = set(_texts((fits, steps)))
    columns = {}
    for name in filter(used.__contains__, source.columns):
        empty = source.column(name).iloc[:0].copy()
        if source.kind(name) == "categorical":
            empty = empty.cat.set_categories(_levels_needed(empty.cat.categories, named))
        columns[name] = empty
    labels = {name: label for name, label in source.labels.items() if name in used}
    level_labels = {name: one for name, one in source.level_labels.items() if name in used}
    reading = _inherited(source, used, named)
    return FileTable(pd.DataFrame(columns), source.name, labels, level_labels=level_labels, reading=reading)


def _levels_needed(levels: pd.Index, named: set[str]) -> pd.Index:
    """Those named, and those that the reader would otherwise take for one of them or for missing."""
    folded = {text.casefold() for text in (*named, *MISSING_ANYWHERE, "NA")}
    return levels[levels.str.casefold().isin(folded)]


def _inherited(source: Table, used: set[str], named: set[str]) -> Reading:
    """What a new file inherits, less the cells that the reader quoted."""
    reading = reading_of(source) or Reading("", "parquet", ReadOptions())
    said, conventions = reading.options, FileConventions.of(reading)
    options = ReadOptions(
        encoding=said.encoding,
        decimal=conventions.decimal,
        date_order=conventions.date_order,
        missing=said.missing,
        value_labels=said.value_labels,
        user_missing=said.user_missing,
        columns=tuple(_without_slips(column, source) for column in said.columns if column.name in used),
    )
    records = (
        reading.column(name) or ColumnReading(name, at, name, source.kind(name))
        for at, name in enumerate(source.columns, 1)
        if name in used
    )
    columns = tuple(
        replace(
            column,
            missing=tuple(code for code in column.missing if code not in column.invalid_values),
            invalid_values=(),
            recoded=(),
            value_labels=tuple(pair for pair in column.value_labels if pair[1] in named),
            size=size_of(source.column(column.name)),
        )
        for column in records
    )
    return Reading(
        reading.file,
        reading.format,
        options,
        columns=columns,
        encoding=reading.encoding,
        separator=reading.separator,
    )


def _without_slips(options: ColumnOptions, source: Table) -> ColumnOptions:
    """A mistyped value and its correction are one person's. A limit such as <0.1 will come again."""
    if not options.corrections or source.kind(options.name) == "categorical":
        return options
    if source.kind(options.name) == "date":  # a blank stands for a word such as "ongoing"
        return replace(options, corrections=tuple(pair for pair in options.corrections if not pair[1]))
    rounding = Rounding.of(source.column(options.name).to_numpy())

    def is_slip(text: str, corrected: str) -> bool:
        value = float(pd.to_numeric(corrected.replace(",", "."), errors="coerce"))
        return not text.startswith(("<", ">", "≤", "≥")) and rounding.is_own(value)

    return replace(options, corrections=tuple(pair for pair in options.corrections if not is_slip(*pair)))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            if not isinstance(item, float):  # a wide model's matrices hold millions
                yield from _texts(item)
    elif is_dataclass(value):
        yield from _texts(tuple(getattr(value, one.name) for one in fields(value)))
