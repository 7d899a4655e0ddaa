"""The flags that describe a model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection

from core.errors import InputError, Notice, quoted
from core.model.methods import METHODS
from core.model.spec import Spec
from core.model.specifying import specify
from core.table.table import Table


def add_model_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--event", metavar="LEVEL", help="the outcome's value to predict")
    group.add_argument(
        "--categorical", metavar="COL", action="append", default=[], help="treat a numeric column as levels"
    )
    group.add_argument(
        "--reference", metavar="COL=LEVEL", action="append", default=[], help="a column's reference level"
    )
    group.add_argument("--method", default="logit", choices=METHODS)


def spec_of(
    options: Namespace, table: Table, formula: str, reserved: Collection[str]
) -> tuple[Spec, tuple[Notice, ...]]:
    return specify(
        table,
        formula,
        reserved,
        event=options.event,
        method=options.method,
        categorical=options.categorical,
        reference=dict(column_and_value(table, pair, "--reference") for pair in options.reference),
    )


def column_and_value(table: Table, pair: str, flag: str) -> tuple[str, str]:
    """Splits COL=VALUE, where either side may itself hold an equals sign."""
    if "=" not in pair:
        raise InputError(f"{flag} takes a column, then =, then a value; {quoted(pair)} has no =.")
    column = max(
        (name for name in table.columns if pair.startswith(f"{name}=")),
        key=len,
        default=pair.partition("=")[0],
    )
    return column, pair[len(column) + 1 :]
