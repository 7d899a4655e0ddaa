"""Are there enough events for the number of coefficients?"""

from dataclasses import dataclass

import numpy as np

from ..model.class_labels import class_label
from ..model.fitted import Model
from .check import Check, Status
from .remedies import by_method

# The usual rule asks for ten; trouble is common only below five.
ENOUGH, TOO_FEW = 10, 5


@dataclass(frozen=True, eq=False)
class Events(Check):
    counts: dict[str, int]  # observed individuals, by what they are
    coefficients: int  # besides the intercept

    @property
    def rarest(self) -> str:
        return min(self.counts, key=self.counts.__getitem__)

    @property
    def per_coefficient(self) -> float:
        return self.counts[self.rarest] / self.coefficients


def check_events(model: Model) -> Events:
    """The events-per-variable rule (Peduzzi and others, 1996), counting the rarest outcome."""
    cases, slopes = model.cases, model.problem.working.shape[1] - 1
    totals = np.bincount(cases.outcome, cases.individuals, len(cases.classes)).astype(int)
    naming, outcome = model.naming, model.spec.outcome
    names = (class_label(model.spec, level, naming) for level in cases.classes)
    counts = dict(zip(names, totals.tolist(), strict=True))
    if model.method.ordered:
        # The slopes are shared, so they have at least the evidence of the most even cut.
        below = np.cumsum(totals)[:-1]
        cut = int(np.abs(2 * below - totals.sum()).argmin())
        counts = {
            f"{naming.column(outcome)} ≤ {naming.level(outcome, cases.classes[cut])}": int(below[cut]),
            f"{naming.column(outcome)} ≥ {naming.level(outcome, cases.classes[cut + 1])}": int(
                totals.sum() - below[cut]
            ),
        }
    each = min(counts.values()) / slopes
    if each >= ENOUGH:
        return Events("fine", (), counts, slopes)
    if model.method.penalised:
        return Events("note", (), counts, slopes)
    status: Status = "warning" if each < TOO_FEW else "note"
    return Events(status, by_method(model, "firth"), counts, slopes)
