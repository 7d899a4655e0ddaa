"""How models are cross-validated."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Validation:
    folds: int = 10
    seed: int = 1
