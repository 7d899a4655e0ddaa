"""What the user's mistakes cost."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Decision:
    cost_fp: float = 1.0
    cost_fn: float = 1.0
