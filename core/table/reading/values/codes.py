"""Codes that look like decimals: in ICD-9, 250.0 and 250.00 are different diagnoses."""

import re

import pyarrow as pa

from ...columns import is_number

_CODE_NAME = re.compile(r"(?i)icd|diag|code|(?<![a-z])(dx|cpt|dsm|drg|cie|cim|version|section)(?![a-z])")
_MOST_CODES = 20_000


def is_named_as_code(name: str) -> bool:
    return bool(_CODE_NAME.search(name))


def differ_in_zeros(texts: pa.Array) -> bool:
    """Whether two of these distinct texts are one number with more or fewer zeros after its point."""
    if len(texts) > _MOST_CODES:
        return False
    numbers = [text for text in texts.to_pylist() if text and is_number(text) and "e" not in text.lower()]
    return len({text.rstrip("0").rstrip(".") if "." in text else text for text in numbers}) < len(numbers)
