"""The flags that choose which values of a predictor are compared."""

import csv
from argparse import ArgumentParser, Namespace

from core.errors import InputError, quoted
from core.infer.changes import Change, Choices, pairs_of
from core.infer.predictor import Predictor, Value, predictors_of
from core.model.fitted import Model

from .model_options import column_and_value

_OF_PROBABILITIES = {"margins", "risks"}


def add_contrast_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("values, for --show ratios, crude, margins and risks (repeatable)")
    for flag, shape, meaning in (
        ("--per", "COL=UNIT", "per this many units, per `sd`, or across the `quartiles`"),
        ("--between", "COL=A,B,...", "each later value against A"),
        ("--at", "COL=A,B,...", "where to hold a second predictor"),
    ):
        group.add_argument(flag, metavar=shape, action="append", default=[], help=meaning)


def implied_sections(options: Namespace) -> list[str]:
    """Values that are not for probabilities are for odds ratios."""
    chosen = options.per or options.between or options.at
    return ["ratios"] if chosen and _OF_PROBABILITIES.isdisjoint(options.show) else []


def choices_of(options: Namespace, model: Model) -> Choices:
    if not (options.per or options.between or options.at):
        return Choices()
    predictors = predictors_of(model)

    def given(flag: str) -> list[tuple[Predictor, str]]:
        pairs = [column_and_value(model.table, pair, f"--{flag}") for pair in getattr(options, flag)]
        for column, _ in pairs:
            if column not in predictors:
                raise InputError(f"--{flag} names {quoted(column)}, which is not a predictor of this model.")
        return [(predictors[column], text) for column, text in pairs]

    changes = [_per(predictor.name, text) for predictor, text in given("per")]
    changes += [Change(p.name, "values", values=_values(p, text)) for p, text in given("between")]
    if len({change.column for change in changes}) < len(changes):
        raise InputError("Give each predictor only one --per or --between.")
    for change in changes:
        pairs_of(predictors[change.column], change)
    for predictor, _ in given("at"):
        if not predictor.modifiers and _OF_PROBABILITIES.isdisjoint(options.show):
            raise InputError(f"{quoted(predictor.name)} is in no interaction, so --at would change nothing.")
    return Choices(tuple(changes), tuple((p.name, _values(p, text)) for p, text in given("at")))


def _per(column: str, text: str) -> Change:
    if text.lower() in ("sd", "quartiles"):
        return Change(column, "sd" if text.lower() == "sd" else "quartiles")
    try:
        return Change(column, "unit", float(text))
    except ValueError:
        raise InputError(f"--per takes a number, sd or quartiles, not {quoted(text)}.") from None


def _values(predictor: Predictor, text: str) -> tuple[Value, ...]:
    words = next(csv.reader(text.splitlines(), skipinitialspace=True), [])
    values = list(map(predictor.parsed, words))
    predictor.column_of(values)
    return tuple(values)
