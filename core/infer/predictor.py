"""One predictor of a fitted model: its values, and the design columns that move with it."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints, quantiles
from ..design.coding import Coding, Factor, Numeric
from ..design.matrix import Design
from ..design.terms import columns_of, variables_of
from ..design.units import readable_unit
from ..errors import InputError, named, quoted
from ..lazy import cached_property
from ..model.fitted import Model
from ..prepare.originals import leading_to
from ..table.columns import as_numbers, kind_of
from ..table.step import Step
from .linked_columns import NO_LINKS, Links, links_of, moved_columns, rows_fitted

Value = float | str  # a number (for a date, days since 1970) or a level
_PLACES: WeakKeyDictionary[Model, dict[Links, dict[str, list[int]]]] = WeakKeyDictionary()
# By column and share. One sort gives all that tables and pictures usually ask for.
_QUANTILES: WeakKeyDictionary[Model, dict[str, dict[float, float]]] = WeakKeyDictionary()
_USUAL_SHARES = (0, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1)


def _places(model: Model, links: Links) -> dict[str, list[int]]:
    """The design columns that move with each column. Found once, as a model can have thousands."""
    known = _PLACES.setdefault(model, {})
    if links not in known:
        places: dict[str, list[int]] = {}
        for at, column in enumerate(model.design.columns):
            for name in links.of_terms([column.term]):
                places.setdefault(name, []).append(at)
        known[links] = places
    return known[links]


@dataclass(frozen=True, eq=False)
class Varied:
    """Predictors that are given other values, and the part of the design that moves with them."""

    model: Model
    names: tuple[str, ...]
    frame: pd.DataFrame  # the rows fitted, ready for the design
    links: Links

    @cached_property
    def _own(self) -> Ints:
        places = _places(self.model, self.links)
        return np.array(sorted({at for name in self.names for at in places.get(name, ())}), np.intp)

    @cached_property
    def design(self) -> Design:
        whole = self.model.design
        terms = tuple(dict.fromkeys(whole.columns[at].term for at in self._own))
        codings = {variable: whole.codings[variable] for variable in variables_of(terms)}
        return Design(terms, codings, tuple(whole.columns[at] for at in (0, *self._own)))

    def columns(self, frame: pd.DataFrame) -> Floats:
        """The design columns that hold them. `frame` needs only them and their modifiers."""
        if not self.steps:
            return self.design.matrix(frame)[:, 1:]
        frame = self.links.followed(frame, columns_of(self.design.terms))
        # Such values as make a computed column undefined, or a level that no row had, give nothing.
        usable = self.design.usable(frame)
        matrix = np.full((len(frame), len(self._own)), np.nan)
        matrix[usable] = self.design.matrix(frame[usable])[:, 1:]
        return matrix

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Those that work out the computed predictors in their terms."""
        return leading_to(self.links.steps, columns_of(self.design.terms))

    @cached_property
    def to_working(self) -> Floats:
        """Takes a change in `columns` to the change in the working matrix."""
        basis = self.model.problem.basis
        own, kept = np.nonzero(self._own[:, None] == basis.kept)
        change = np.zeros((len(self._own), len(basis.kept)))
        change[own] = basis.rotation[kept]
        return change

    def estimable(self, changes: Floats) -> Flags:
        """False for a change in `columns` that the data say nothing about, as with an empty cell."""
        aliased = ~np.isin(self._own, self.model.problem.basis.kept)
        if not aliased.any():
            return np.asarray(~np.isnan(changes).any(axis=1))
        working, fitted = self.model.problem.matrix, self.columns(self.frame)[:, aliased]
        follows = np.linalg.lstsq(working.T @ working, working.T @ fitted)[0]
        gap = changes @ self.to_working @ follows - changes[:, aliased]
        size = np.abs(changes[:, aliased]) + np.abs(changes @ self.to_working).max(axis=1, keepdims=True) * (
            fitted.std(axis=0)
        )
        return np.asarray((np.abs(gap) <= 1e-6 * size).all(axis=1))


