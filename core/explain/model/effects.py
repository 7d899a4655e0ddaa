"""A fitted model in words: its equation, and one plain sentence for each effect."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...design.coding import Numeric
from ...design.matrix import DesignColumn, Part
from ...design.terms import columns_of, variables_of
from ...design.units import readable_unit
from ...errors import listed
from ...infer.linked_columns import links_of, shared_curves
from ...model.fitted import Model
from ...prepare.replay import source_columns
from ..names import coefficient_label, event_words, level_words, outcome_words, parameter_label, with_unit
from ..numbers import UNDEFINED, interval_name, number, percent, plain, ratio

MOST_ZEROS_LISTED = 20


@dataclass(frozen=True)
class Effect:
    label: str
    sentence: str
    direction: int = 0  # 1 or -1 where the interval excludes no effect


def equation_terms(model: Model, level: str = "") -> list[tuple[str, str, str]]:
    """The linear predictor as (sign, size, what it multiplies). [race = black] is 1 or 0.

    With several classes it is that of `level`: against the base, or with all the classes above it.
    """
    terms = [] if model.method.has_probability else [("+", "the set's own constant", "")]
    for parameter, estimate in zip(model.parameters, model.estimates, strict=True):
        column = parameter.column
        if parameter.level not in ("", level):
            continue
        if column is None:
            terms.insert(0, ("−" if estimate > 0 else "+", number(abs(estimate), 5), ""))
        elif not np.isnan(estimate) and (estimate or not column.parts):
            factors = (
                f"[{model.naming.equals(part.variable.column, part.suffix)}]"
                if part.is_level
                else model.naming.applied(part.variable).name + part.suffix
                for part in column.parts
            )
            terms.append(("−" if estimate < 0 else "+", number(abs(estimate), 5), " × ".join(factors)))
    return terms


def equation_text(model: Model, level: str = "") -> str:
    (sign, intercept, _), *slopes = equation_terms(model, level)
    return sign.strip("+") + intercept + "".join(f" {sign} {size} × {name}" for sign, size, name in slopes)


def curved_columns(model: Model) -> list[str]:
    """Predictors whose effect is spread over several coefficients that mean little one by one."""
    variables = variables_of(model.spec.terms)
    columns = [variable.column for variable in variables]
    curved = (v.column for v in variables if v.transform in ("poly", "ns") or columns.count(v.column) > 1)
    return list(links_of(model).moved([*curved, *shared_curves(model)]))


def unlisted_zeros(model: Model) -> int:
    """How many coefficients the penalty set to 0, if they are too many to list; otherwise 0."""
    zeros = int((model.estimates[1:] == 0).sum()) if model.method.shrinks else 0
    return zeros if zeros > MOST_ZEROS_LISTED else 0


def unlisted_columns(model: Model) -> frozenset[str]:
    """Those that no prediction depends on, where the zeros are too many to list."""
    if not unlisted_zeros(model):
        return frozenset()
    slopes = zip(model.design.columns, model.estimates, strict=True)
    terms = [column.term for column, slope in slopes if slope]
    moving = links_of(model).of_terms
    kept = {*columns_of(terms), *moving(terms)}
    kept.update(source_columns(model.learnt, kept))
    return frozenset({*model.spec.predictors, *model.inputs, *moving(model.spec.terms)} - kept)


def effects(model: Model) -> Iterator[Effect]:
    curved, links, unlisted = curved_columns(model), links_of(model), unlisted_zeros(model)
    found = model.coefficients[["estimate", "ci_low", "ci_high"]].to_numpy()
    for parameter, values in zip(model.parameters, found, strict=True):
        column = parameter.column
        if not column or not column.parts or np.isnan(values[0]):
            continue
        if model.method.shrinks and not values[0]:
            if not unlisted:
                label = coefficient_label(column, model.naming)
                yield Effect(label, f"The penalty leaves {label} out of the model.")
        elif any({*links.moved([part.variable.column])} <= {*curved} for part in column.parts):
            continue
        elif others := interacting_curves(model, column):
            yield Effect(
                parameter_label(parameter, model),
                f"The effect of {parameter_label(parameter, model)} changes with {listed(others)}, "
                "so no single "
                f"number describes it: compare it at chosen values of {listed(others)}.",
            )
        else:
            direction = int(values[1] > 0) - int(values[2] < 0)
            sentence = _sentence(model, column, odds_name(model, parameter.level), *values)
            yield Effect(parameter_label(parameter, model), sentence, direction)
    for name in curved:
        yield Effect(
            model.naming.column(name),
            f"The effect of {model.naming.column(name)} on {event_words(model)} is curved, "
            "so no single number describes it: compare chosen values of it, or read it off the curve.",
        )
    if unlisted:
        yield Effect("Left out", f"The penalty leaves {unlisted:,} coefficients out of the model.")


def interacting_curves(model: Model, column: DesignColumn) -> list[str]:
    """The predictors that change this coefficient's effect, where no value of theirs leaves it alone."""
    moving = _moving(column)
    if column.is_curve_piece or not moving or _settings(model, column, moving) is not None:
        return []
    others = (part.variable for part in _crossed_with(model, column, moving))
    return list(
        dict.fromkeys(model.naming.column(v.column) for v in others if v.transform not in ("", "factor"))
    )


