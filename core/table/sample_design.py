"""The sample design: how the rows were collected, and so what a row stands for."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import logit

from ..arrays import Floats

WeightKind = Literal["frequency", "sampling", "trials"]


@dataclass(frozen=True)
class SampleDesign:
    """The default is independent rows, one individual each.

    `Cases` carry their design and apply it: to weights there, to variances and degrees of freedom in
    `units`, and to folds and bootstrap draws in `resampling`.
    """

    weights: WeightKind | None = None
    group_column: str | None = None  # rows that share a value are alike, as one patient's visits are
    prevalence: float | None = None  # the event's share in the population, where the sample's is by design
    groups_modelled: bool = False  # the likelihood allows for them, as matched sets or by random intercepts
    strata: str | None = None  # of a survey; its clusters are numbered within them

    @property
    def is_clustered(self) -> bool:
        """Whether there are groups that only a sandwich allows for."""
        return self.group_column is not None and not self.groups_modelled

    @property
    def has_sampling_weights(self) -> bool:
        """Then a case is one individual, whatever its weight. Any other weight is a count."""
        return self.weights == "sampling"

    @property
    def has_trials(self) -> bool:
        return self.weights == "trials"

    @property
    def has_counts(self) -> bool:
        """Whether a row can hold several individuals."""
        return self.weights in ("frequency", "trials")

    @property
    def noun(self) -> str:
        """What is counted."""
        return "trial" if self.has_trials else "individual" if self.has_counts else "row"

    @property
    def complications(self) -> str:
        """What makes the likelihood's own errors and tests wrong, as a plural; empty if nothing does."""
        if self.has_sampling_weights:
            return "sampling weights"
        return "clustered errors" if self.is_clustered else ""

    @property
    def why_no_likelihood(self) -> str:
        """Why there is no AIC, BIC or deviance; empty when there are."""
        if self.has_sampling_weights:
            return "Sampling weights give no true likelihood, so there is no AIC or likelihood-ratio test."
        return ""

    def intercept_shift(self, class_totals: Floats) -> float:
        """What takes the log-odds from a sample with these non-events and events to the population."""
        if self.prevalence is None:
            return 0.0
        return float(logit(self.prevalence) - np.log(class_totals[1] / class_totals[0]))
