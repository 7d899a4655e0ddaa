"""External validation: a model, frozen as it is, scored on a second file."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from ..arrays import Flags
from ..errors import InputError, Notice, Telling, counted, named, quoted
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.scoring_model import ScoringModel
from ..prepare.replay import columns_read, replayed_table, source_columns
from ..table.cases import Cases, Weighting, cases_of
from ..table.columns import levels_of
from ..table.lookups import looked_up
from ..table.reading import reading_of, refuse_other_units
from ..table.reading.summary import notices_about
from ..table.subset import Subset
from ..table.table import Table
from .assessment import outside_unit_interval, unscored_notices
from .reuse import reuse_notices
from .scores import Scores

# In place of the reader's notices that quote a cell.
_WITHOUT_CELLS = {
    "encoding": "The file does not say which alphabet it uses, and was read as Western (Windows-1252).",
    "levels_merged": "Different spellings in {} were read as one level.",
    "words_as_missing": "Some words in {} were read as missing.",
    "unmatched": "Some rows have no match in the joined file, and so no value of {}.",
}


class UnusableFileError(InputError):
    """The second file does not suit this model, though it may suit another."""


@dataclass(frozen=True, eq=False)
class External:
    """A model's scores on a second file, with the warnings about that file."""

    scores: Scores
    notices: tuple[Notice, ...]
    table: Table  # the file after the model's steps, which the scores' cases are rows of

    @property
    def is_new(self) -> bool:
        """Whether its rows took no part in building or updating the model."""
        return self.scores.row_set == "external"

    @cached_property
    def not_external(self) -> Scores:
        """The scores, for standing beside those of a model that the file is not new to."""
        return replace(self.scores, row_set="second") if self.is_new else self.scores


def frozen_on(model: Model, table: Table) -> Model:
    """To score another table's rows. It has no risk score or known groups, which need the model's own."""
    problem = replace(model.problem, spec=replace(model.spec, risk_points=None))
    intercepts = model.estimate.intercepts
    estimate = replace(model.estimate, intercepts=intercepts and replace(intercepts, known=None))
    return replace(model, table=table, problem=problem, estimate=estimate)


def validate_externally(model: Model, second: Table, sampled: bool = False) -> External:
    """`second` is laid out like the source file, and goes through the same preparation steps.

    It keeps its own event rate, unless it was `sampled` by outcome too: then the real prevalence holds.
    """
    if model.why_no_single_score:
        raise InputError(f"External validation needs one probability a row. {model.why_no_single_score}")
    second = looked_up(second, model.table)
    spec, weighting = model.spec, _weighting_in(second, model)
    subset = Subset(spec.subset.conditions)  # rows excluded by number are rows of the first file
    needed = [spec.outcome, *model.inputs, *(condition.column for condition in subset.conditions)]
    grouping = spec.sample_design.group_column
    strata = spec.strata if spec.strata and weighting and _has(second, model, spec.strata) else None
    # Without their strata, a survey's cluster numbers name nothing.
    group = grouping if grouping and _has(second, model, grouping) and strata == spec.strata else None
    needed += filter(None, [weighting.column if weighting else None, group, strata])
    read = columns_read(model.table.steps, needed)
    try:
        refuse_other_units(second, reading_of(model.table), read)
        table = replayed_table(second, model.table.steps, dict.fromkeys(needed))
        within = subset.holds(table)
        cases = _cases(table, model, weighting, within).under(table, weighting, group, strata)
        cases = cases.where(within[cases.rows])
    except InputError as error:
        raise UnusableFileError(f"{quoted(second.name)} cannot be used. {error}") from error
    frozen = frozen_on(model, table)
    scores = replace(Scores.of(frozen, cases, "external"), table=model.table, second=second)
    if not sampled:
        scores = replace(scores, prevalence=None)
    reused = reuse_notices(model, frozen, second, scores.cases) if len(scores.cases) else []
    if any(notice.code != "rows_reused" for notice in reused):
        scores = replace(scores, row_set="second")
    noun = "external row" if scores.row_set == "external" else "second-file row"
    unscored = list(unscored_notices(frozen, cases, noun))
    if not len(scores.cases):
        why = unscored[0].message if unscored else "None has an outcome and passes the filters."
        raise UnusableFileError(f"No row of {quoted(second.name)} can be scored. " + why)
    outside = outside_unit_interval(scores.probability, scores.cases.individuals)
    notices = [*reused, *_as_read(second, read), *_left_out(second, table, cases), *unscored, *outside]
    if spec.weighting and not weighting:
        message = (
            f"{quoted(second.name)} has no column {quoted(spec.weighting.column)}, so each row counts once."
        )
        notices.append(Notice("external_unweighted", message))
    if (group, strata) != (grouping, spec.strata):
        lacking = named(
            (
                name
                for name in dict.fromkeys(filter(None, [*spec.roles, grouping]))
                if not _has(second, model, name)
            ),
            last="or",
        )
        message = f"{quoted(second.name)} has no column {lacking}, so its rows count as independent."
        notices.append(Notice("external_ungrouped", message))
    return External(scores, tuple(notices), table)


