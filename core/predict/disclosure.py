"""What a fitted model tells about single individuals, and the model with as little of that as can be.

Ranges, medians and counts can go. What a prediction depends on cannot: a rare level's coefficient, a
spline's knots, a bin's edges, a filled value. The user is told of those before they hand it over.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..design.basis import Basis
from ..design.coding import Coding, Factor, Numeric
from ..design.woe import bins_in
from ..errors import Notice, discreetly, listed, named, quoted
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.scoring_model import ScoringModel
from ..prepare.binned import IntoBins
from ..prepare.bins import CutAtQuantiles
from ..prepare.computed import Compute
from ..prepare.corrections import for_new_rows
from ..prepare.expressions.tree import with_numbers
from ..prepare.fills import FillWith
from ..prepare.originals import leading_to
from ..prepare.replay import columns_read, source_columns
from ..table.columns import as_categorical, as_numbers, level_name
from ..table.reading import reading_of
from ..table.references import references, respelled
from ..table.rounding import LEAST_GROUP, Rounding, is_small
from ..table.step import Step
from ..table.subset import Condition
from ..table.table import Table
from .inputs import ANY_OTHER, Input, steps_behind
from .named_values import rare_values
from .training_summary import TrainingSummary

# With four digits or more it may be somebody's own, unless it is a code such as 9999 or 9998.
_LONG_NUMBER = re.compile(r"(?<![\w.-])-?(?!9+\d\b)(?=[0.]*[1-9](?:\.?\d){2,}\.?[1-9])\d+(?:\.\d+)?(?![\w-])")
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True, eq=False)
class Disclosure:
    """The rare levels and exact values in a model that could identify someone."""

    model: Model
    source: Table  # as read, before the steps

    @cached_property
    def rare_levels(self) -> dict[str, pd.Series]:
        """For each predictor that has a level of too few individuals, the count of its every level."""
        found = {}
        for variable, coding in self.model.design.codings.items():
            counts = self._level_counts(coding)
            if counts is not None and len(counts) > 1 and counts.map(is_small).any():
                found[variable.column] = counts
        return found

    @cached_property
    def rare_in_bins(self) -> dict[str, list[str]]:
        """The levels of too few individuals that share a bin: it names them, though it hides their count."""
        found = {}
        for name, bins in bins_in(self.model.learnt).items():
            if shared := [level for group in bins.groups if group[1:] for level in group]:
                counts = self._level_sizes(as_categorical(self.model.before_bins(name)))
                if few := [level for level in shared if is_small(counts[level])]:
                    found[name] = few
        return found

    def rounding(self, column: str) -> Rounding:
        """Of a numeric column's training values, before gaps are filled: those rows only borrow a median."""
        if column not in self._roundings:
            learnt = self.model.learnt
            if any(isinstance(step, Compute) for step in leading_to(learnt, [column])):
                binned = column in self.model.spec.binned
                values = as_numbers(self.model.before_bins(column) if binned else self._frame[column])
            else:
                given = self.model.table.column(source_columns(learnt, [column])[0])
                values = as_numbers(given)[self.model.cases.rows]
            # A row of trials may be one person's attempts, so it holds its values once.
            self._roundings[column] = Rounding.of(values, self.model.cases.counts)
        return self._roundings[column]

    @cached_property
    def training(self) -> TrainingSummary:
        exact = TrainingSummary.of(self.model)
        means = np.where(self._counting, _one_digit(np.array(exact.means) * ~self._rare_columns), exact.means)
        return TrainingSummary(tuple(map(self._rounded_input, exact.inputs)), tuple(means.tolist()))

    @cached_property
    def scoring(self) -> ScoringModel:
        """With the same predictions, but for a known group: its intercept tells of its outcomes."""
        exact = self.model.scoring
        codings = {variable: self._rounded_coding(one) for variable, one in exact.design.codings.items()}
        learnt = tuple(replace(one, filled=0) if isinstance(one, FillWith) else one for one in exact.learnt)
        rounded = replace(exact, design=replace(exact.design, codings=codings), learnt=learnt)
        rounded = replace(rounded, intercepts=exact.intercepts and replace(exact.intercepts, known=None))
        counting = self._counting[exact.basis.kept]
        if not counting.any():
            return rounded
        # A dummy's centre and scale are its level's share of the rows.
        centre = np.where(counting, np.array(self.training.means)[exact.basis.kept], exact.basis.centre)
        rotation = np.diag(_one_digit(exact.basis.rotation.diagonal()))
        rotation = np.where(counting | counting[:, None], rotation, exact.basis.rotation)
        moved = replace(rounded, basis=Basis(exact.basis.kept, centre, rotation))
        change = np.eye(len(exact.params))
        own = slice(0 if exact.method.has_probability else 1, None)  # matched sets have no intercept to move
        change[own, own] = np.linalg.solve(moved.layout.to_original[:, own], exact.layout.to_original[:, own])
        moved = replace(
            moved, intercepts=exact.intercepts and exact.intercepts.anonymous(change.astype(float))
        )
        return replace(moved, params=change @ exact.params, covariance=change @ exact.covariance @ change.T)

    def reworded(self, text: str) -> str:
        """A sentence about the model, less the values and counts of single individuals that it quotes."""
        text = discreetly(text)
        # Any note may quote a step or a condition, so those are found by their own descriptions.
        for exact, rounded in self._rounded_descriptions.items():
            if exact in text:  # but not as the start of another model's longer number
                text = rounded.join(re.split(rf"{re.escape(exact)}(?!\.?\d)", text))
        return text

    @cached_property
    def exact_values(self) -> list[str]:
        """What scoring needs, and may be one individual's own value. A report has it rounded."""
        found = [
            f"the knots of {variable.name}, which include its lowest and highest value"
            for variable, coding in self.model.design.codings.items()
            if isinstance(coding, Numeric) and variable.transform == "ns"
            if self._any_own(variable.column, (coding.low, coding.high, *coding.knots))
        ]
        for step in self.model.learnt:
            if isinstance(step, FillWith) and not isinstance(step.value, str):
                found += [f"the median of {quoted(step.column)}"] * self._any_own(step.column, [step.value])
            elif isinstance(step, CutAtQuantiles | IntoBins) and step.edges:
                found += [f"the bin edges of {quoted(step.column)}"] * self._any_own(step.column, step.edges)
        typed = (number for _, own in self._typed_values for number in own)
        marks = reading.options.missing if (reading := reading_of(self.source)) else ()
        marked = filter(_LONG_NUMBER.fullmatch, marks)
        found += (f"{number}, which you typed" for number in dict.fromkeys([*typed, *marked]))
        if rare := dict.fromkeys(value for pairs in self._rare_named.values() for _, value in pairs):
            found.append(f"{named(rare, most=4)}, which a step or a subset names")
        if worded := list(self._worded_cells()):
            found.append(f"{named(worded, most=4)}, which you corrected")
        return found

    def _worded_cells(self) -> Iterator[str]:
        """Such as "45, says Dr Lee". The reader keeps no count that would tell it from "5 or more"."""
        reading = reading_of(self.source)
        read = columns_read(for_new_rows(self.model.table.steps), self.model.inputs)
        for column in reading.options.columns if reading else ():
            if column.name in read:
                yield from (text for text, _ in column.corrections if _WORD.search(text))

    @cached_property
    def _frame(self) -> pd.DataFrame:
        return self.model.as_observed(self.model.cases)

    @cached_property
    def _individuals(self) -> Ints:
        return self.model.cases.individuals

    @cached_property
    def _roundings(self) -> dict[str, Rounding]:
        return {}

    def _level_counts(self, coding: Coding) -> pd.Series | None:
        """A number with two values counts as levels."""
        column, cases = self._frame[coding.variable.column], self.model.cases
        if isinstance(coding, Factor):
            return pd.Series(cases.people_in(coding.codes(column), len(coding.levels)), coding.levels)
        values = as_numbers(column)
        codes = np.select([values == coding.low, values == coding.high], [0, 1], -1)
        if coding.low == coding.high or not np.isnan(values[codes < 0]).all():
            return None
        return pd.Series(cases.people_in(codes, 2), [level_name(coding.low), level_name(coding.high)])

    @cached_property
    def _rare_columns(self) -> Flags:
        """The design columns that are 0 for all but a few. One's mean gives their number, or their value."""
        model, known = self.model, ~self.model.design.filled(self._frame)
        frames = (
            (self._frame[known], self._individuals[known]),
            (model.frame_of(model.cases), self._individuals),
        )
        small = (
            [is_small(individuals @ (values != 0)) for values in model.design.each_column(frame)]
            for frame, individuals in frames[not model.is_pooled :]
        )
        return np.asarray(np.any(list(small), axis=0))

    @cached_property
    def _counting(self) -> Flags:
        """With the other columns of those terms, whose means would give the same by subtraction."""
        columns, rare = self.model.design.columns, self._rare_columns
        terms = {column.term for column, few in zip(columns, rare, strict=True) if few and column.parts}
        return np.array(
            [one.term in terms or any(v.column in self.rare_levels for v in one.term) for one in columns]
        )

    def _rounded_input(self, one: Input) -> Input:
        if isinstance(one.typical, str):
            return one if one.column in self.model.spec.predictors else self._without_rare_levels(one)
        rounding = self.rounding(one.column)
        low, high = rounding.range
        return replace(one, typical=rounding.near(one.typical), low=low, high=high)

    def _without_rare_levels(self, one: Input) -> Input:
        """Of a column that only an expression reads, whose levels the model itself need not name."""
        model = self.model
        steps = steps_behind(model.scoring, model.spec.predictors)
        if not any(one.column in step.inputs for step in steps):
            return one
        counts = self._level_sizes(model.table.column(one.column).take(model.cases.rows))
        shown = {*references(steps).get(one.column, ()), *counts.index[counts >= LEAST_GROUP], ANY_OTHER}
        levels = tuple(dict.fromkeys(level if level in shown else ANY_OTHER for level in one.levels))
        return replace(one, levels=levels, typical=one.typical if one.typical in shown else ANY_OTHER)

    def _level_sizes(self, column: pd.Series) -> pd.Series:
        """The individuals in each level that occurs, of a column of the training cases."""
        codes, levels = pd.factorize(column)
        return pd.Series(self.model.cases.people_in(codes, len(levels)), levels)

    def _rounded_coding(self, coding: Coding) -> Coding:
        if isinstance(coding, Factor) or coding.variable.transform == "ns":
            return coding
        low, high = self.rounding(coding.variable.column).range
        return replace(coding, low=low, high=high)

    def _any_own(self, column: str, values: Iterable[float]) -> bool:
        return any(map(self.rounding(column).is_own, values))

    def rounded_step(self, step: Step) -> Step:
        """A learnt or computed step as a report tells it."""
        if isinstance(step, Compute):
            own = {
                abs(float(typed)): abs(near)
                for _, found in self._typed_values
                for typed, near in found.items()
            }
            return replace(step, expression=with_numbers(step.expression, own))
        if isinstance(step, FillWith) and not isinstance(step.value, str):
            return replace(step, value=self.rounding(step.column).near(step.value))
        if isinstance(step, CutAtQuantiles):
            return replace(step, edges=tuple(map(self.rounding(step.column).near, step.edges)))
        return step

    @cached_property
    def _typed_values(self) -> list[tuple[str, dict[str, float]]]:
        """Each step and condition in words, with the numbers in it that few rows hold, and round ones."""
        told = (
            (text, source_columns(earlier, [one.column] if isinstance(one, Condition) else one.inputs))
            for one, earlier in self._steps_and_conditions
            for text in dict.fromkeys(self._descriptions(one))
        )
        return [(text, dict(self._own_numbers(text, columns))) for text, columns in told]

    @cached_property
    def _steps_and_conditions(self) -> list[tuple[Step | Condition, tuple[Step, ...]]]:
        """Each with the steps that come before it."""
        steps = for_new_rows(self.model.table.steps)
        return [
            *((step, steps[:at]) for at, step in enumerate(steps)),
            *((one, steps) for one in self.model.spec.subset.conditions),
        ]

    def _descriptions(self, one: Step | Condition) -> tuple[str, str]:
        """With names, and with labels."""
        return one.describe(), self.model.naming.applied(one).describe()

    @cached_property
    def _rare_named(self) -> dict[Step | Condition, list[tuple[str, str]]]:
        """For each step and condition, the columns and values that it names and few rows hold."""
        found: dict[Step | Condition, list[tuple[str, str]]] = {}
        for one, earlier in self._steps_and_conditions:
            for name in (name for name, values in references(one).items() if values):
                read = (self.source.frame.get(source) for source in source_columns(earlier, [name]))
                columns = (each for each in (*read, self.model.table.frame.get(name)) if each is not None)
                for value in rare_values(one, name, columns):
                    if value not in self.rare_levels.get(name, ()):  # which a coefficient names anyway
                        found.setdefault(one, []).append((name, value))
        return found

    def _own_numbers(self, text: str, columns: Iterable[str]) -> Iterator[tuple[str, float]]:
        for number in _LONG_NUMBER.findall(text):
            for name in columns:
                if name in self.source.columns and self.source.kind(name) == "numeric":
                    rounding = Rounding.of(as_numbers(self.source.column(name)))
                    if rounding.is_own(float(number)):
                        yield number, rounding.near(float(number))

    @cached_property
    def _rounded_descriptions(self) -> dict[str, str]:
        found = {
            step.describe(): f"{rounded.describe()} once rounded"
            for step in self.model.learnt
            if (rounded := self.rounded_step(step)) != step
        }
        for step in self.model.learnt:
            if isinstance(step, FillWith) and isinstance(step.value, str) and is_small(step.filled):
                found[step.describe_with_count()] = step.describe()
        unnamed: dict[str, str] = {}
        for one, rare in self._rare_named.items():
            unnamed |= zip(self._descriptions(one), self._descriptions(_unnamed(one, rare)), strict=True)
        for text, own in self._typed_values:
            if own or text in unnamed:  # less the first letter, which may be in either case
                found[text[1:]] = _with_round_numbers(unnamed.get(text, text), own)[1:]
        return found


