"""How the user turns probabilities into actions: costs, targets, and the cases they have typed."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

from ..errors import InputError
from ..table.references import ColumnName, Level

Rule = Literal["least_cost", "youden", "f1", "accuracy", "sensitivity", "specificity", "top"]
RULES: tuple[Rule, ...] = get_args(Rule)
Cell = Literal["tp", "fp", "fn", "tn"]
CELLS: tuple[Cell, ...] = get_args(Cell)

STAKES = ("cost_fp", "cost_fn", "gain_tp", "gain_tn", "case_value", "flat")  # the fields that price a cutoff

MOST_COST = 10**12
MOST_TOP = 10**12
MOST_CASES = 12


@dataclass(frozen=True)
class TypedValue:
    """The value that the user gave one predictor of a what-if case."""

    column: ColumnName
    value: float | Level  # a level, a number, or a date as days since 1970


# What a case does not mention is typical of the training rows.
TypedCase = tuple[TypedValue, ...]


@dataclass(frozen=True)
class Decision:
    cost_fp: float = 1.0
    cost_fn: float = 1.0
    sensitivity: float = 0.9  # the least that the rule of that name accepts
    specificity: float = 0.9
    top: int = 100  # how many cases the user can act on
    rule: Rule | None = None  # the rule that set the cutoff. With "top", files are scored by rank
    out_of_fold: bool = False  # rules look at out-of-fold scores in place of fitted ones
    by_rank: bool = False  # the slider's scale
    cases: tuple[TypedCase, ...] = ((),)
    top_of_files: bool = False  # files are scored by rank, whatever set the cutoff
    gain_tp: float = 0.0
    gain_tn: float = 0.0
    case_value: ColumnName | None = None  # multiplies each case's costs and gains
    flat: tuple[Cell, ...] = ()  # those of them that it does not multiply

    def __post_init__(self) -> None:
        for mistake, cost in (("a false positive", self.cost_fp), ("a false negative", self.cost_fn)):
            if not 0 <= cost <= MOST_COST:
                raise InputError(f"The cost of {mistake} must be from 0 to {MOST_COST:,}, not {cost:g}.")
        for right, gain in (("a true positive", self.gain_tp), ("a true negative", self.gain_tn)):
            if not 0 <= gain <= MOST_COST:
                raise InputError(f"The gain from {right} must be from 0 to {MOST_COST:,}, not {gain:g}.")
        if not set(self.flat) <= set(CELLS):
            raise InputError(f"The amounts that can stay flat are {', '.join(CELLS)}.")
        if not any(self.amounts.values()):
            raise InputError("A false positive and a false negative cannot both cost nothing.")
        for name, least in (("sensitivity", self.sensitivity), ("specificity", self.specificity)):
            if not 0 <= least <= 1:
                raise InputError(f"The required {name} must be from 0 to 1, not {least:g}.")
        if not 1 <= self.top <= MOST_TOP or self.top != math.floor(self.top):
            raise InputError(f"The number of cases to act on must be a whole number from 1 to {MOST_TOP:,}.")
        if self.rule is not None and self.rule not in RULES:
            raise InputError(f"The cutoff rules are {', '.join(RULES)}.")
        if not 1 <= len(self.cases) <= MOST_CASES:
            raise InputError(f"Type 1 to {MOST_CASES} cases; score a file for more.")

    @property
    def amounts(self) -> dict[Cell, float]:
        """What a case in each cell of the matrix gains or costs."""
        return {"tp": self.gain_tp, "fp": self.cost_fp, "fn": self.cost_fn, "tn": self.gain_tn}

    @property
    def has_gains(self) -> bool:
        return bool(self.gain_tp or self.gain_tn)

    @property
    def counts_profit(self) -> bool:
        """Whether totals are told as a profit. The rule "least_cost" then finds the most of it."""
        return self.has_gains or bool(self.case_value)

    @property
    def targets(self) -> "Decision":
        """Only what the rules' answers depend on, for a cache key."""
        return replace(self, rule=None, out_of_fold=False, by_rank=False, cases=((),), top_of_files=False)

    @property
    def flagged_top(self) -> int | None:
        """How many rows of a scored file to flag, where that takes the cutoff's place."""
        return self.top if self.top_of_files or self.rule == "top" else None

    def flagging_top(self, ranked: bool) -> "Decision":
        """Chooses how files are scored, and leaves the cutoff and any other rule behind it alone."""
        return replace(
            self, top_of_files=ranked, rule=None if self.rule == "top" and not ranked else self.rule
        )

    @property
    def break_even(self) -> float | None:
        """The best cutoff for probabilities that are exactly right; None if it varies with the value."""
        if self.case_value and len({cell in self.flat for cell, one in self.amounts.items() if one}) > 1:
            return None
        return (self.cost_fp + self.gain_tn) / sum(self.amounts.values())

    def with_case(self, at: int, case: TypedCase | None) -> "Decision":
        """Replaces a case, adds one after the last, or with None removes one."""
        kept = () if case is None else (case,)
        return replace(self, cases=(*self.cases[:at], *kept, *self.cases[at + 1 :]))
