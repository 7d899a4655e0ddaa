"""What a preparation step is: a frozen value that turns one frame into another."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from ..arrays import Floats


class Step(ABC):
    """A step that does the same whatever the rows, so it runs once for the whole table.

    Its fields name columns and levels by the types in `references`.
    """

    @property
    @abstractmethod
    def inputs(self) -> tuple[str, ...]:
        """The columns it reads."""

    @property
    @abstractmethod
    def output(self) -> str | None:
        """The column it makes or changes; None if it only leaves rows out."""

    @property
    def new_column(self) -> str | None:
        """The output, where it must not be in the table yet."""
        return None if self.output in self.inputs else self.output

    @abstractmethod
    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A changed copy. Rows keep their index labels."""

    @abstractmethod
    def describe(self) -> str:
        """What the step does, as a sentence."""

    @property
    def levels_made(self) -> tuple[str, ...]:
        """The names that it gives to levels of a column that it reads."""
        return ()

    def check(self, frame: pd.DataFrame) -> None:
        """Refuse a table that the step makes no sense for. New rows to score are not checked."""
        return


class LearntStep(Step):
    """A step that learns from the data, and so runs inside each fit, on that fit's rows.

    Its own `apply` learns from every row, and only serves to show a new column on pages.
    """

    @property
    @abstractmethod
    def output(self) -> str:
        """It never leaves rows out."""

    @abstractmethod
    def learn(self, frame: pd.DataFrame, weight: Floats) -> Step:
        """The fixed step that these training rows call for. The frame holds all of its `inputs`."""

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return self.learn(frame, np.ones(len(frame))).apply(frame)
