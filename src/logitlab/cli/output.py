"""What a command prints: JSON for programs, or sentences and tables for people."""

import json
import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.errors import Notice
from core.explain.sheet import Sheet


@dataclass(frozen=True)
class Output:
    """One result in both forms: `data` for JSON, and `blocks` for people. They join with `+`."""

    data: Mapping[str, object]
    blocks: Sequence[str | Sheet] = ()
    notices: Sequence[Notice] = ()
    failures: Sequence[str] = ()  # of checks that were asked for. The work is done, but the exit says so

    def __add__(self, other: "Output") -> "Output":
        return Output(
            {**self.data, **other.data},
            [*self.blocks, *other.blocks],
            [*self.notices, *other.notices],
            [*self.failures, *other.failures],
        )

    def to_json(self) -> str:
        notices = [{"code": notice.code, "message": notice.message} for notice in dict.fromkeys(self.notices)]
        return json.dumps(_plain({**self.data, "notices": notices}), indent=2, allow_nan=False)

    def to_text(self) -> str:
        blocks = [*self.blocks, *(f"Note: {notice.message}" for notice in dict.fromkeys(self.notices))]
        text = "\n\n".join(
            block.to_text()
            if isinstance(block, Sheet)
            else "\n".join(textwrap.fill(line, 100) for line in block.splitlines())
            for block in blocks
        )
        return with_hyphens(text)


def with_hyphens(text: str) -> str:
    """A spreadsheet or a script does not read a typeset minus sign as part of a number."""
    return text.replace("−", "-")


def _plain(value: object) -> object:
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    return value