def _unnamed(one: Step | Condition, rare: list[tuple[str, str]]) -> Step | Condition:
    hidden = set(rare)
    return respelled(one, str, lambda name, value: "a rare value" if (name, value) in hidden else value)


def _with_round_numbers(text: str, rounded: dict[str, float]) -> str:
    return _LONG_NUMBER.sub(lambda n: f"about {level_name(rounded[n[0]])}" if n[0] in rounded else n[0], text)


def _one_digit(values: Floats) -> Floats:
    return np.array([float(f"{value:.0e}") for value in values])


def rare_level_notices(disclosures: Iterable[Disclosure]) -> list[Notice]:
    """One a column, over all the models that are handed over."""
    rare: dict[str, dict[str, None]] = {}
    binned: dict[str, dict[str, None]] = {}
    for one in disclosures:
        for column, counts in one.rare_levels.items():
            rare.setdefault(column, {}).update(dict.fromkeys(counts.index[counts.map(is_small)]))
        for column, few in one.rare_in_bins.items():
            binned.setdefault(column, {}).update(dict.fromkeys(few))
    telling = {True: "so the model's coefficients give away their outcome", False: "and the bins name them"}
    return [
        Notice(
            "rare_level",
            f"In {quoted(column)}, {named(levels, most=4)} {'has' if len(levels) == 1 else 'each have'} "
            f"fewer than {LEAST_GROUP} fitted rows, {telling[column in rare]}. "
            "Pool rare levels, or take the column out of the model, before you share this.",
            (column,),
            serious=True,
        )
        for column, levels in (binned | rare).items()
    ]


def exact_value_notices(disclosures: Iterable[Disclosure]) -> list[Notice]:
    """For what must score exactly: a project without data, or code."""
    values = dict.fromkeys(value for one in disclosures for value in one.exact_values)
    message = (
        f"To give the same predictions, this holds values that may be one person's own: {listed(values)}. "
        "A logarithm, a polynomial, pooled levels or a cut at round numbers needs none."
    )
    return [Notice("exact_values", message)] if values else []
