"""The one gate between what the sections write and a report without rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ...errors import Notice
from ...explain.evaluation_sheets import WITH_LIMITS
from ...explain.italics import rewritten
from ...explain.sheet import Sheet
from ...jobs import checkpoint
from ...sections.blocks import Aggregate, Answer, Block, Bullets, Chart, Detail, Words, contents
from .document import Picture, Printed
from .study import Study


def screened(blocks: Iterable[Block], study: Study) -> Iterator[Printed]:
    """Without rows, a table or a picture passes only as an `Aggregate`, and sentences are reworded."""
    for one in contents(blocks):
        checkpoint()
        if not (study.with_rows or isinstance(one, Aggregate | Words)):
            continue
        block = one.block if isinstance(one, Aggregate) else one
        if isinstance(block, Chart):
            yield Picture(block.figures, f"{block.caption} {block.note}".strip(), next(iter(block.names), ""))
            continue
        if isinstance(block, Sheet):
            block = _on_one_line(block)
        yield block if study.with_rows else _reworded(block, study.reworded)


def _on_one_line(sheet: Sheet) -> Sheet:
    """Paper has room for each interval beside its figure."""
    if not any(heading.parts == WITH_LIMITS for heading in sheet.headings):
        return sheet
    return replace(
        sheet,
        headings=[replace(heading, is_text=True) for heading in sheet.headings],
        rows=[[replace(c, text=f"{c.text} {c.below}".strip(), below="") for c in row] for row in sheet.rows],
    )


def _reworded(block: Printed, reword: Callable[[str], str]) -> Printed:
    match block:
        case str():
            return rewritten(block, reword)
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
    return replace(sheet, rows=rows, note=rewritten(sheet.note, reword))
