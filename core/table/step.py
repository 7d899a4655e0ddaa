"""What a preparation step is: a frozen value that turns one frame into another."""

from abc import ABC, abstractmethod

import pandas as pd

from ..arrays import Floats


class Step(ABC):
    """A step that does the same whatever the rows, so it runs once for the whole table."""

    @abstractmethod
    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A changed copy. Rows keep their index labels."""

    @abstractmethod
    def describe(self) -> str:
        """What the step does, as a sentence."""


class LearntStep(Step):
    """A step that learns from the data, and so runs inside each fit, on that fit's rows.

    Its own `apply` only gives the prepared table the column that pages list and show.
    """

    @property
    @abstractmethod
    def reads(self) -> str:
        """The column it learns from."""

    @property
    @abstractmethod
    def writes(self) -> str:
        """The column it makes or changes."""

    @abstractmethod
    def learn(self, column: pd.Series, weight: Floats) -> Step:
        """The fixed step that these training values call for."""
