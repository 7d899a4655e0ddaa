"""Appended and joined files in an R or Python script."""

from collections.abc import Collection

from ....errors import InputError, quoted
from ....prepare.corrected_keys import key_corrections
from ....table.additions import AddedTable, combined, first_file, joins_of, stacked_tables
from ....table.columns import Kind
from ....table.reading.record import reading_of
from ....table.table import Table
from ..programs import PythonScript, RScript, Script
from ..steps import write_step
from ..syntax import call, number
from .files import read_file

_Kinds = dict[str, Kind]  # by the script's name

_R_STACK = """
# The rows of one table under those of another. A column that either lacks is missing there.
stack_rows <- function(top, bottom) {
  for (name in setdiff(names(bottom), names(top))) top[[name]] <- bottom[[name]][NA_integer_]
  for (name in setdiff(names(top), names(bottom))) bottom[[name]] <- top[[name]][NA_integer_]
  rbind(top, bottom, make.row.names = FALSE)
}
"""
_R_LOOK_UP = """
# For each row, the row of the other table that has its key. A blank key matches nothing.
look_up <- function(keys, other, other_keys) {
  codes <- function(side) {
    places <- Map(function(x, known) match(x, known, incomparables = NA), side, other_keys)
    ifelse(is.na(Reduce("+", places)), NA, do.call(paste, places))
  }
  known <- codes(other_keys)
  stopifnot("A key is repeated in the joined file." = !anyDuplicated(known, incomparables = NA))
  other[match(codes(keys), known, incomparables = NA), , drop = FALSE]
}
"""
_PYTHON_LOOK_UP = '''
def look_up(keys, other, other_keys):
    """For each row, the row of the other table that has its key. A blank key matches nothing."""
    ours, theirs = (pd.concat(side, axis=1, ignore_index=True) for side in (keys, other_keys))
    places = ours.merge(theirs.dropna().reset_index(), how="left", validate="many_to_one")["index"]
    return other.reindex(places).set_axis(ours.index)
'''


def joins_needed(table: Table, wanted: Collection[str]) -> tuple[list[AddedTable], set[str]]:
    """The joins that these columns of the source come through, with only those; and the columns with keys."""
    needed, joins = set(wanted), list[AddedTable]()
    for join in reversed(joins_of(table)):
        if columns := tuple(pair for pair in join.columns if pair[0] in needed):
            joins.insert(0, AddedTable(join.table, join.keys, columns, join.loose))
            needed.update(join.our_keys)
    return joins, needed


def read_files(script: Script, table: Table, wanted: Collection[str]) -> None:
    """Leaves the source's wanted columns in `data`. Every file is read into that, so the first comes last."""
    joins, needed = joins_needed(table, wanted)
    first, *later = stacked_tables(table)
    theirs = [[name for _, name in (*join.keys, *join.columns)] for join in joins]
    script.reserve([*sorted(needed), *(name for names in theirs for name in names)])
    kinds = _kinds_to_stack(table, needed)
    for at, part in enumerate(later, 1):
        script.say(f"The rows to append, from {quoted(part.name)}.")
        _read(script, part, needed, kinds)
        script.let(f"appended_{at}", "data")
    held = []
    for at, (join, names) in enumerate(zip(joins, theirs, strict=True), 1):
        script.say(f"The columns to join, from {quoted(join.name)}.")
        held.append(_read(script, join.table, names, {}))
        script.let(f"joined_{at}", "data")
    script.say(f"The first file, {quoted(first.name)}.")
    _read(script, first, needed, kinds)
    script.holds = {script.name(name): kind for name, kind in kinds.items()}
    for at, part in enumerate(later, 1):
        script.say(f"Add the rows of {quoted(part.name)}.")
        _stack(script, f"appended_{at}")
    for at, (join, their_kinds) in enumerate(zip(joins, held, strict=True), 1):
        for step in key_corrections(table.steps, join):
            write_step(script, step)
        script.say(f"{join.describe()}. No row is added or dropped.")
        _join(script, join, f"joined_{at}", their_kinds)


def _kinds_to_stack(table: Table, needed: Collection[str]) -> dict[str, Kind]:
    """By the source's name, before any step. As in the app, a column is text where the files disagree."""
    parts, source = stacked_tables(table), combined(first_file(table), table.additions)
    return {name: source.kind(name) for name in needed if any(name in part.frame for part in parts)}


def _read(script: Script, table: Table, wanted: Collection[str], kinds: dict[str, Kind]) -> _Kinds:
    if (reading := reading_of(table)) is None:
        raise InputError(f"{quoted(table.name)} did not come from a file, so a script could not read it.")
    names = [name for name in table.columns if name in wanted and table.column(name).notna().any()]
    read = names or table.columns[:1]  # its rows still count
    unicode = isinstance(script, RScript) and script.needs_unicode
    read_file(script, table, reading, read)
    if isinstance(script, RScript):
        script.needs_unicode |= unicode
    for column in (column for column in reading.columns if column.name in names):
        name = script.name(column.name)
        if column.factor != 1:
            script.assign(name, f"{script.ref(name)} * {number(column.factor)}")
        if kinds.get(column.name) == "categorical":
            script.as_text(name, name)
    own = script.syntax.texts(script.name(name) for name in names)
    if isinstance(script, PythonScript):
        script.let("data", f"data[{own}]")
    else:
        script.let("data", f"data[{own}]" if names else "data.frame(.row = seq_len(nrow(data)))")
    return {script.name(name): script.holds[script.name(name)] for name in names}


def _stack(script: Script, other: str) -> None:
    if isinstance(script, PythonScript):
        script.let("data", f"pd.concat([data, {other}], ignore_index=True)")
    else:
        script.define(_R_STACK)
        script.let("data", f"stack_rows(data, {other})")


def _join(script: Script, join: AddedTable, other: str, kinds: _Kinds) -> None:
    python, ours, theirs = isinstance(script, PythonScript), [], []
    for our, their in ((script.name(a), script.name(b)) for a, b in join.keys):
        pair = [(script.ref(our), script.holds[our]), (script.ref(their, other), kinds[their])]
        as_text = script.holds[our] != kinds[their] or kinds[their] == "categorical"
        keys = [_loose(script, _text(script, *one), join.loose) if as_text else one[0] for one in pair]
        ours.append(keys[0])
        theirs.append(keys[1])
    script.define(_PYTHON_LOOK_UP if python else _R_LOOK_UP)
    sides = [f"[{', '.join(side)}]" if python else call("list", *side) for side in (ours, theirs)]
    script.let("matches", call("look_up", sides[0], other, sides[1]))
    for our, their in ((script.name(a), script.name(b)) for a, b in join.columns):
        found, kind = script.ref(their, "matches"), kinds[their]
        if our in script.holds:  # some rows bring a value of their own
            if script.holds[our] != kind:
                found, kind = _text(script, found, kind), "categorical"
                script.as_text(our, our)
            own = script.ref(our)
            found = f"{own}.fillna({found})" if python else f"replace({found}, !is.na({own}), na.omit({own}))"
        script.assign(our, found, kind)


def _text(script: Script, x: str, kind: Kind) -> str:
    if kind == "categorical":
        return x
    text = (script.syntax.date_as_text if kind == "date" else script.syntax.number_as_text).format(x=x)
    return f"{text}.astype(str)" if isinstance(script, PythonScript) else text


def _loose(script: Script, x: str, loose: bool | None) -> str:
    if not loose:
        return x
    return (
        f'{x}.str.lower().str.lstrip("0")'
        if isinstance(script, PythonScript)
        else f'sub("^0+", "", tolower({x}))'
    )
