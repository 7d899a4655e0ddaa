"""Reads one column of text as numbers, dates or levels, and asks where that is in doubt."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ....arrays import Flags, Ints
from ....errors import InputError, counted, quoted
from ....lazy import cached_property
from ...columns import Kind, as_numbers, kind_of, level_name
from ..options import CELL_MEANINGS, DateOrder, Decimal, ReadOptions
from ..precedent import FileConventions, Precedent
from ..questions import Choice, Question, shown
from ..record import LABELLED, Calendar, Caveat, ColumnReading, Reading
from ..source import SourceColumn
from ..vocabulary import MISSING_AMONG_NUMBERS, MISSING_ANYWHERE
from . import levels
from .cells import Cells, matches, tidy
from .centuries import last_short_year, within
from .codes import differ_in_zeros, is_named_as_code
from .dates import Dates, may_be_dates, read_dates, read_months
from .invalid_values import NOUNS, corrections, kind_choices, row_choices
from .numbers import Numbers, may_be_numbers, plain_numbers

Read = tuple[pd.Series, ColumnReading]

_PROBED = 2_000
_MANY_VALUES = 10
_FEW_CODES = 100
_BAND = r"\d ?(\+|or |and |- ?\d)|^>"
_REGION_CODE = r"^([A-Z]{2}|EMEA|APAC|LATAM)$"


class TextColumn:
    def __init__(
        self,
        source: SourceColumn,
        record: ColumnReading,
        reading: Reading,
        row_numbers: Ints | range,
        precedent: Precedent | None,
    ) -> None:
        self.source, self.reading = source, reading
        self.options: ReadOptions = reading.options
        self.chosen = self.options.column(record.name)
        self.row_numbers, self.precedent = row_numbers, precedent
        declared: Kind | None = "categorical" if source.levels else None
        self.wanted = self.chosen.read_as or (kind_of(precedent.column) if precedent else declared)
        overridden = self.options.missing or self.options.not_missing or self.chosen.corrections
        quick = self.wanted in (None, "numeric") and not overridden and self.options.decimal != "comma"
        self._may_be_codes = not self.wanted and is_named_as_code(record.name)
        self.plain = plain_numbers(source.cells) if quick and not self._may_be_codes else None
        self.cells = Cells.of(source.cells[:0] if self.plain else source.cells, self.chosen.corrections)
        self.record = replace(
            record,
            untidy=record.untidy or self.cells.untidy,
            shortened=record.shortened or self.cells.shortened,
        )

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(
            self.cells, self.source.stored_numbers, self.precedent.reading.symbol if self.precedent else ""
        )

    @cached_property
    def dates(self) -> dict[DateOrder, Dates]:
        if self.chosen.read_as == "date" and not may_be_dates(self.cells.texts).any():
            months = read_months(self.cells.texts)
            if months.formats:
                return {"dmy": months, "mdy": months}
        day_first = read_dates(self.cells.texts, "dmy", self.reading.day_zero)
        has_order = matches(self.cells.texts, r"^\d\d?[-/.]\d").any()
        month_first = read_dates(self.cells.texts, "mdy", self.reading.day_zero) if has_order else day_first
        return {"dmy": day_first, "mdy": month_first}

    def _missing(self, usual: frozenset[str]) -> Flags:
        marks = self.cells.among_any_case({"", *usual}) & ~self.cells.among(
            [*filter(None, self.options.not_missing)]
        )
        return marks | self.cells.among([*map(tidy, self.options.missing)])

    @cached_property
    def _present(self) -> Flags:
        """The texts that should be numbers or dates, if the column is."""
        declared = self.precedent.reading.missing_words if self.precedent else ()
        return ~(self._missing(MISSING_AMONG_NUMBERS) | self.cells.among(declared))

    @cached_property
    def kind(self) -> Kind:
        if self.plain or self.wanted:
            return self.wanted or "numeric"
        if len(self.cells.texts) < _PROBED and not self._present.any():
            return "numeric"
        if self._may_be_numbers and self._dominate(self.numbers.readable):
            return "categorical" if self._code_caveats else "numeric"
        if may_be_dates(self.cells.texts[:_PROBED]).any() and self._dominate(
            self.dates["dmy"].readable | self.dates["mdy"].readable
        ):
            return "date"
        return "categorical"

    @cached_property
    def _may_be_numbers(self) -> bool:
        """Spares a million IDs or timestamps the full treatment."""
        return bool(may_be_numbers(self.cells.texts[:_PROBED]).any())

    def _dominate(self, values: Flags) -> bool:
        """Whether all else in the column is a stray word, and not a level as 3+ is beside 1 and 2."""
        values, words = values & self._present, ~values & self._present
        value_rows, word_rows = self.cells.rows(values), self.cells.rows(words)
        if not word_rows or (value_rows >= 2 and word_rows <= max(1, value_rows / 50)):
            return True
        if values.sum() > _MANY_VALUES and word_rows < value_rows:
            # 63 kg among bare weights, or 2.5 among decimal commas, is a slip however often it is made.
            words = words & ~may_be_numbers(self.cells.texts)
        if values.sum() > _MANY_VALUES and words.sum() <= max(3, values.sum() / 4):
            return True
        return word_rows <= value_rows / 10 and not matches(self.cells.texts, _BAND)[words].all()

    @cached_property
    def _code_caveats(self) -> tuple[Caveat, ...]:
        if self.numbers.has_leading_zeros:
            return ("leading_zeros",)
        if self._may_be_codes and differ_in_zeros(self.cells.texts):
            return ("trailing_zeros",)
        return ("long_digits",) if self.numbers.has_long_digits else ()

    @cached_property
    def evident_mark(self) -> Decimal | None:
        if self.plain:
            return "point" if self.plain.has_point and self.source.stored_numbers is None else None
        return self.numbers.evident_mark if self.kind == "numeric" else None

    @cached_property
    def evident_order(self) -> DateOrder | None:
        if self.kind != "date":
            return None
        day, month = (self.cells.rows(self.dates[order].readable) for order in ("dmy", "mdy"))
        return None if day == month else "dmy" if day > month else "mdy"

    def read(self, conventions: FileConventions) -> Read:
        """A column of numbers or dates."""
        if self.kind == "numeric" and not self.wanted and self._has_merged_codes():
            self.record = replace(self.record, caveats=(*self.record.caveats, "zeros_merged"))
        if self.plain:
            decimal: Decimal | None = "point" if self.plain.has_point else None
            missing = (*self.record.missing, *self.plain.missing)
            return pd.Series(self.plain.values, copy=False), replace(
                self.record, decimal=decimal, missing=missing
            )
        return self._as_numbers(conventions) if self.kind == "numeric" else self._as_dates(conventions)

    def _has_merged_codes(self) -> bool:
        """A few values, written with a point and with different numbers of zeros."""
        texts = self.source.cells[:_PROBED].unique()
        is_few = len(texts) <= min(_FEW_CODES, len(self.source.cells) / 4)
        return is_few and differ_in_zeros(texts.filter(matches(texts, r"\.")))

    def _as_numbers(self, conventions: FileConventions) -> Read:
        mark = self.options.decimal or self.evident_mark
        ambiguous = self.numbers.ambiguous & self._present
        if mark is None and ambiguous.any():
            mark = conventions.decimal or self._customary_mark(ambiguous)
        values = np.where(self._present, self.numbers.under[mark or "point"], np.nan)
        sided = self.numbers.credit_or_debit & self._present
        if sided.any() and not self.wanted:
            raise self._ledger_question(sided)
        if not self.chosen.read_as:  # in new rows, when nobody has said which is the minus
            values[sided] = np.nan
        declared = np.isin(
            values, as_numbers(pd.Series(self.options.missing, dtype="category"))
        )  # 999 and 999.0
        self._present, values[declared] = self._present & ~declared, np.nan
        record = replace(
            self._settled(~np.isnan(values), "numeric"),
            decimal=mark,
            formatted=self.numbers.is_formatted(mark or "point"),
            symbol=self.numbers.symbol,
        )
        if self.precedent and not self.chosen.read_as and self.numbers.has_leading_zeros:  # it may be a key
            record = replace(record, caveats=(*record.caveats, "zeros_dropped"))
        return pd.Series(values.take(self.cells.codes), copy=False), record

    def _ledger_question(self, sided: Flags) -> Question:
        row, text = self.cells.first(sided)
        signed, keep = kind_choices(self.reading, self.record.name, "numeric", 0)
        # Where only debits are marked, DR can only mean a minus.
        only_debits = not matches(self.cells.texts, "C[Rr]$").any() and (self._present & ~sided).any()
        return Question(
            f"{self._place(row)} holds {shown(text)}. A credit (CR) is a minus in a ledger, and a debit (DR) "
            "is one on a bank statement. If debits are the minus here, write the signs into the file.",
            *([] if only_debits else [replace(signed, label="Read CR as minus and DR as plus")]),
            keep,
        )

    def _customary_mark(self, ambiguous: Flags) -> Decimal:
        if self.precedent and self.precedent.conventions.decimal:
            return self.precedent.conventions.decimal
        row, text = self.cells.first(ambiguous)
        # Where commas separate the cells, a comma in a number is in doubt only if every number has one.
        some_without = (self.numbers.readable & ~matches(self.cells.texts, ",")).any()
        if (self.reading.separator == "," and some_without) or self.numbers.symbol in ("$", "£"):
            return "point"
        at = self.cells.codes[row]
        marks: tuple[Decimal, ...] = ("point", "comma")
        meanings = {mark: level_name(self.numbers.under[mark][at]) for mark in marks}
        raise Question(
            f"{self._place(row)} holds {shown(text)}. Is that {' or '.join(meanings.values())}? "
            "Nothing else in the file settles the decimal mark.",
            *(
                Choice(
                    f"{meaning} (decimal {mark})", ("--decimal", mark), replace(self.options, decimal=mark)
                )
                for mark, meaning in meanings.items()
            ),
        )

    def _as_dates(self, conventions: FileConventions) -> Read:
        order = self.options.date_order or self.evident_order
        day, month = self.dates["dmy"], self.dates["mdy"]
        ambiguous = day.readable & month.readable & (day.values != month.values)
        if order is None and ambiguous.any():
            order = conventions.date_order or self._customary_order(ambiguous)
        dates = self.dates[order or "dmy"]
        values = np.where(self._present, dates.values, np.datetime64("NaT", "us"))
        calendar = Calendar(day_zero=self.reading.day_zero)
        if (short := dates.short & ~np.isnat(values)).any():
            earlier = self.precedent.reading.calendar.last_year if self.precedent else None
            last = last_short_year(pd.Series(values[short]), self.record.name, self.options, earlier)
            values[short], calendar = (
                within(pd.Series(values[short]), last),
                replace(calendar, last_year=last),
            )
        record = replace(
            self._settled(~np.isnat(values), "date"),
            date_order=None if day is month else order,
            date_formats=dates.formats,
            calendar=calendar,
        )
        return pd.Series(values.take(self.cells.codes), copy=False), record

    def _customary_order(self, ambiguous: Flags) -> DateOrder:
        if self.precedent and self.precedent.conventions.date_order:
            return self.precedent.conventions.date_order
        row, text = self.cells.first(ambiguous)
        if re.match(r"\d+\.\d+\.\d{4}", text):  # nobody who writes dots puts the month first
            return "dmy"
        days = {
            order: pd.Timestamp(dates.values[self.cells.codes[row]]) for order, dates in self.dates.items()
        }
        meanings = {order: f"{day.day} {day.month_name()} {day.year}" for order, day in days.items()}
        raise Question(
            f"{self._place(row)} holds {shown(text)}. Is that {' or '.join(meanings.values())}?",
            *(
                Choice(
                    f"{meaning} ({'day' if order == 'dmy' else 'month'} first)",
                    ("--date-order", order),
                    replace(self.options, date_order=order),
                )
                for order, meaning in meanings.items()
            ),
        )

    def _settled(self, read: Flags, kind: Kind) -> ColumnReading:
        """The record of a column of numbers or dates, once its stray words may be taken as missing."""
        invalid_values = self._present & ~read
        if invalid_values.any() and not read.any() and self.chosen.read_as and not self.precedent:
            raise InputError(f"No cell of {quoted(self.record.name)} can be read as a {NOUNS[kind]}.")
        if invalid_values.any() and not self.wanted:
            raise self._invalid_value_question(invalid_values, kind)
        return replace(
            self.record,
            read_as=kind,
            missing=(*self.record.missing, *filter(None, self.cells.where(~read))),
            invalid_values=tuple(self.cells.where(invalid_values)),
            recoded=self.chosen.corrections,
        )

    def _invalid_value_question(self, invalid_values: Flags, kind: Kind) -> Question:
        name, (row, text), count = (
            self.record.name,
            self.cells.first(invalid_values),
            self.cells.rows(invalid_values),
        )
        blank, keep = kind_choices(self.reading, name, kind, count)
        texts = [text, *(other for other in self.cells.where(invalid_values) if other != text)]
        mark = self.options.decimal or self.evident_mark
        others = f" The same goes for {counted(count - 1, 'more cell')}." if count > 1 else ""
        return Question(
            f"{self._place(row)} holds {shown(text)}, which is not a {NOUNS[kind]} "
            f"like the rest of the column.{others}",
            blank,
            *(corrections(self.reading, name, texts, mark) if kind == "numeric" else ()),
            keep,
            *row_choices(self.reading, self.row_numbers, np.flatnonzero(invalid_values[self.cells.codes])),
        )

    def _place(self, row: int) -> str:
        return f"Row {self.row_numbers[row]:,} of {quoted(self.record.name)}"

    def ask_codes_or_labels(self) -> None:
        """A label may look like another value's code, and a labelled file's numbers are always codes."""
        precedent, cells, name = self.precedent, self.cells, self.record.name
        if not (precedent and precedent.reading.value_labels and kind_of(precedent.column) == "categorical"):
            return
        said = self.options.holds
        if self.source.value_labels or self._holds_codes or name in dict(said):
            return
        missing = self._missing(MISSING_ANYWHERE) | precedent.missing_texts(cells)
        for text, label in precedent.two_meanings(cells.where(~missing)).items():
            raise Question(
                f"Does {quoted(name)} hold codes or labels? In the original file, {shown(text)} is both a "
                f"label and the code of {shown(label)}.",
                *(
                    Choice(
                        f"It holds {what}",
                        (f"--{what}", name),
                        replace(self.options, holds=(*said, (name, what))),
                    )
                    for what in CELL_MEANINGS
                ),
            )

    @property
    def _holds_codes(self) -> bool:
        if said := dict(self.options.holds).get(self.record.name):
            return said == "codes"
        is_number = (
            self.reading.format in (*LABELLED, "rds", "rdata") and self.source.stored_numbers is not None
        )
        return is_number and not self.source.value_labels

    def as_levels(self, *caveats: Caveat) -> Read:
        cells, found = self.cells, list(caveats)
        present = ~self._missing(MISSING_ANYWHERE)
        present |= cells.among(self.source.levels) & ~cells.among(self.options.missing)
        if self.precedent and kind_of(self.precedent.column) == "categorical":
            known = self.precedent.column.cat.categories
            present &= ~self.precedent.missing_texts(cells)
            present |= cells.among(known) & ~cells.among(self.options.missing)
            recoded = self.precedent.spellings(cells, present, self._holds_codes)
        else:
            if self._na_is_a_code(present):
                present |= cells.among(["NA"])
                found.append("na_kept")
            recoded = self._merged_spellings(present, found)
        if not self.wanted and not caveats and self._may_be_numbers:
            if self._dominate(self.numbers.readable):
                found += self._code_caveats
            elif cells.rows(self.numbers.readable & present) > cells.rows(present) / 2:
                found.append("mixed")
        record = replace(
            self.record,
            read_as="categorical",
            missing=(*self.record.missing, *filter(None, cells.where(~present))),
            recoded=(*self.chosen.corrections, *recoded.items()),
            caveats=tuple(found),
        )
        found_levels = levels.categorical(cells, present, recoded)
        if self.source.levels:
            places = {level: at for at, level in enumerate(self.source.levels)}
            order = sorted(found_levels.categories, key=lambda level: places.get(level, len(places)))
            found_levels = found_levels.reorder_categories(order)
        return pd.Series(found_levels, copy=False), record

    def _na_is_a_code(self, present: Flags) -> bool:
        """North America or Namibia, when it stands among codes like itself."""
        declared = self.source.na_is_missing or "NA" in self.options.missing
        if declared or "NA" not in self.cells.where(~present):
            return False
        codes = matches(self.cells.texts, _REGION_CODE) & ~self.cells.among(["NO", "OK", "SI", "JA"])
        return bool((codes & present).sum() > present.sum() / 2)

    def _merged_spellings(self, present: Flags, caveats: list[Caveat]) -> dict[str, str]:
        if self.chosen.merge_case is False or (self.source.levels and not self.chosen.merge_case):
            return {}
        if logical := levels.as_logical(self.cells, present):
            return logical
        groups = levels.spellings(self.cells, present)
        if self.chosen.merge_case is None and levels.case_has_meaning(groups):
            caveats.append("case_kept")
            return {}
        return {other: commonest for commonest, *others in groups for other in others}
