"""rdata's parser, taught to step over what it does not know, such as the insides of a saved glm."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, RData, RObject, RObjectInfo, RObjectType, parse_data
from rdata.parser._parser import BYTECODE_SPECIAL_SET
from rdata.parser._xdr import ParserXDR

_XDR = re.compile(rb"(RDX[23]\n)?X\n")
_WEAK_REFERENCE, _RAW, _BASE_NAMESPACE, _PACKAGE, _UNBOUND = 23, 24, 247, 248, 252
_HAS_ATTRIBUTES = 1 << 9
_NULL = RObject(RObjectInfo(RObjectType.NILVALUE, False, False, False, 0, 0), None, None, None, None)


def parsed(data: bytes) -> tuple[RData, bool]:
    """Also whether rdata alone reads the file the same way."""
    if not (start := _XDR.match(data)):  # the rare text and native forms
        return parse_data(data), True
    parser = _Parser(memoryview(data)[start.end() :])
    found = parser.parse_all()
    parser.check_complete()
    return found, parser.is_plain


class _Parser(ParserXDR):
    def __init__(self, data: memoryview) -> None:
        own = {b"deferred_string": self._deferred_strings, b"wrap_list": self._wrapped_list}
        super().__init__(data, expand_altrep=True, altrep_constructor_dict={**DEFAULT_ALTREP_MAP, **own})
        self.is_plain = True

    def parse_int(self) -> int:
        """Several times as fast as through an array, and there are two for every string."""
        if len(four := self.file.read(4)) < 4:
            raise ValueError("the file ends early")
        return int.from_bytes(four, signed=True)

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: int | None = None
    ) -> RObject:
        reference_list = [] if reference_list is None else reference_list
        if info_int is None or RObjectType(info_int) not in BYTECODE_SPECIAL_SET:
            flags = self.parse_int()
            if flags & 0xFF in (_WEAK_REFERENCE, _RAW, _BASE_NAMESPACE, _PACKAGE, _UNBOUND):
                self._skip(flags, reference_list)
                return _NULL
            self.file.seek(-4, 1)
        return super().parse_R_object(reference_list, bytecode_rep_list, info_int)

    def _skip(self, flags: int, references: list[RObject]) -> None:
        self.is_plain, kind = False, flags & 0xFF
        if kind == _RAW:
            self.file.read(self.parse_int())
        if kind == _PACKAGE:
            self.parse_int()
            self._parse_vector_value(references)
        if kind in (_PACKAGE, _WEAK_REFERENCE):
            references.append(_NULL)
        if flags & _HAS_ATTRIBUTES:
            self.parse_R_object(references)

    def _deferred_strings(self, state: RObject) -> tuple[RObjectInfo, Any]:
        """as.character of numbers, which R spells only when asked. rdata would spell NA as a number."""
        numbers, digits = state.value
        absent = np.isnan(np.ma.filled(numbers.value.astype(float), np.nan))
        self.is_plain &= not absent.any()
        filled = replace(numbers, value=np.ma.filled(numbers.value, 0))
        info, cells = DEFAULT_ALTREP_MAP[b"deferred_string"](replace(state, value=(filled, digits)))
        return info, [
            replace(cell, value=None) if na else cell for cell, na in zip(cells, absent, strict=True)
        ]

    def _wrapped_list(self, state: RObject) -> tuple[RObjectInfo, Any]:
        self.is_plain = False
        return DEFAULT_ALTREP_MAP[b"wrap_real"](state)
