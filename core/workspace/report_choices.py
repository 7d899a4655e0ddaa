"""What the user chose for the report. Showing individual rows is not kept: it must be asked for each time."""

from dataclasses import dataclass, replace
from typing import Annotated

from ..table.references import ColumnName, LevelOf

MOST_TITLE_CHARACTERS = 200


@dataclass(frozen=True)
class ReportChoices:
    style: str = "homework"
    sections: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by style, for those that were adjusted
    title: str = ""
    compared: tuple[int, ...] | None = None  # the ids of other models; None leaves it to the style
    exposure: ColumnName | None = None  # divides Table 1 in place of the outcome
    subgroup: ColumnName | None = None
    versus: Annotated[str, LevelOf("subgroup")] | None = (
        None  # the subgroup that the others are compared with
    )

    def with_column(self, role: str, name: str | None) -> "ReportChoices":
        """`role` is "exposure" or "subgroup". A level chosen in the old column says nothing of the new."""
        if role == "exposure":
            return replace(self, exposure=name)
        return self if name == self.subgroup else replace(self, subgroup=name, versus=None)

    def with_sections(self, style: str, sections: tuple[str, ...]) -> "ReportChoices":
        return replace(self, sections=tuple((dict(self.sections) | {style: sections}).items()))