def holds_when(model: Model, column: DesignColumn) -> str:
    """Such as "when age is 0", for a coefficient whose predictors are in a larger interaction."""
    moving = _moving(column)
    settings = _settings(model, column, moving) if moving and not column.is_curve_piece else None
    return f"when {listed(settings)}" if settings else ""


def _moving(column: DesignColumn) -> list[Part]:
    # A level with no reference is no contrast: it only says among which rows the effect holds.
    return [part for part in column.parts if not part.is_level or part.reference is not None]


def odds_name(model: Model, level: str = "") -> str:
    """What the odds are of."""
    outcome, level, base = (
        outcome_words(model),
        level_words(model, level),
        level_words(model, model.classes[0]),
    )
    if model.method.ordered:
        return f"{outcome} ≥ {level}" if level else f"a higher {outcome}"
    return f"{outcome} = {level} rather than {base}" if level else event_words(model)


def _sentence(
    model: Model, column: DesignColumn, event: str, estimate: float, low: float, high: float
) -> str:
    moving = _moving(column)
    within = [part for part in column.parts if part not in moving]
    settings = _settings(model, column, moving)
    if not moving or settings is None or (len(moving) > 1 and not _has_margins(model, column, moving)):
        subject, step, settings = (
            f"One more unit of the term {coefficient_label(column, model.naming)}",
            1.0,
            [],
        )
        moving, within = [], []
    else:
        subject, step = _change(model, moving[0])
    when = [_is(model, part.variable.column, part.suffix) for part in within] + settings
    condition = f", when {listed(when)}" if when else ""
    modifiers = [_change(model, part) for part in moving[1:]]
    step *= math.prod(size for _, size in modifiers)
    values = np.array([estimate, low, high]) * step
    if not modifiers:
        return f"{subject} {_consequence(model, event, *values)}{condition}.{doubt(low, high)}"
    by = listed(text[0].lower() + text[1:] for text, _ in modifiers)
    first = subject[0].lower() + subject[1:]
    effect = f"odds ratio of {event} for" if model.method.has_odds_ratios else f"effect on {event} of"
    return f"The {effect} {first} {_shift(model, *values)} with {by}{condition}.{doubt(low, high)}"


def _has_margins(model: Model, column: DesignColumn, moving: list[Part]) -> bool:
    terms = [set(term) for term in model.spec.terms]
    return all(set(column.term) - {part.variable} in terms for part in moving)


def _settings(model: Model, column: DesignColumn, moving: list[Part]) -> list[str] | None:
    """Where the variables that interact with these parts must be for the coefficient to stand alone."""
    settings = dict[str, str]()
    for part in _crossed_with(model, column, moving):
        place = _vanishes_at(model, part)
        if place is None or settings.setdefault(part.variable.column, place) != place:
            return None
    return [_is(model, name, value) for name, value in settings.items()]