def columns_needed(model: Model) -> tuple[str, ...]:
    """Those of the source file that a second one cannot do without."""
    spec = model.spec
    trials = [spec.weighting.column] if spec.weighting and spec.has_trials else []
    tested = (condition.column for condition in spec.subset.conditions)
    return source_columns(model.table.steps, [spec.outcome, *trials, *model.inputs, *tested])


def outcome_in_file(model: Model | ScoringModel) -> str:
    """The source file's column whose values make the outcome's classes; empty if it is not just one."""
    steps = model.table.steps if isinstance(model, Model) else model.steps
    names = source_columns(steps, [model.spec.outcome])
    return names[0] if len(names) == 1 and not model.spec.has_trials else ""


def _weighting_in(second: Table, model: Model) -> Weighting | None:
    weighting = model.spec.weighting
    if weighting is None or weighting.kind == "trials":
        return weighting
    return weighting if _has(second, model, weighting.column) else None


def _has(second: Table, model: Model, column: str) -> bool:
    return set(source_columns(model.table.steps, [column])) <= set(second.columns)


def _cases(table: Table, model: Model, weighting: Weighting | None, within: Flags) -> Cases:
    outcome, classes = model.spec.outcome, model.cases.classes
    levels = [] if model.cases.sample_design.has_trials else levels_of(table.column(outcome)[within])
    if strange := [level for level in levels if level not in classes]:
        raise InputError(
            f"Its {quoted(outcome)} holds {named(strange)}, but the model knows only {named(classes)}."
        )
    return cases_of(table, outcome, classes, weighting)


def _as_read(second: Table, columns: Collection[str]) -> Iterator[Notice]:
    read = notices_about(reading, columns) if (reading := reading_of(second)) else ()
    unmatched = (one for one in second.notices if one.code == "unmatched" and set(one.columns) & set(columns))
    for notice in (*read, *unmatched):
        vaguely = _WITHOUT_CELLS.get(notice.code, "").format(named(notice.columns))
        message = Telling.of(notice.message, vaguely or notice.message)
        yield replace(notice, message=f"In {quoted(second.name)}: " + message)


def _left_out(second: Table, filtered: Table, cases: Cases) -> Iterator[Notice]:
    kept = len(cases.by_row[0])
    if kept < len(second):
        reasons = {
            "fail a filter": len(second) - len(filtered),
            "lack an outcome or a weight, or are outside the model's subset": len(filtered) - kept,
        }
        why = "; ".join(f"those that {reason} ({rows:,})" for reason, rows in reasons.items() if rows)
        yield Notice(
            "rows_dropped", f"Left out of the {counted(len(second), 'row')} in {quoted(second.name)}: {why}."
        )
