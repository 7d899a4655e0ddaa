"""What acting on a model brings: gains and lift, net benefit, and natural frequencies.

Give these `Scores.population`, so that they hold at the real prevalence.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from .thresholds import Confusion, ThresholdTable

# Fewer expected events than this would round to next to nothing.
_FEWEST_EVENTS = 10
# A net benefit below this share of a perfect model's is slight.
_SLIGHT_BENEFIT = 0.1


def gains(table: ThresholdTable, shares: Floats) -> Floats:
    """The share of events among each top share of the cases. Tied cases are split in proportion."""
    flagged = table.tp + table.fp
    return np.asarray(np.interp(shares * flagged[-1], flagged, table.tp) / table.events)


def deciles(table: ThresholdTable) -> pd.DataFrame:
    """Tenths of the cases, from the highest scores down."""
    shares, flagged = np.arange(1, 11) / 10, table.tp + table.fp
    caught, size = gains(table, shares), flagged[-1] / 10
    events = (np.diff(caught, prepend=0) * table.events).round(9)
    return pd.DataFrame(
        {
            "decile": np.arange(1, 11),
            "lowest_score": table.thresholds[np.searchsorted(flagged, shares * flagged[-1] * (1 - 1e-12))],
            "cases": round(size, 9),
            "events": events,
            "event_rate": events / size,
            "lift": 10 * events / table.events,
            "gain": caught,
            "cumulative_lift": caught / shares,
        }
    )


def decision_curve(table: ThresholdTable, cutoffs: Floats) -> pd.DataFrame:
    """Net benefit at cutoffs below 1, of the model and of flagging everyone. Flagging nobody has 0."""
    at, price, total = table.index(cutoffs), cutoffs / (1 - cutoffs), table.events + table.non_events
    return pd.DataFrame(
        {
            "cutoff": cutoffs,
            "net_benefit": (table.tp[at] - price * table.fp[at]) / total,
            "treat_all": (table.events - price * table.non_events) / total,
        }
    )


def curve_cutoffs(table: ThresholdTable) -> Floats:
    """Cutoffs for a decision curve: from 0 to the highest score.

    At a rare event the benefit is spent long before that, and they end a little past where it is.
    """
    rate = table.events / (table.events + table.non_events)
    # An entry's net benefit falls to a slight one at these odds, unless the next entry takes over first.
    spare = table.tp - _SLIGHT_BENEFIT * table.events
    ends = np.minimum(table.thresholds[spare > 0], spare[spare > 0] / (spare + table.fp)[spare > 0])
    in_force = ends > np.r_[table.thresholds[1:], -np.inf][spare > 0]
    # Twice the event rate leaves room to see treating everyone cross zero.
    reach = max(1.25 * ends[in_force].max(initial=0), 2 * rate)
    highest = min(float(table.thresholds[1]), 0.99)
    return np.linspace(0, max(reach if reach < 0.75 * highest else highest, 1e-6), 100)


@dataclass(frozen=True)
class Frequencies:
    """A confusion matrix as whole cases out of a round number."""

    cases: int
    rightly: int
    wrongly: int
    missed: int

    @classmethod
    def of(cls, counts: Confusion) -> "Frequencies":
        rate, cases = (counts.tp + counts.fn) / counts.total, 1000
        while 0 < rate * cases < _FEWEST_EVENTS:
            cases *= 10
        events, rightly, flagged = (
            math.floor(cases * part / counts.total + 0.5)
            for part in (counts.tp + counts.fn, counts.tp, counts.tp + counts.fp)
        )
        return cls(cases, rightly, flagged - rightly, events - rightly)
