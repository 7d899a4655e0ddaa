"""The grid of variables: each column's name, label, kind, level labels and missing codes, edited as one."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from ..errors import InputError, counted, named, quoted
from ..jobs import checkpoint
from ..prepare.columns import ChangeKind, DateSpelling, MarkMissing, Rename
from ..prepare.levels import MergeLevels
from ..prepare.replay import prepared
from ..table.columns import Kind, as_dates, holds_any, is_number, level_name, levels_of
from ..table.step import LearntStep
from ..table.table import Table
from .edits import add_step, insert_step, remove_step
from .labels import ColumnLabels, with_labels
from .workspace import Workspace

MOST_LABEL_CHARACTERS = 300

KINDS: dict[Kind, str] = {"numeric": "Numbers", "categorical": "Categories", "date": "Dates"}
_SPELLINGS: dict[str, tuple[DateSpelling, ...]] = {
    "Dates": ("%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y"),
    "Dates, day first": ("%d/%m/%Y", "%d.%m.%Y"),
    "Dates, month first": ("%m/%d/%Y",),
}
KIND_CHOICES = ("Numbers", "Categories", *_SPELLINGS)

# A word in a list is bare, or in double quotes with its own doubled.
_WORD = r'\s*(?:"((?:[^"]|"")*)"\s*|([^{}]*))'
_LISTED = re.compile(_WORD.format(";\n") + r"(?:[;\n]|\Z)")
_PAIRED = re.compile(_WORD.format("=;\n") + "=" + _LISTED.pattern)


@dataclass(frozen=True)
class GridRow:
    """One row of the grid, as it is typed."""

    name: str
    label: str
    kind: str  # one of KIND_CHOICES
    levels: str  # 1 = male; 2 = female
    missing: str  # 99; -1


def variables(workspace: Workspace) -> list[GridRow]:
    table = workspace.table
    return [
        GridRow(
            name,
            table.labels.get(name, ""),
            KINDS[table.kind(name)],
            "; ".join(" = ".join(map(_written, pair)) for pair in table.level_labels.get(name, {}).items()),
            "; ".join(map(_written, _codes_marked(workspace, name))),
        )
        for name in table.columns
    ]


def with_variables(workspace: Workspace, edited: Mapping[str, GridRow]) -> Workspace:
    """`edited` is by each column's present name. One refusal refuses all, and names its column."""
    before = {one.name: one for one in variables(workspace)}
    names = {name: _one_line(edited[name].name) if name in edited else name for name in before}
    names |= {name: name for name in edited if name in before and edited[name].name == name}
    _check_names(names)
    for name, new in edited.items():
        checkpoint()
        workspace.table.column(name)
        try:
            workspace = _with_variable(workspace, before[name], new)
        except InputError as error:
            raise InputError(f"{quoted(name)}: {error}") from error
    for old, into in _renames(names):
        workspace = add_step(workspace, Rename(old, into))
    return workspace


def losses(before: Workspace, after: Workspace) -> str:
    """The cells that the new kinds could not read, in words."""
    sentences = []
    for at, step in enumerate(after.steps):
        if isinstance(step, ChangeKind) and step not in before.steps:
            old = prepared(after.source, after.steps[:at]).column(step.column)
            if len(lost := old[old.notna() & step.values(old).isna()]):
                example = quoted(level_name(lost.iloc[0])[:30])
                sentences.append(
                    f"In {quoted(step.column)}, {counted(len(lost), 'cell')} became missing, "
                    f"such as {example}."
                )
    return " ".join(sentences)


def _with_variable(workspace: Workspace, old: GridRow, new: GridRow) -> Workspace:
    name = old.name
    # Before the kind, which would make a word such as "unknown" missing without a word.
    if new.missing != old.missing:
        workspace = _with_missing(workspace, name, new.missing)
    if new.kind != old.kind:
        workspace = _with_kind(workspace, name, new.kind)
    now = labels = ColumnLabels.of(workspace.table, name)
    if new.label != old.label:
        labels = replace(labels, label=_label(new.label))
    if new.levels != old.levels:
        labels = replace(labels, levels=_level_labels(workspace, name, new.levels))
    return (
        workspace
        if labels == now
        else replace(workspace, labels=with_labels(workspace.labels, {name: labels}))
    )


def _steps_on(workspace: Workspace, column: str) -> Iterator[int]:
    """The places of the steps that change the column in place, under any of its names, the last first."""
    for at, step in reversed(list(enumerate(workspace.steps))):
        if step.output != column:
            continue
        if isinstance(step, Rename):
            column = step.column
        elif step.new_column:
            return
        else:
            yield at


def _marks(workspace: Workspace, column: str) -> dict[int, MarkMissing]:
    steps = ((at, workspace.steps[at]) for at in _steps_on(workspace, column))
    return {at: step for at, step in steps if isinstance(step, MarkMissing)}


def _codes_marked(workspace: Workspace, column: str) -> list[str]:
    return list(
        dict.fromkeys(code for step in reversed(_marks(workspace, column).values()) for code in step.levels)
    )


def _with_missing(workspace: Workspace, column: str, typed: str) -> Workspace:
    wanted = _codes(workspace, column, typed)
    for at, step in _marks(workspace, column).items():
        if not set(step.levels) <= set(wanted):
            workspace = remove_step(workspace, at)
    marked = _codes_marked(workspace, column)
    added = tuple(code for code in wanted if code not in marked)
    if workspace.table.kind(column) != "categorical":
        _check_codes(workspace.table, column, added)
    else:  # a number may be absent from one of many items that share their codes; a word is mistyped
        _check_codes(workspace.table, column, tuple(code for code in added if not is_number(code)))
    return marked_early(workspace, column, added) if added else workspace


