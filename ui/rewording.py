"""For what a page says about a model outside any section."""

from collections.abc import Iterable

from core.errors import Notice
from core.sections.rewording import AnyBlock, for_reader, reworded

from . import show
from .runtime import state


def worded(block: AnyBlock) -> AnyBlock:
    """A sentence, notice or sheet, as a section's would be shown."""
    workspace = state.current()
    return reworded(block, for_reader(workspace)) if workspace else block


def notices(found: Iterable[Notice]) -> None:
    show.notices(map(worded, found))
