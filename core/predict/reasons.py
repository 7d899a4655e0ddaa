"""Each row's strongest reasons: the predictors that move its score furthest from the average fitted row's.

A predictor's part is its Shapley value with the training rows as background (Lundberg and Lee, 2017). Without
interactions that is its bar in the calculator. An interaction is shared among its predictors, so that no
reason depends on a reference level or on where a number has its zero.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from math import comb
from typing import Literal, get_args

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.coding import Factor
from ..design.matrix import Part
from ..design.terms import Variable
from ..design.woe import bins_in
from ..errors import InputError, named, quoted
from ..lazy import cached_property
from ..model.scoring_model import ScoringModel
from ..numerics.blockwise import blocks
from ..prepare.binned import MISSING
from ..prepare.replay import replay
from ..table.columns import as_categorical, as_numbers
from ..table.reading import NewRows
from .contributions import Breakdown, behind
from .training_summary import TrainingSummary

Direction = Literal["strongest", "raising", "lowering"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
COLUMNS = ("reason_1", "reason_2", "reason_3")

Piece = tuple[Variable, int]
Source = tuple[str, ...]  # a predictor; several for an interaction that cannot be shared among them
Product = frozenset[Piece]

_NOTHING = 1e-9
_CELLS_AT_ONCE = 2_000_000
_INCREASING = ("", "log", "sqrt")


def with_reasons(
    model: ScoringModel, training: TrainingSummary, rows: NewRows, scored: pd.DataFrame, direction: Direction
) -> pd.DataFrame:
    """`scored`, from these rows, with `COLUMNS` after its class."""
    if direction not in DIRECTIONS:
        raise InputError(f"Reasons are {named(DIRECTIONS, last='or')}, not {quoted(str(direction))}.")
    if model.why_no_single_score:
        raise InputError(f"Reasons explain one score. {model.why_no_single_score}")
    prepared = replay(rows.frame, model.steps, model.inputs_in(rows.frame), model.spec.outcome).frame
    reasons, usable = Reasons(model, training), np.flatnonzero(scored["probability"].notna())
    codes = np.zeros((len(COLUMNS), len(scored)), np.int32)
    texts = {"": 0}
    for part in blocks(len(usable), max(_CELLS_AT_ONCE // len(model.design.columns), 20_000)):
        found, words = reasons.strongest(prepared.take(usable[part]), direction)
        codes[:, usable[part]] = np.array([texts.setdefault(text, len(texts)) for text in words])[found]
    scored, levels = scored.copy(deep=False), pd.Index(list(texts), dtype=str)
    for name, column in zip(COLUMNS, codes, strict=True):
        values = pd.Series(pd.Categorical.from_codes(column, levels), scored.index)
        scored.insert(list(scored.columns).index("reason"), name, values)
    return scored


@dataclass(frozen=True, eq=False)
class Reasons:
    model: ScoringModel
    training: TrainingSummary

    def parts(self, prepared: pd.DataFrame) -> dict[Source, Floats]:
        """Of rows that can be scored. They add up to each linear predictor, less the training rows' mean."""
        return self._parts(prepared, self.model.with_learnt_steps(prepared))

    def strongest(self, prepared: pd.DataFrame, direction: Direction) -> tuple[Ints, list[str]]:
        """Places among the texts, shape (reasons, rows). The first text is empty, for a row with fewer."""
        ready = self.model.with_learnt_steps(prepared)
        parts, rows = self._parts(prepared, ready), np.arange(len(prepared))
        texts, found = [""], np.zeros((len(COLUMNS), len(rows)), np.intp)
        if not parts:
            return found, texts
        values, places = np.column_stack(list(parts.values())), np.empty((len(parts), len(rows)), np.int32)
        # Beside points, which fall as the risk rises, a bare "raises" would read the wrong way round.
        of = " risk" if self.model.point_scale else ""
        for at, (source, part) in enumerate(parts.items()):
            states, words = self._states(source, prepared, ready)
            places[at] = len(texts) + 2 * states + (part > 0)
            texts += (f"{word} ({way}{of})" for word in words for way in ("lowers", "raises"))
        strength = (
            np.abs(values) if direction == "strongest" else values if direction == "raising" else -values
        )
        for rank in found:
            best = strength.argmax(axis=1)
            rank[:] = np.where(strength[rows, best] > _NOTHING, places[best, rows], 0)
            strength[rows, best] = 0
        return found, texts

    def _parts(self, prepared: pd.DataFrame, ready: pd.DataFrame) -> dict[Source, Floats]:
        model, coded, found = self.model, self.model.design.coded(ready), {}
        for source, slopes in self._slopes.items():
            total = np.zeros(len(ready))
            for product, slope in slopes.items():
                total += slope * reduce(np.multiply, (coded[v][at] for v, at in product), 1.0)
            found[source] = total
        if (known := model.known_groups) and ((groups := model.groups_of(prepared)) >= 0).any():
            own = (str(model.spec.own_group_column),)
            found[own] = found.get(own, 0) + np.append(known.intercepts, 0)[groups]
        return found

    @cached_property
    def _means(self) -> dict[Product, float]:
        columns = self.model.design.columns
        return {_product(one.parts): mean for one, mean in zip(columns, self.training.means, strict=True)} | {
            frozenset(): 1.0
        }

    @cached_property
    def _owners(self) -> dict[Variable, str]:
        return {variable: behind(self.model, variable.column) for variable in self.model.design.codings}

    @cached_property
    def _slopes(self) -> dict[Source, dict[tuple[Piece, ...], float]]:
        """Each part as a sum of products of pieces; the empty product is its constant."""
        breakdown = Breakdown.of(self.model, self.training)
        found: dict[Source, dict[tuple[Piece, ...], float]] = {}
        columns = [self.model.design.columns[at] for at in self.model.basis.kept]
        order = {variable: at for at, variable in enumerate(self._owners)}
        shares = [list(self._shares(_product(column.parts))) for column in columns]
        joint = {one for one, shared in zip(breakdown.sources, shares, strict=True) if not shared}
        for at in range(1, len(columns)):
            source, whole = breakdown.sources[at], _product(columns[at].parts)
            centred = [(source, whole, 1.0), (source, frozenset[Piece](), -self._means[whole])]
            for owner, product, share in centred if source in joint else shares[at]:
                sums = found.setdefault(owner, {})
                pieces = tuple(sorted(product, key=lambda piece: order[piece[0]]))
                sums[pieces] = sums.get(pieces, 0.0) + share * breakdown.slopes[at]
        return found

    def _shares(self, whole: Product) -> Iterator[tuple[Source, Product, float]]:
        """Shapley's formula for one design column. Nothing if the model lacks one of its lower terms."""
        owners = list(
            dict.fromkeys(self._owners[v] for v in self._owners if any(v == own for own, _ in whole))
        )
        count = len(owners)
        known = {
            some: frozenset(piece for piece in whole if self._owners[piece[0]] in some)
            for size in range(count + 1)
            for some in combinations(owners, size)
        }
        if all(whole - product in self._means for product in known.values()):
            for some, product in known.items():
                for owner in owners:
                    others = len(some) - (owner in some)
                    share = (1 if owner in some else -1) / (count * comb(count - 1, others))
                    yield (owner,), product, share * self._means[whole - product]

    def _states(self, source: Source, prepared: pd.DataFrame, ready: pd.DataFrame) -> tuple[Ints, list[str]]:
        """What each row has of a predictor, as a place among texts such as "age: low"."""
        naming, name = self.model.naming, source[0]
        own = [variable for variable, owner in self._owners.items() if (owner,) == source]
        own.sort(key=lambda variable: (variable.column != name, variable.transform not in _INCREASING))
        states: Ints = np.zeros(len(ready), np.intp)
        words = [" × ".join(map(naming.column, source))]
        if not own:
            return states, words
        variable, coding = own[0], self.model.design.codings[own[0]]
        keeps_order = variable.column in (f"{function}({name})" for function in ("scale", "center"))
        label, column = naming.column(name if keeps_order else variable.column), ready[variable.column]
        if isinstance(coding, Factor):
            states, words = self._levels(coding, prepared, ready)
        elif (middle := self._middle(variable)) is not None:
            values = coding.columns(column)[0] if variable.transform in _INCREASING else as_numbers(column)
            states, ends = (
                (values > middle).astype(np.intp),
                ("early", "late") if coding.is_date else ("low", "high"),
            )
            if coding.low == 0 and coding.high == 1 and self._is_whole(variable.column):
                ends = naming.level(variable.column, "0"), naming.level(variable.column, "1")
            words = [f"{label}: {end}" for end in ends]
        gaps = prepared.get(name, column).isna().to_numpy()
        return np.where(gaps, len(words), states), [*words, f"{naming.column(name)}: missing"]

    def _levels(self, coding: Factor, prepared: pd.DataFrame, ready: pd.DataFrame) -> tuple[Ints, list[str]]:
        """A range comes with its unit. Of a bin of several levels, only the row's own is named."""
        naming, name = self.model.naming, coding.variable.column
        bins = bins_in(self.model.learnt).get(name)
        if bins and bins.edges is None and name in prepared:
            own = as_categorical(prepared[name]).cat
            levels = [*own.categories, "missing"]
            states = own.codes.to_numpy(np.intp) % len(levels)
        elif bins:
            labels = (label.replace(MISSING, "missing") for label in bins.labels(naming))
            return coding.codes(ready[name]), [f"{naming.full(name)}: {label}" for label in labels]
        else:
            states, levels = coding.codes(ready[name]), list(coding.levels)
        return states, [f"{naming.column(name)}: {naming.level(name, level)}" for level in levels]

    def _middle(self, variable: Variable) -> float | None:
        """The training mean of a straight term's column, and a curve's median."""
        if variable.transform in _INCREASING:
            return self._means.get(frozenset({(variable, 0)}))
        typical = (one.typical for one in self.training.inputs if one.column == variable.column)
        return next((value for value in typical if not isinstance(value, str)), None)

    def _is_whole(self, column: str) -> bool:
        return any(one.column == column and one.whole for one in self.training.inputs)


def _product(parts: tuple[Part, ...]) -> Product:
    return frozenset((part.variable, part.index) for part in parts)
