"""A chapter before it is written, and a style: the chapters that a purpose calls for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from types import UnionType
from typing import Any, NamedTuple

from ...sections.blocks import Aggregate, Block, contents
from ...sections.section import Section
from ...sections.subject import Subject
from .document import Layout
from .study import Study


class Written(NamedTuple):
    """A chapter that holds more than the reason why it is left out."""

    title: str
    tables: tuple[int, ...]  # their numbers
    figures: tuple[int, ...]


Contents = Mapping[str, Written]  # by the names that `--section` takes


class Outline(NamedTuple):
    title: str
    sections: tuple[Section[Any], ...] = ()
    opening: Callable[[Study], Iterable[Block]] = lambda study: []  # what only a report has
    # In place of both, for a chapter that speaks of the others, and so is written after them.
    referring: Callable[[Study, Contents], Iterable[Block]] | None = None
    headed: bool = True  # whether its title is printed
    closes: bool = False  # it stays last, whatever is added

    @property
    def of_model(self) -> bool:
        """Whether it depends only on the study's `model_basis`."""
        return bool(self.sections) and all(section.of_model for section in self.sections)


@dataclass(frozen=True, eq=False, kw_only=True)
class Style:
    name: str  # as in `--style NAME`
    label: str
    summary: str
    title: str  # with {} for the outcome
    chapters: Mapping[str, Outline]  # its usual ones; each replaces any of the same name in the full report
    layout: Layout = "usual"
    scores: bool = True  # whether those tell of performance, and so of cross-validation
    title_case: Callable[[str], str] = str


def edited(section: Section[Any], edit: Callable[[Subject, Any], object]) -> Section[Any]:
    """The section with each block changed, or left out for None. Its result is still computed once."""

    def blocks(subject: Subject, result: Any) -> Iterator[Block]:
        for one in contents(section.blocks(subject, result)):
            block: Any = edit(subject, one.block if isinstance(one, Aggregate) else one)
            if block is not None:
                yield Aggregate(block) if isinstance(one, Aggregate) else block

    return replace(section, blocks=blocks)


def only(section: Section[Any], kinds: type | UnionType) -> Section[Any]:
    """The section's blocks of these kinds."""
    return edited(section, lambda _, block: block if isinstance(block, kinds) else None)
