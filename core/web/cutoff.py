"""What the cutoff explorer needs: exact counts at each slider step, never a row per case."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Floats
from ..charts.style import model_colour
from ..evaluate.assessment import ROW_SETS
from ..evaluate.curves import drawn_points
from ..evaluate.scores import Scores
from ..explain.evaluation_sheets import COUNT_KEYS, RATE_KEYS
from ..explain.glossary import GLOSSARY

SCRIPTS = ("kit.js", "matrices.js", "plots.js", "cutoff.js")
STYLES = ("cutoff.css",)

SLIDER_STEPS = 200
MOST_PINS = 6


def cutoff_data(
    scores: Mapping[str, Mapping[str, Scores]],
    colours: Mapping[str, int],
    outcome: str,
    cutoff: float,
    pins: Sequence[float] = (),
) -> dict[str, object]:
    """`scores` is by model name, the leading model first, and then by row set."""
    # k / 200 is the same double that the browser parses from the slider's text.
    steps = np.union1d(np.arange(SLIDER_STEPS + 1) / SLIDER_STEPS, [cutoff, *pins])
    return {
        "outcome": outcome,
        "classes": list(next(iter(scores.values()))["train"].cases.classes),
        "step": 1 / SLIDER_STEPS,
        "steps": steps.tolist(),
        "cutoff": cutoff,
        "pins": list(pins),
        "mostPins": MOST_PINS,
        "help": {key: list(GLOSSARY[key]) for key in (*COUNT_KEYS, *RATE_KEYS, "baseline_accuracy")},
        "models": [
            {
                "name": name,
                "colour": model_colour(colours[name]),
                "rows": [{"label": ROW_SETS[rows], **_counts(one, steps)} for rows, one in sets.items()],
            }
            for name, sets in scores.items()
        ],
    }


def _counts(scores: Scores, steps: Floats) -> dict[str, object]:
    table = scores.thresholds
    at, drawn = table.index(steps), drawn_points(table, 400)
    bins = 50 if scores.cases.size > 400 else 40 if scores.cases.size > 100 else 25
    # A linear model's scores beyond 0 and 1 fall into the end bins.
    edges = table.index(np.r_[-np.inf, np.arange(1, bins) / bins, np.inf])
    return {
        "events": table.events,
        "nonEvents": table.non_events,
        "tp": table.tp[at].tolist(),
        "fp": table.fp[at].tolist(),
        "histogram": [(-np.diff(counts[edges])).tolist() for counts in (table.fp, table.tp)],
        "roc": [(counts[drawn] / (counts[-1] or 1)).round(4).tolist() for counts in (table.fp, table.tp)],
    }
