"""Numbers as people write them: 1,234.5, 1.234,5, $12, 12%, (12) and 12 kg."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Flags, Floats
from ..layout.grid import bytes_in, flags, initials, lengths_of, offsets_in
from ..options import Decimal
from ..vocabulary import CREDIT_OR_DEBIT, CURRENCY, UNIT
from .cells import Cells, matches, plain_forms

LARGEST_EXACT = 2**53

_PROBED = 200
_BARE = r"^-?\d[\d.,]*$"
_PARTS = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?) ?(?P<before>{CURRENCY}|) ?(?P<late_sign>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>{CURRENCY}|{UNIT}|)(?P<close>[-)]| ?{CREDIT_OR_DEBIT}|)$"
)
_GRAMMAR: dict[Decimal, str] = {
    "point": r"^((\d+|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)([eE][-+]?\d+)?$",
    "comma": r"^((\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?|,\d+)([eE][-+]?\d+)?$",
}
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_LEDGER_SIGNS = {"CR": -1, "DR": 1}
_LEDGER_AMOUNT = rf"\d[.,' ]?\d\d\D*{CREDIT_OR_DEBIT}$"  # 2DR and 4DR are kinds of car
_ONLY_A_DECIMAL_POINT = re.compile(r"(?![-+]?[1-9]\d{0,2}\.\d{3}$).*\.")
_COMMON_MISSING = ("", "NA")


@dataclass(frozen=True)
class PlainNumbers:
    values: Floats
    has_point: bool
    missing: tuple[str, ...]


def plain_numbers(column: pa.ChunkedArray) -> PlainNumbers | None:
    """The quick way, for a column that plainly holds numbers and leaves nothing to decide."""
    probe = [cell for cell in column[:_PROBED].to_pylist() if cell and cell not in _COMMON_MISSING]
    has_point = any(map(_ONLY_A_DECIMAL_POINT.match, probe))
    kind = pa.float64() if has_point else pa.int64()
    if not probe or _cast(pa.array(probe), kind) is None:
        return None
    parts, has_na = [], False
    for cells in filter(len, column.chunks):
        lengths = lengths_of(cells)
        if not has_point and ((initials(cells) == ord("0")) & (lengths > 1)).any():
            return None
        present = lengths > 0
        if bytes_in(cells).max(initial=0) >= ord("N") and (na := flags(pc.equal(cells, "NA"))).any():
            present, has_na = present & ~na, True
        parts.append(_only_where(present, cells))
    if (numbers := _cast(pa.chunked_array(parts), kind)) is None:
        return None
    values = np.asarray(numbers.to_numpy(), float)
    if has_point:
        unusual = np.count_nonzero(np.isfinite(values)) + numbers.null_count < len(values)
    else:
        unusual = max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= LARGEST_EXACT
    return None if unusual else PlainNumbers(values, has_point, ("NA",) if has_na else ())


def _only_where(present: Flags, texts: pa.Array) -> pa.Array:
    """The other texts become null, and none is copied."""
    if present.all():
        return texts
    valid, offsets = pa.py_buffer(np.packbits(present, bitorder="little")), pa.py_buffer(offsets_in(texts))
    return pa.StringArray.from_buffers(len(texts), offsets, texts.buffers()[2], valid)


def _cast(texts: pa.Array, kind: pa.DataType) -> pa.Array | None:
    try:
        return pc.cast(texts, kind)
    except pa.ArrowInvalid:
        return None


def may_be_numbers(texts: pa.Array) -> Flags:
    return matches(plain_forms(texts), _PARTS)


class Numbers:
    """Each distinct text as a number under either decimal mark; NaN where it is none."""

    def __init__(self, cells: Cells, stored: pa.Array | None, expected: str = "") -> None:
        """`expected` is the symbol that this column had in the training file."""
        self.cells, self._expected = cells, expected
        self._sign = np.full(len(cells.texts), np.nan)
        self.symbol = ""
        self.credit_or_debit = np.zeros(len(cells.texts), bool)
        self.stored = (
            np.zeros(len(cells.texts), bool) if stored is None else flags(pc.is_in(cells.texts, stored))
        )
        texts = plain_forms(cells.texts)
        if matches(texts, _BARE).sum() >= len(texts) - cells.among([""]).sum():  # spares the long pattern
            self._digits = pc.utf8_ltrim(texts, "-")
            self._sign = np.where(flags(pc.starts_with(texts, "-")), -1.0, 1.0)
            self._dressed = np.zeros(len(texts), bool)
        else:
            self._undress(texts)
        self.under = {mark: self._values(mark) for mark in _GRAMMAR}
        self.under["comma"][self.stored] = self.under["point"][self.stored]

    def _undress(self, texts: pa.Array) -> None:
        """Takes off signs and the column's commonest symbol. A cell with another symbol is no number."""
        found = pc.extract_regex(texts, _PARTS)
        part = {
            field.name: cells.fill_null("") for field, cells in zip(found.type, found.flatten(), strict=True)
        }
        self._digits = part["digits"]
        signs = pc.binary_join_element_wise(part["open"], part["sign"], part["late_sign"], part["close"], "")
        for spelling, sign in _SIGNS.items():
            self._sign[flags(pc.equal(signs, spelling))] = sign
        if matches(texts, _LEDGER_AMOUNT).any():
            for spelling, sign in _LEDGER_SIGNS.items():
                sided = matches(signs, f"(?i)^ ?{spelling}$")
                self._sign[sided], self.credit_or_debit[sided] = sign, True
        symbols = pc.binary_join_element_wise(part["before"], part["after"], "")
        symbols = pc.replace_substring_regex(symbols, r"^(year|yr|month|week|day|hour|hr|lb)$", r"\1s")
        marked = flags(pc.not_equal(symbols, ""))
        if marked.any():
            tally = pc.value_counts(symbols.filter(marked))
            self.symbol = tally.field("values")[int(tally.field("counts").to_numpy().argmax())].as_py()
            if self._expected in tally.field("values").to_pylist():
                self.symbol = self._expected
            self._sign[marked & flags(pc.not_equal(symbols, self.symbol))] = np.nan
        bare = ~marked & flags(pc.not_equal(self._digits, ""))
        # 6 months among ages in years is not 6, nor is 12% among 0.3 and 0.25 twelve.
        is_usual = self.symbol == self._expected or re.fullmatch(CURRENCY, self.symbol)
        is_rare = not is_usual and self.cells.rows(marked) < self.cells.rows(bare)
        if is_rare or (self.symbol == "%" and _are_fractions(self._digits.filter(bare))):
            self._sign[marked], self.symbol = np.nan, ""
        self._dressed = flags(pc.not_equal(pc.utf8_ltrim(self.cells.texts, "-+"), self._digits))

    def _values(self, mark: Decimal) -> Floats:
        valid = matches(self._digits, _GRAMMAR[mark])
        digits = self._digits.filter(valid)
        for old, new in {" ": "", "'": "", **({",": ""} if mark == "point" else {".": "", ",": "."})}.items():
            digits = pc.replace_substring(digits, old, new)
        values = np.full(len(valid), np.nan)
        values[valid] = pc.cast(digits, pa.float64()).to_numpy()
        return np.where(np.isfinite(values), values * self._sign, np.nan)

    @property
    def readable(self) -> Flags:
        return ~(np.isnan(self.under["point"]) & np.isnan(self.under["comma"]))

    @property
    def ambiguous(self) -> Flags:
        """Such as 1.200, which is a number either way, but not the same one."""
        return np.asarray(np.abs(self.under["point"] - self.under["comma"]) > 0)

    @property
    def evident_mark(self) -> Decimal | None:
        """The decimal mark that more of the column's own cells call for."""
        point, comma = (self.cells.rows(~np.isnan(self.under[mark])) for mark in ("point", "comma"))
        return None if point == comma else "point" if point > comma else "comma"

    def is_formatted(self, mark: Decimal) -> bool:
        grouped = matches(self._digits, "[, ']" if mark == "point" else "[. ']") & ~self.stored
        return bool(((grouped | self._dressed) & ~np.isnan(self.under[mark])).any())

    @property
    def has_leading_zeros(self) -> bool:
        return bool(matches(self.cells.texts, r"^0\d+$").any()) and not matches(self._digits, "[.,]").any()

    @property
    def has_long_digits(self) -> bool:
        """Whole numbers that float64 would round. A round 10000000000000000 is an amount, not a code."""
        long = matches(self.cells.texts, r"^-?\d{16,}$") & ~matches(self.cells.texts, r"^-?\d{1,15}0*$")
        too_long = (np.abs(self.under["point"][long]) >= LARGEST_EXACT).any()
        return bool(too_long) and not matches(self._digits, "[.,]").any()


def _are_fractions(digits: pa.Array) -> bool:
    return bool(matches(digits, r"^0?[.,]\d").any()) and not matches(digits, r"^([2-9]|1\d)").any()
