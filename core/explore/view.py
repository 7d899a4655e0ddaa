"""The rows that are explored by outcome."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError, quoted
from ..jobs import checkpoint
from ..model.class_labels import class_label
from ..model.spec import Spec
from ..table.cases import TRIAL_CLASSES, Cases, Weighting, cases_of
from ..table.columns import as_categorical, as_numbers
from ..table.outcome import outcome_levels
from ..table.sides import Drawn
from ..table.split import Split, divided
from ..table.table import Table

MOST_EXPOSURE_LEVELS = 6


@dataclass(frozen=True, eq=False)
class View:
    """Counts and trials stand for their individuals. Sampling weights are not applied."""

    table: Table
    outcome: str
    cases: Cases
    which_rows: str  # such as "all rows"

    @property
    def rows(self) -> str:
        """For figures that leave a survey's weights out."""
        return self.which_rows + ", unweighted" * bool(self.cases.survey)

    @property
    def class_names(self) -> list[str]:
        trials = Weighting("trials", "") if self.cases.sample_design.has_trials else None
        spec = Spec(self.outcome, self.cases.classes[-1], weighting=trials)
        return [class_label(spec, level, self.table.naming) for level in self.cases.classes]

    def numbers(self, name: str) -> Floats:
        """NaN where missing or infinite."""
        checkpoint()
        values = as_numbers(self.table.column(name))[self.cases.rows]
        return np.where(np.isfinite(values), values, np.nan)

    def levels(self, name: str) -> tuple[Ints, pd.Index]:
        """Each case's place among the levels, or -1, and the levels."""
        checkpoint()
        found = as_categorical(self.table.column(name)).cat
        return found.codes.to_numpy(np.intp)[self.cases.rows], found.categories

    def by_class(self, name: str) -> list[tuple[Floats, Floats]]:
        """Each class's known values and their weights."""
        values = self.numbers(name)
        chosen = ((self.cases.outcome == at) & ~np.isnan(values) for at in range(len(self.cases.classes)))
        return [(values[rows], self.cases.weight[rows]) for rows in map(np.flatnonzero, chosen)]

    def crosstab(self, codes: Ints, size: int) -> Floats:
        """Shape (size + 1, classes). The last row counts the code -1."""
        classes = len(self.cases.classes)
        cells = np.where(codes < 0, size, codes) * classes + self.cases.outcome
        return np.bincount(cells, self.cases.weight, (size + 1) * classes).reshape(-1, classes).astype(float)

    def by_exposure(self, name: str) -> "View":
        """The cases that have a value in this column, with its levels in place of the outcome's."""
        column = self.table.column(name).iloc[self.cases.rows]
        if not 1 < (distinct := column.nunique()) <= MOST_EXPOSURE_LEVELS:
            raise InputError(
                f"An exposure needs 2 to {MOST_EXPOSURE_LEVELS} different values, and {quoted(name)} has "
                f"{distinct:,} in {self.rows}.{' Cut it into bands first.' * (distinct > 1)}"
            )
        levels = as_categorical(column).cat.remove_unused_categories().cat
        codes, design = levels.codes.to_numpy(np.intp), self.cases.sample_design
        design = replace(design, weights="frequency") if design.has_trials else design
        cases = replace(self.cases, outcome=codes, classes=tuple(levels.categories), sample_design=design)
        lacking = f", less those without a value of {self.table.naming.column(name)}" * bool(
            (codes < 0).any()
        )
        return View(self.table, name, cases.where(codes >= 0), self.which_rows + lacking)


def view_of(
    table: Table,
    outcome: str,
    event: str | None = None,
    weighting: Weighting | None = None,
    split: Split | None = None,
    group_column: str | None = None,
    strata: str | None = None,
) -> View:
    """With a split, only its training rows. Of two classes the event comes last, as in a model."""
    if weighting and weighting.kind == "trials":
        classes = list(TRIAL_CLASSES)
    else:
        classes = outcome_levels(table, outcome)
        if len(classes) == 2:
            classes.sort(key=lambda level: level == event)
    cases = cases_of(table, outcome, tuple(classes), weighting).under(table, weighting, group_column, strata)
    if split:
        cases = divided(split, Drawn(outcome, weighting), table, cases)[0]
    rows = (
        f"{'the' if split else 'all'} {cases.size:,} {'training rows' if split else 'rows with an outcome'}"
    )
    if weighting and cases.sample_design.has_counts:
        rows += f", as counted by {table.naming.column(weighting.column)}"
    return View(table, outcome, cases.unweighted(), rows)