def _is(model: Model, column: str, level: str) -> str:
    return f"{model.naming.column(column)} is {model.naming.level(column, level)}"


def _crossed_with(model: Model, column: DesignColumn, moving: list[Part]) -> Iterator[Part]:
    moved = {part.variable for part in moving}
    if any(len(term) > 1 for term in model.spec.terms):
        for other in model.design.columns:
            if len(other.parts) > 1 and moved <= set(other.term):
                yield from (part for part in other.parts if part.variable not in column.term)


def _vanishes_at(model: Model, part: Part) -> str | None:
    variable, coding = part.variable, model.design.codings[part.variable]
    if not isinstance(coding, Numeric):
        return part.reference
    if variable.transform in ("poly", "ns") or variable.order < 0:
        return None
    return "1" if variable.transform == "log" else "1970-01-01" if coding.is_date else "0"


def _change(model: Model, part: Part) -> tuple[str, float]:
    """A readable change in one variable, and how many of the coefficient's units it is."""
    variable, coding = part.variable, model.design.codings[part.variable]
    name = with_unit(model.naming, variable.column)
    if variable.transform == "woe":
        return f"Each 1-unit rise in the weight of evidence of {model.naming.column(variable.column)}", 1.0
    if not isinstance(coding, Numeric):
        level, base = (model.naming.level(variable.column, str(one)) for one in (part.suffix, part.reference))
        return f"Having {name} = {level} rather than {base}", 1.0
    if variable.transform == "log":
        return f"Each doubling of {name}", math.log(2)
    if variable.transform:
        return f"Each 1-unit rise in {model.naming.applied(variable).name}", 1.0
    if coding.is_date:
        return f"Each day later in {name}", 1.0
    unit = readable_unit(coding)
    return (f"Each 1-unit rise in {name}" if unit == 1 else f"Each rise of {plain(unit)} in {name}"), unit


def _consequence(model: Model, event: str, estimate: float, low: float, high: float) -> str:
    if model.method.has_odds_ratios:
        with np.errstate(over="ignore"):
            factor, lowest, highest = np.exp([estimate, low, high])
        change = f"{percent(abs(factor - 1))} {'higher' if estimate > 0 else 'lower'}"
        limits = _interval(model, ratio(lowest), ratio(highest))
        aside = _bracketed(change if estimate and factor < 10 else "", limits)
        return f"multiplies the odds of {event} by {ratio(factor)}{aside}"
    scale = model.method.scale
    what, size, unit = scale.name, scale.per_unit, f" {scale.unit}".rstrip()
    limits = _interval(model, number(size * low, 3), number(size * high, 3), " for the change:")
    verb = "raises" if estimate > 0 else "lowers"
    return f"{verb} the {what} of {event} by {number(size * abs(estimate), 3)}{unit}{_bracketed(limits)}"


def _shift(model: Model, estimate: float, low: float, high: float) -> str:
    if model.method.has_odds_ratios:
        with np.errstate(over="ignore"):
            factor, lowest, highest = map(ratio, np.exp([estimate, low, high]))
        return f"is multiplied by {factor}{_bracketed(_interval(model, lowest, highest))}"
    size, unit = model.method.scale.per_unit, f" {model.method.scale.unit}".rstrip()
    change, lowest, highest = (number(size * value, 3) for value in (estimate, low, high))
    return f"changes by {change}{unit}{_bracketed(_interval(model, lowest, highest))}"


def _interval(model: Model, low: str, high: str, of: str = "") -> str:
    if not model.has_errors or low == high == UNDEFINED:
        return ""
    return f"{interval_name(model.spec.confidence)}{of} {low} to {high}"


def _bracketed(*asides: str) -> str:
    return f" ({'; '.join(filter(None, asides))})" if any(asides) else ""


def doubt(low: float, high: float) -> str:
    """A sentence to add where the interval includes zero; empty otherwise."""
    return " The data cannot rule out no effect." if low <= 0 <= high else ""
