"""The one gate between what the sections write and a report without rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...explain.evaluate.evaluation_sheets import WITH_LIMITS
from ...explain.sheet import Sheet
from ...jobs import checkpoint
from ...sections.blocks import Aggregate, Block, Chart, Words, contents
from ...sections.rewording import for_reader, reworded
from .document import Picture, Printed
from .study import Study


def screened(blocks: Iterable[Block], study: Study) -> Iterator[Printed]:
    """Without rows, a table or a picture passes only as an `Aggregate`, and sentences are reworded."""
    labelled = for_reader(study.workspace)
    for one in contents(blocks):
        checkpoint()
        if not (study.with_rows or isinstance(one, Aggregate | Words)):
            continue
        block = one.block if isinstance(one, Aggregate) else one
        if isinstance(block, Sheet):
            block = _on_one_line(block)
        # Labels come last, since a step that must not be quoted is found by its description.
        block = reworded(block if study.with_rows else reworded(block, study.reworded), labelled)
        if isinstance(block, Chart):
            yield Picture(block.figures, f"{block.caption} {block.note}".strip(), next(iter(block.names), ""))
        else:
            yield block


def _on_one_line(sheet: Sheet) -> Sheet:
    """Paper has room for each interval beside its figure."""
    if not any(heading.parts == WITH_LIMITS for heading in sheet.headings):
        return sheet
    return replace(
        sheet,
        headings=[replace(heading, is_text=True) for heading in sheet.headings],
        rows=[[replace(c, text=f"{c.text} {c.below}".strip(), below="") for c in row] for row in sheet.rows],
    )
