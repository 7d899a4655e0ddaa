"""The record of a model search, which a specification carries."""

from dataclasses import dataclass
from typing import Literal

from ..design.terms import Term


@dataclass(frozen=True)
class Search:
    scope: tuple[Term, ...]
    direction: Literal["backward", "forward", "both", "all"]
    criterion: Literal["aic", "bic", "p"]
    locked: tuple[Term, ...] = ()