def marked_early(workspace: Workspace, column: str, codes: tuple[str, ...]) -> Workspace:
    """Before any step that fills the column or makes another from it, which would take 999 for a value."""
    name, first = column, None
    for at, step in reversed(list(enumerate(workspace.steps))):
        if isinstance(step, Rename):
            name = step.column if step.into == name else name
        elif step.new_column == name or (step.output == name and isinstance(step, ChangeKind | MergeLevels)):
            break  # before it, the values were others
        elif name in step.inputs and (step.new_column or isinstance(step, LearntStep)):
            first = at, MarkMissing(name, codes)
    return insert_step(workspace, *first) if first else add_step(workspace, MarkMissing(column, codes))


def _codes(workspace: Workspace, column: str, typed: str) -> list[str]:
    """Among numbers, ", " and spaces separate too."""
    words = [word for found in _LISTED.finditer(typed) if (word := _word(found, 1))]
    table = workspace.table
    for word in words[:]:
        parts = re.split(r",? +", word)
        if all(map(is_number, parts)) and (
            table.kind(column) == "numeric" or not holds_any(table.column(column), [word]).any()
        ):
            words[words.index(word) : words.index(word) + 1] = parts
    return list(dict.fromkeys(_code(table, column, word) for word in words))


def _code(table: Table, column: str, word: str) -> str:
    number = word.replace("−", "-")
    return level_name(float(number)) if table.kind(column) == "numeric" and is_number(number) else word


def _check_codes(table: Table, column: str, codes: tuple[str, ...]) -> None:
    values = table.column(column)
    if table.kind(column) == "numeric":
        if words := [code for code in codes if not is_number(code)]:
            raise InputError(f"It holds numbers, and {named(words)} is none. Separate codes with semicolons.")
    elif absent := [code for code in codes if not holds_any(values, [code]).any()]:
        raise InputError(f"No row holds {named(absent, last='or')}. It has {named(levels_of(values), 6)}.")


def _with_kind(workspace: Workspace, column: str, choice: str) -> Workspace:
    """Going back to the kind that it had takes the step away, so that nothing stays lost."""
    if choice not in KIND_CHOICES:
        raise InputError(f"Its kind must be {named(KINDS.values(), last='or')}.")
    kind = next(kind for kind, words in KINDS.items() if choice.startswith(words))
    last = next(_steps_on(workspace, column), None)
    if last is not None and isinstance(step := workspace.steps[last], ChangeKind):
        earlier = prepared(workspace.source, workspace.steps[:last]).kind(step.column)
        if kind in (earlier, step.to):
            workspace = remove_step(workspace, last)
    if kind == workspace.table.kind(column):
        return workspace
    if kind != "date":
        return add_step(workspace, ChangeKind(column, kind))
    return add_step(workspace, ChangeKind(column, kind, _spelling(workspace.table, column, choice)))


def _spelling(table: Table, column: str, choice: str) -> DateSpelling:
    """The one that reads the most cells. Where two read as many, but differently, the user must say."""
    read = {spelling: as_dates(table.column(column), spelling) for spelling in _SPELLINGS[choice]}
    best = max(read, key=lambda spelling: read[spelling].count())
    if any(
        one.count() == read[best].count() and not one.equals(read[best])
        for one in read.values()
        if one.count()
    ):
        raise InputError("Its dates read either way. Choose “Dates, day first” or “Dates, month first”.")
    return best


def _level_labels(workspace: Workspace, column: str, typed: str) -> tuple[tuple[str, str], ...]:
    table, pairs, at = workspace.table, [], 0
    text = typed.strip("; \n")
    if ";" not in text and '"' not in text:  # 1 = male, 2 = female
        text = re.sub(r",\s*(?=[^,=]+=)", ";", text)
    while at < len(text):
        found = _PAIRED.match(text, at)
        if not found or not _word(found, 1):
            raise InputError(
                f"Write level labels like 1 = male; 2 = female. {quoted(text[at:].strip())} is not."
            )
        pairs.append((_code(table, column, _word(found, 1)), _label(_word(found, 3))))
        at = found.end()
    if twice := [code for code, times in Counter(code for code, _ in pairs).items() if times > 1]:
        raise InputError(f"{named(twice)} has more than one label.")
    known = {*table.level_labels.get(column, ()), *_codes_marked(workspace, column)}
    _check_codes(table, column, tuple(code for code, _ in pairs if code not in known and not is_number(code)))
    return tuple(pair for pair in pairs if pair[1])


def _label(typed: str) -> str:
    if len(label := _one_line(typed)) > MOST_LABEL_CHARACTERS:
        raise InputError(f"A label can have {MOST_LABEL_CHARACTERS} characters, and one has {len(label):,}.")
    return label


def _check_names(names: Mapping[str, str]) -> None:
    if blank := [old for old, new in names.items() if not new]:
        raise InputError(f"{named(blank)} needs a name.")
    if repeated := [name for name, times in Counter(names.values()).items() if times > 1]:
        raise InputError(f"More than one column would be named {named(repeated)}. Give each its own name.")


def _renames(names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """In an order in which each new name is free. Columns that swap names go through a spare one."""
    left = {old: new for old, new in names.items() if old != new}
    while left:
        old = next((old for old, new in left.items() if new not in left), None)
        if old is not None:
            yield old, left.pop(old)
            continue
        old = next(iter(left))
        spare = next(name for n in count(1) if (name := f"{old}_{n}") not in (*names, *names.values()))
        yield old, spare
        left[spare] = left.pop(old)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _word(found: re.Match[str], group: int) -> str:
    return found[group].replace('""', '"') if found[group] is not None else found[group + 1].strip()


def _written(word: str) -> str:
    return '"{}"'.format(word.replace('"', '""')) if re.search(r'[;="\n]|^\s|\s$', word) else word
