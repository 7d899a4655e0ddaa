"""The last touch to what a section wrote, for pages and reports alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar, cast

from ..errors import Notice
from ..explain.italics import rewritten
from ..explain.names import question_quoter
from ..explain.sheet import Sheet
from ..workspace.workspace import Workspace
from .blocks import Aggregate, Answer, Block, Bullets, Chart, Columns, Detail, Folded, Live, Subheading

Reword = Callable[[str], str]
AnyBlock = TypeVar("AnyBlock", bound=Block)


@dataclass(frozen=True)
class _ForReader:
    labelled: Reword
    in_prose: Reword  # a table's cells and headings go without

    def __call__(self, text: str) -> str:
        return self.in_prose(self.labelled(text))


def for_reader(workspace: Workspace) -> Reword:
    """Supplies what a fit does not know as it writes: the label of each “quoted” column."""
    labelled = partial(workspace.table.naming.in_quotes, but={model.name for model in workspace.all_models})
    return _ForReader(labelled, question_quoter(workspace.table))


def reworded(block: AnyBlock, reword: Reword) -> AnyBlock:
    """With all of its words passed through `reword`, but for those inside a picture."""
    return cast(AnyBlock, _reworded(block, reword))


def _reworded(block: Block, reword: Reword) -> Block:
    match block:
        case str():
            return rewritten(block, reword)
        case Answer(text, note):
            return Answer(reword(text), reword(note))
        case Subheading(text):
            return Subheading(reword(text))
        case Bullets(items):
            return Bullets([reword(item) for item in items])
        case Notice():
            return replace(block, message=reword(block.message))
        case Sheet():
            return _sheet(block, reword)
        case Chart():
            return replace(
                block, caption=reword(block.caption), note=reword(block.note), rows=reword(block.rows)
            )
        case Detail(inner):
            return Detail(reworded(inner, reword))
        case Aggregate(inner):
            return Aggregate(reworded(inner, reword))
        case Live():
            return replace(block, instead=[reworded(one, reword) for one in block.instead])
        case Columns(parts, widths):
            return Columns([[reworded(one, reword) for one in part] for part in parts], widths)
        case Folded(label, inside):
            return Folded(label, [reworded(one, reword) for one in inside])
    return block


def _sheet(sheet: Sheet, reword: Reword) -> Sheet:
    in_cell = reword.labelled if isinstance(reword, _ForReader) else reword
    return Sheet(
        reword(sheet.title),
        [replace(heading, label=rewritten(heading.label, in_cell)) for heading in sheet.headings],
        [
            [cell if cell.values else replace(cell, text=in_cell(cell.text)) for cell in row]
            for row in sheet.rows
        ],
        rewritten(sheet.note, reword),
    )