class Predictor(Varied):
    def __init__(self, model: Model, name: str, frame: pd.DataFrame, links: Links) -> None:
        super().__init__(model, (name,), frame, links)

    @property
    def label(self) -> str:
        return self.model.naming.column(self.name)

    @property
    def name(self) -> str:
        return self.names[0]

    @cached_property
    def codings(self) -> list[Coding]:
        own = [coding for v, coding in self.model.design.codings.items() if v.column == self.name]
        return own or [self.links.codings[self.name]]

    @cached_property
    def followers(self) -> list[str]:
        """The computed predictors that move with it."""
        others = (name for name in columns_of(self.design.terms) if name != self.name)
        return [name for name in others if self.name in self.links.moved([name])]

    @cached_property
    def numbers(self) -> Floats:
        return as_numbers(self.frame[self.name])

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """Of a factor or a 0/1 column, the reference first; otherwise none."""
        for coding in self.codings:
            if isinstance(coding, Factor):
                return coding.levels
        ones = self.numbers == 1
        return ("0", "1") if (ones | (self.numbers == 0)).all() and 0 < ones.sum() < len(ones) else ()

    @property
    def codes(self) -> Ints:
        """Each row's index into `levels`."""
        factor = next((coding for coding in self.codings if isinstance(coding, Factor)), None)
        return factor.codes(self.frame[self.name]) if factor else self.numbers.astype(int)

    @property
    def is_factor(self) -> bool:
        return any(isinstance(coding, Factor) for coding in self.codings)

    @property
    def is_date(self) -> bool:
        return kind_of(self.frame[self.name]) == "date"

    @property
    def curved(self) -> bool:
        """Whether the effect of a rise depends on where it starts."""
        return not self.levels and any([*self.followers, *(c.variable.transform for c in self.codings)])

    @cached_property
    def modifiers(self) -> list["Predictor"]:
        """The predictors that it interacts with."""
        others = (name for name in self.links.of_terms(self.design.terms) if name != self.name)
        return [Predictor(self.model, name, self.frame, self.links) for name in others]

    def quantiles(self, *shares: float) -> list[float]:
        known = _QUANTILES.setdefault(self.model, {}).setdefault(self.name, {})
        if any(share not in known for share in shares):
            wanted = [*shares, *_USUAL_SHARES]
            found = quantiles(self.numbers, wanted, self.model.problem.weight)
            known.update(zip(wanted, found.tolist(), strict=True))
        return [known[share] for share in shares]

    @cached_property
    def sd(self) -> float:
        weight, size = self.model.cases.weight, self.model.cases.size
        variance = np.average((self.numbers - np.average(self.numbers, weights=weight)) ** 2, weights=weight)
        return float(np.sqrt(variance * size / (size - 1)))

    @property
    def unit(self) -> float:
        """A step that can be read, whatever the scale."""
        units = (readable_unit(coding) for coding in self.codings if isinstance(coding, Numeric))
        return next(units, 1.0)

    def parsed(self, text: str) -> Value:
        """A value as the user typed it."""
        if self.levels:
            return text
        try:
            if self.is_date:
                return float(as_numbers(pd.Series([pd.Timestamp.fromisoformat(text).tz_localize(None)]))[0])
            return float(text.replace("−", "-"))
        except ValueError:
            wanted = "a date like 2024-12-31" if self.is_date else "a number"
            raise InputError(
                f"A value of {quoted(self.name)} must be {wanted}, not {quoted(text)}."
            ) from None

    def usable(self, values: Floats) -> Flags:
        """Which numbers the model can score."""
        return np.asarray(np.all([coding.usable(pd.Series(values)) for coding in self.codings], axis=0))

    def column_of(self, values: list[Value]) -> pd.Series:
        """Refuses a value that the model cannot score."""
        if self.levels and (unknown := [str(value) for value in values if value not in self.levels]):
            raise InputError(
                f"{quoted(self.name)} has no level {named(dict.fromkeys(unknown))} on the rows fitted, "
                f"which hold {named(self.levels)}."
            )
        if not self.levels and any(isinstance(value, str) for value in values):
            raise InputError(f"{quoted(self.name)} is numeric, so its values must be numbers.")
        column = pd.Series(values, dtype="category" if self.levels else float)
        for coding in self.codings:
            if not (usable := coding.usable(column)).all():
                raise InputError(f"The model gives nothing where {coding.fault(values[usable.argmin()])}.")
        return column


def predictors_of(model: Model) -> dict[str, Predictor]:
    """By the column that moves. That is the original one, where computed predictors share it."""
    frame, links = rows_fitted(model), links_of(model)
    return {name: Predictor(model, name, frame, links) for name in moved_columns(model)}


def predictors_as_fitted(model: Model) -> dict[str, Predictor]:
    """Each on its own, as a coefficient has it."""
    frame = model.frame_of(model.cases)
    return {name: Predictor(model, name, frame, NO_LINKS) for name in model.spec.predictors}
