"""The whole model, written so that a reader can work out a probability by hand, with an example."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np
import pandas as pd

from ..arrays import quantiles
from ..design.coding import Factor, Numeric, Woe, has_dummies
from ..errors import listed
from ..explain.names import event_words, level_words, outcome_words, with_unit
from ..explain.numbers import fixed, number, percent
from ..explain.scored_on import shifted_to
from ..explain.sheet import Cell, Heading, Sheet, figure
from ..model.fitted import Model
from ..predict.by_hand import TOLERANCE, HandEquation, Piece, Product, hand_equation, values_of
from ..table.columns import as_numbers
from ..table.naming import Naming
from .blocks import Aggregate, Answer, Block, Bullets
from .section import Section
from .subject import Subject

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _exact(value: float) -> str:
    """Every digit, since the reader will calculate with it."""
    text = f"{value + 0.0:.15g}"
    return (f"{Decimal(text):f}" if 1e-7 < abs(value) < 1e15 else text).replace("-", "−")


def _piece_name(piece: Piece, naming: Naming) -> str:
    variable = naming.applied(piece.variable)
    column = variable.column
    if piece.level is not None:
        return f"[{naming.equals(piece.variable.column, piece.level)}]"
    if not piece.power:
        return f"{column}^{variable.order:g}" if variable.transform == "power" else variable.name
    moved = f"{column} {'−' if piece.origin > 0 else '+'} {_exact(abs(piece.origin))}"
    base = moved if piece.origin else column
    base = f"max({base}, 0)" if piece.truncated else f"({base})" if piece.origin else base
    return base + str(piece.power).translate(_RAISED) * (piece.power > 1)


def _name(product: Product, naming: Naming) -> str:
    return " × ".join(_piece_name(piece, naming) for piece in product) or "Intercept"


def _example(subject: Subject) -> dict[str, str | float]:
    """A case that is nobody: each predictor's commonest level, or its rounded median."""
    model = subject.model
    frame, weight = model.frame_of(model.cases), model.cases.weight
    case: dict[str, str | float] = {}
    for variable, coding in model.design.codings.items():
        column = frame[variable.column]
        if isinstance(coding, Factor):
            case[variable.column] = coding.levels[np.bincount(coding.codes(column), weight).argmax()]
        elif variable.column not in case:
            median = float(quantiles(as_numbers(column), [0.5], weight)[0])
            case[variable.column] = float(f"{subject.disclosure.rounding(variable.column).near(median):.6g}")
    return case


def _rule(model: Model) -> str:
    method, outcome = model.method, outcome_words(model)
    formula = model.scoring.scale.formula.format("S")
    if method.single_score:
        return (
            "Multiply each term by its coefficient and add them up, to get S. The probability of "
            f"{event_words(model)}{shifted_to(model.spec)} is {formula}."
        )
    opening = "For each class, multiply each term by its coefficient and add them up, to get that class's S."
    if method.ordered:
        return f"{opening} The probability that {outcome} is in that class or a higher one is {formula}."
    return (
        f"{opening} For {outcome} = {level_words(model, model.classes[0])}, S is 0. "
        "A class's probability is its exp(S), divided "
        "by the sum of exp(S) over all the classes."
    )


def _notes(subject: Subject, found: HandEquation) -> Iterator[str]:
    codings, role = subject.model.design.codings, subject.model.cases.role
    references = [
        subject.model.naming.equals(v.column, one.levels[0])
        for v, one in codings.items()
        if has_dummies(one) and v.column not in subject.unlisted
    ]
    if references:
        yield (
            "A statement in square brackets is 1 when true and 0 when not. "
            f"The reference is {listed(references, len(references))}."
        )
    for variable, one in codings.items():
        if isinstance(one, Woe):
            weights = (
                f"{weight:.8g} for {level}" for level, weight in zip(one.levels, one.weights, strict=True)
            )
            yield f"{subject.model.naming.applied(variable).name} is {'; '.join(weights)}."
    if any(variable.transform == "log" for variable in codings):
        yield "Logarithms are natural ones."
    if any(isinstance(one, Numeric) and one.is_date for one in codings.values()):
        yield "A date is its number of days since 1 January 1970."
    if found.error <= 2 * TOLERANCE:
        yield f"Use every digit: S is then within 0.001 of the model's own on every {role} row."
    else:
        yield f"S differs from the model's own by up to {number(found.error, 2)} on {role} rows."
        if not subject.with_rows:
            yield (
                "That is because the knots are rounded, so that none is one person's own value. A report "
                "with individual rows has the exact ones."
            )


def _blocks(subject: Subject, found: HandEquation) -> Iterator[Block]:
    model, case = subject.model, _example(subject)
    frame = pd.DataFrame({name: [value] for name, value in case.items()}, index=[0])
    values = {product: float(values_of(model, product, frame)[0]) for product in found.products}
    headings = [
        Heading("Term"),
        *(
            Heading(f"Coefficient for {level_words(model, level)}" if level else "Coefficient")
            for level in found.coefficients
        ),
        Heading("Term in the example"),
    ]
    rows = [
        [
            Cell(_name(product, model.naming)),
            *(figure(one.get(product, 0.0), _exact) for one in found.coefficients.values()),
            figure(float(f"{value:.{found.digits + 2}g}"), _exact),
        ]
        for product, value in values.items()
    ]
    yield Answer(_rule(model))
    if model.learnt:
        yield f"First prepare the predictors as the {model.cases.role} rows were:"
        yield Bullets([step.describe() for step in model.learnt])
    yield Aggregate(Sheet("The full equation", headings, rows, " ".join(_notes(subject, found))))
    sums = {k: sum(size * values[p] for p, size in one.items()) for k, one in found.coefficients.items()}
    if case := {name: value for name, value in case.items() if name not in subject.unlisted}:
        told = (
            model.naming.equals(name, value)
            if isinstance(value, str)
            else f"{with_unit(model.naming, name)} = {_exact(value)}"
            for name, value in case.items()
        )
        yield f"Example: with {listed(told, len(case))}, {_worked(model, sums)}."


def _worked(model: Model, sums: dict[str, float]) -> str:
    if not model.method.single_score:
        return "S is " + listed(
            (f"{fixed(total, 3)} for {level_words(model, level)}" for level, total in sums.items()), len(sums)
        )
    probability = float(model.scoring.scale.probability(np.array([sums[""]]))[0])
    return f"S is {fixed(sums[''], 3)} and the probability is {percent(probability)}"


FULL_EQUATION: Section[HandEquation] = Section(
    name="full_equation",
    title="The full equation",
    order=110,
    of_model=True,
    why_not=lambda subject: subject.model.method.why_no_probability,
    inputs=lambda subject: (subject.model, None if subject.with_rows else subject.disclosure),
    compute=lambda model, disclosure, _: hand_equation(model, disclosure),
    doing="Writing the equation out",
    blocks=_blocks,
)
