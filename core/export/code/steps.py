"""Preparation steps as code, in any of the languages."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ...errors import InputError
from ...prepare.binned import IntoBins
from ...prepare.bins import CutAt, CutAtQuantiles
from ...prepare.columns import ChangeKind, MarkMissing, Rename
from ...prepare.computed import Compute
from ...prepare.conditions import DropDuplicates, KeepRows, MakeOutcome
from ...prepare.corrections import CorrectCell
from ...prepare.dates import DatePart, ElapsedDays
from ...prepare.fills import FillWith
from ...prepare.levels import KeepLevels, MergeLevels, OrderLevels
from ...table.columns import level_name
from ...table.step import Step
from ...table.subset import Condition
from .expressions import Spelling
from .points import write_bins
from .programs import PythonScript, RScript, Script
from .script_expressions import PythonSpelling, RSpelling
from .sql.expressions import SqlSpelling
from .syntax import number
from .writer import Writer


@dataclass(frozen=True)
class Route:
    """The way from the file to some columns."""

    sources: tuple[str, ...]  # the file's columns to read, in its order
    steps: tuple[tuple[Step, tuple[str, ...]], ...]  # each with the columns that it reads


def route(columns: Sequence[str], steps: Iterable[Step], wanted: Collection[str]) -> Route:
    """Only the steps that leave rows out or that the wanted columns come through."""
    present, reading = dict.fromkeys(columns), []
    for step in steps:
        reading.append((step, tuple(present) if isinstance(step, DropDuplicates) else step.inputs))
        if isinstance(step, Rename):
            del present[step.column]
        if step.output:
            present[step.output] = None
    needed, used = set(wanted), []
    for step, inputs in reversed(reading):
        if step.output is None or step.output in needed:
            needed = (needed - {step.output}) | set(inputs)
            used.append((step, inputs))
    return Route(tuple(name for name in columns if name in needed), tuple(reversed(used)))


def holds(writer: Writer, condition: Condition) -> str:
    """The condition as a test, which a missing cell never passes."""
    syntax, name = writer.syntax, writer.name(condition.column)
    if condition.relation == "=":
        return writer.among(name, condition.values)
    if condition.relation == "!=":
        other = syntax.negation.format(test=writer.among(name, condition.values))
        return syntax.all_of([writer.known(name), other])
    return compared(writer, name, condition.relation, condition.values[0])


def compared(writer: Writer, name: str, relation: str, limit: str) -> str:
    if writer.holds[name] == "categorical" or not (literal := writer.literals(name, [limit])):
        raise InputError(f"Code cannot compare this column with {limit}. Change the column's kind first.")
    return f"{writer.ref(name)} {relation} {literal[0]}"


def write_step(writer: Writer, step: Step, learnt: bool = False) -> None:
    """Any fixed step but DropDuplicates, which SQL has no use for."""
    if isinstance(step, OrderLevels) or (isinstance(step, ChangeKind) and _changes_nothing(writer, step)):
        return  # the model names its factors' levels itself, in order
    learnt = learnt and (step.has_learnt if isinstance(step, Compute) else True)
    lead = "Fill the gaps in " if isinstance(step, FillWith) else "From the training rows, " if learnt else ""
    writer.say(f"{lead}{step.describe()}.")
    if isinstance(step, KeepRows):
        writer.keep(holds(writer, step.condition))
    elif isinstance(step, Compute):
        _spelling(writer).write(writer.name(step.into), step.expression)
    else:
        _write_column(writer, step, writer.name(step.inputs[0]), writer.name(str(step.output)))


def _spelling(writer: Writer) -> Spelling:
    if isinstance(writer, RScript):
        return RSpelling(writer)
    return PythonSpelling(writer) if isinstance(writer, PythonScript) else SqlSpelling(writer)


def _changes_nothing(writer: Writer, step: ChangeKind) -> bool:
    held = writer.holds[writer.name(step.column)]
    return held == step.to or (held, step.to) == ("numeric", "categorical")


def _write_column(writer: Writer, step: Step, name: str, into: str) -> None:
    syntax, x = writer.syntax, writer.ref(name)
    match step:
        case Rename():
            writer.assign(into, x, writer.holds[name])
        case ChangeKind(to="numeric"):
            writer.assign(into, writer.as_numbers(name))
        case ChangeKind(to="categorical"):
            writer.as_text(name, into)
        case ChangeKind():
            writer.parse_dates(writer.as_text(name, into), into, [step.spelling])
        case CorrectCell() if isinstance(writer, Script):
            _correct(writer, step, name)
        case MarkMissing():
            writer.blank(name, writer.among(name, step.levels))
        case MergeLevels():
            text = writer.as_text(name, into)
            _relabel(writer, text, into, writer.among(text, step.levels), step.name)
        case KeepLevels():
            text = writer.as_text(name, into)
            rare = syntax.negation.format(test=writer.among(text, step.levels))
            _relabel(writer, text, into, syntax.all_of([writer.known(text), rare]), step.name)
        case CutAt() | CutAtQuantiles():
            bins = writer.binned(x, step.edges, step.levels, isinstance(step, CutAt))
            writer.assign(into, bins, "categorical")
        case IntoBins():
            write_bins(writer, step, name)
        case MakeOutcome():
            test, yes, no = holds(writer, step.condition), syntax.text("yes"), syntax.text("no")
            writer.assign(into, syntax.choice.format(x=x, test=test, yes=yes, no=no), "categorical")
        case DatePart(part="year"):
            writer.assign(into, syntax.year.format(x=x))
        case DatePart():
            writer.assign(into, syntax.month.format(x=x), "categorical")
        case ElapsedDays():
            writer.assign(into, f"{writer.as_numbers(name)} - {_start(writer, step, name)}")
        case FillWith(value=float()):
            writer.assign(into, syntax.filled.format(x=x, value=number(float(step.value))))
        case FillWith():
            text, level = writer.ref(writer.as_text(name, into)), syntax.text(level_name(step.value))
            writer.assign(into, syntax.filled.format(x=text, value=level), "categorical")
        case _:
            raise InputError(f"There is no {syntax.name} code for the step “{step.describe()}”.")


def _correct(script: Script, step: CorrectCell, name: str) -> None:
    syntax = script.syntax
    test = script.row_among.format(rows=syntax.vector([str(step.row + 1)]))
    if not step.new:
        script.blank(name, test)
    elif value := script.literals(name, [step.new]):
        script.assign(
            name, syntax.replaced.format(x=script.ref(name), test=test, value=value[0]), script.holds[name]
        )
    else:  # a word, among levels that were all numbers
        _relabel(script, script.as_text(name, name), name, test, step.new)


def _relabel(writer: Writer, name: str, into: str, test: str, level: str) -> None:
    values = writer.syntax.replaced.format(x=writer.ref(name), test=test, value=writer.syntax.text(level))
    writer.assign(into, values, "categorical")


def _start(writer: Writer, step: ElapsedDays, name: str) -> str:
    if step.since_column is not None:
        return writer.as_numbers(writer.name(step.since_column))
    return writer.syntax.days.format(x=writer.literals(name, [step.since])[0])
