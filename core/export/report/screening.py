"""The one gate between what the sections write and a report without rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ...errors import Notice
from ...explain.sheet import Sheet
from .document import Aggregate, Answer, Block, Bullets, Detail, Subheading, Written
from .study import Study


def screened(written: Iterable[Written], study: Study) -> Iterator[Block]:
    """Without rows, a table or a picture passes only as an `Aggregate`, and sentences are reworded."""
    for one in written:
        block = one.block if isinstance(one, Aggregate) else one
        if study.with_rows:
            yield block
        elif isinstance(one, Aggregate | str | Answer | Subheading | Bullets | Notice):
            yield _reworded(block, study.reworded)


def _reworded(block: Block, reword: Callable[[str], str]) -> Block:
    match block:
        case str():
            return reword(block)
        case Answer():
            return Answer(reword(block.text))
        case Bullets():
            return Bullets([reword(item) for item in block.items])
        case Notice():
            return replace(block, message=reword(block.message))
        case Detail():
            return Detail(_reworded_sheet(block.sheet, reword))
        case Sheet():
            return _reworded_sheet(block, reword)
    return block


def _reworded_sheet(sheet: Sheet, reword: Callable[[str], str]) -> Sheet:
    rows = [
        [cell if cell.values else replace(cell, text=reword(cell.text)) for cell in row] for row in sheet.rows
    ]
    return replace(sheet, rows=rows, note=reword(sheet.note))
