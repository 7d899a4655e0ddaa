"""New cases: their scores, their class, and whether the model has seen their like."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints
from ..design.coding import Numeric
from ..errors import InputError, Notice, counted, named, quoted
from ..evaluate.assessment import outside_unit_interval
from ..jobs import checkpoint
from ..model.scoring_model import ScoringModel
from ..prepare.replay import columns_read, replay, require_columns, source_columns
from ..table.columns import as_numbers
from ..table.reading import NewRows, refuse_other_units
from ..table.reading.layout.data_rows import EMPTY_ROW
from ..table.reading.questions import shown
from ..table.subset import Subset


def classify(model: ScoringModel, prepared: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    """`ScoringModel.predict_prepared`, plus `class` and the columns that are `outside_range` or `imputed`."""
    with np.errstate(over="ignore", invalid="ignore"):
        scored = model.predict_prepared(prepared)
    chances = scored.filter(regex="^probability").to_numpy(float)
    overflowed = ~np.isfinite(chances).all(axis=1) & (scored["reason"] == "")
    _refuse(scored, scored["reason"].mask(overflowed, "its values are too large to score"))
    if model.method.single_score:
        classes = _classes(model, scored, (scored["probability"] >= cutoff).to_numpy())
        scored.insert(len(scored.columns) - 1, "class", classes)
    ready = model.with_learnt_steps(prepared)
    scored["outside_range"] = _outside_range(model, ready)
    if model.spec.imputation:
        gaps = {name: ready[name].isna().to_numpy() for name in model.spec.predictors}
        scored["imputed"] = _flagged_columns(gaps.items(), ready.index).where(scored["reason"] == "", None)
    return scored


def score_rows(model: ScoringModel, rows: NewRows, cutoff: float, top: int | None = None) -> pd.DataFrame:
    """As `classify`, for every row of a file laid out like the source, through the preparation steps.

    With `top`, that many rows are flagged whatever the cutoff. Tied rows take their `rank` in file order.
    """
    refuse_unsuited(model, rows)
    replayed = replay(rows.frame, model.steps, model.inputs_in(rows.frame), model.spec.outcome)
    scored, reasons = classify(model, replayed.frame, cutoff), replayed.reasons.copy()
    # A step that fills gaps would pass all of these rows off as typical.
    needed = list(source_columns(model.steps, model.inputs))
    reasons.iloc[blank_notes(model, rows)] = "it is a note, with no value that the model reads"
    for name in filter(rows.unreadable.__contains__, needed):
        words = rows.unreadable[name].dropna()
        faults = {word: f"{quoted(name)} is {shown(word)}, which cannot be read" for word in words.unique()}
        reasons[words.index] = words.astype(object).map(faults)
    for reason, places in rows.not_cases.items():
        reasons.iloc[places] = reason
    _refuse(scored, reasons)
    if top is not None and model.method.single_score:
        rank = scored["probability"].rank(method="first", ascending=False)
        scored["class"] = _classes(model, scored, (rank <= top).to_numpy())
        scored.insert(list(scored.columns).index("class"), "rank", rank)
    return scored


def blank_notes(model: ScoringModel, rows: NewRows) -> Ints:
    """The places of the rows that look like notes, and hold nothing that the model reads."""
    needed = list(source_columns(model.steps, model.inputs))
    return rows.notes[rows.frame[needed].iloc[rows.notes].isna().all(axis=1).to_numpy()]


def first_suited_model(models: Mapping[str, ScoringModel], rows: NewRows) -> tuple[str, list[Notice]]:
    """The name of the first model that the file suits, and why it does not suit those before."""
    notices = []
    for name, model in models.items():
        try:
            refuse_unsuited(model, rows)
        except InputError as refusal:
            notices.append(
                Notice("file_refused", f"{quoted(name)} cannot score this file. {refusal}", serious=True)
            )
        else:
            return name, notices
    raise InputError(notices[0].message)


def refuse_unsuited(model: ScoringModel, rows: NewRows) -> None:
    require_columns(rows.frame, source_columns(model.steps, model.inputs))
    refuse_other_units(rows.table, rows.training, columns_read(model.steps, model.inputs))


def _refuse(scored: pd.DataFrame, reasons: pd.Series) -> None:
    """Takes the scores from the rows that have a reason."""
    if (refused := (reasons != "").to_numpy()).any():
        scored.loc[refused, scored.columns.difference(["reason", "outside_range"])] = None
        scored["reason"] = reasons.where(refused, scored["reason"])


def _classes(model: ScoringModel, scored: pd.DataFrame, flagged: Flags) -> pd.Series:
    codes = np.where(scored["probability"].isna(), -1, flagged)
    return pd.Series(np.array([*model.classes, None], object)[codes], scored.index, dtype=object)


def _outside_range(model: ScoringModel, frame: pd.DataFrame) -> pd.Series:
    ranges = {v.column: coding for v, coding in model.design.codings.items() if isinstance(coding, Numeric)}
    numbers = ((name, coding, as_numbers(frame[name])) for name, coding in ranges.items())
    return _flagged_columns(((name, (x < one.low) | (x > one.high)) for name, one, x in numbers), frame.index)


def _flagged_columns(flags: Iterable[tuple[str, Flags]], index: pd.Index) -> pd.Series:
    """A tuple of column names a row. Each different tuple is made once."""
    kinds: list[tuple[str, ...]] = [()]
    codes = np.zeros(len(index), np.intp)
    for name, beyond in flags:
        checkpoint()
        earlier, places = np.unique(codes[beyond], return_inverse=True)
        codes[beyond] = len(kinds) + places
        kinds += [(*kinds[code], name) for code in earlier]
    return pd.Series(kinds, dtype=object).take(codes).set_axis(index)


def prediction_notices(model: ScoringModel, scored: pd.DataFrame) -> Iterator[Notice]:
    """The warnings about a frame of scored rows, such as values outside the training range."""
    unscored = scored["reason"] != ""
    if model.method.single_score:
        yield from outside_unit_interval(scored["probability"].to_numpy())
    if beyond := list(filter(None, scored["outside_range"][~unscored])):
        columns = tuple(dict.fromkeys(name for names in dict.fromkeys(beyond) for name in names))
        yield Notice(
            "outside_training_range",
            f"In {counted(len(beyond), 'case')}, {named(columns, last='or')} lies outside the "
            "range of the data, where the model is guessing.",
            columns,
        )
    if filled := list(filter(None, scored["imputed"][~unscored] if "imputed" in scored else ())):
        columns = tuple(dict.fromkeys(name for names in dict.fromkeys(filled) for name in names))
        yield Notice(
            "rows_imputed",
            f"In {counted(len(filled), 'case')}, {named(columns, last='or')} is missing, and takes the value "
            "that the case's other values lead one to expect. Such a probability has no interval.",
            columns,
        )
    unscored &= scored["reason"] != EMPTY_ROW
    if unscored.any():
        first = int(unscored.argmax())
        yield Notice(
            "rows_unscored",
            f"{counted(unscored.sum(), 'case')} cannot be scored. In case {first + 1:,}, "
            f"{scored['reason'].iloc[first]}.",
            serious=True,
        )
    if conditions := model.spec.subset.conditions:
        yield Notice(
            "subset_model",
            f"This model learnt only from {model.naming.applied(Subset(conditions)).describe()}, "
            "so it may be wrong for others.",
        )
    if "rank" in scored:
        yield from _tie_notices(model, scored)


def _tie_notices(model: ScoringModel, scored: pd.DataFrame) -> Iterator[Notice]:
    flagged = scored["class"] == model.classes[1]
    tied = scored["probability"] == scored["probability"][flagged].min()
    if (tied & ~flagged).any():
        yield Notice(
            "tie_at_top",
            f"{counted(tied.sum(), 'case')} tie for the last {counted((tied & flagged).sum(), 'place')} in "
            "the top. The model cannot tell them apart, so the earliest in the file are flagged.",
        )
