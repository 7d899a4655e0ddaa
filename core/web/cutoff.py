"""What the cutoff explorer needs: exact counts at each slider step, never a row per case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats
from ..charts.style import model_colour
from ..evaluate.assessment import ROW_SETS
from ..evaluate.curves import drawn_points
from ..evaluate.cutoff_rules import ChosenCutoff, Spread, cutoff_for
from ..evaluate.decision import RULES, Decision, Rule
from ..evaluate.metrics import METRICS
from ..evaluate.scores import Scores
from ..explain.cutoffs import CHOICE_COLUMNS, in_predictor_units, out_of, rules_note
from ..explain.evaluation_sheets import COUNT_KEYS
from ..explain.glossary import GLOSSARY
from ..explain.names import class_levels, class_names
from ..explain.numbers import proportion
from ..explain.scored_on import models_note, on_rows, population, weighted
from ..explain.sheet import span
from ..learn.lessons import EXPLAINED_BY
from ..model.fitted import Model

SCRIPTS = ("kit.js", "matrices.js", "plots.js", "costs.js", "rules.js", "cutoff.js")
STYLES = ("cutoff.css", "costs.css")

SLIDER_STEPS = 200
MOST_PINS = 6

_SETTINGS = ("cost_fp", "cost_fn", "sensitivity", "specificity", "top", "rule", "out_of_fold", "by_rank")
_HELP_KEYS = (
    *COUNT_KEYS,
    *(key for key, metric in METRICS.items() if metric.main and metric.of_counts),
    *CHOICE_COLUMNS,
    *(f"rule_{rule}" for rule in RULES),
    *("baseline_accuracy", "cross_validated", "cutoff_spread", "rank_scale"),
)


@dataclass(frozen=True, eq=False)
class Advice:
    """What the rules make of the leading model's training or out-of-fold scores."""

    scores: Scores
    choices: Mapping[Rule, ChosenCutoff]
    spread: Spread


def cutoff_data(
    scores: Mapping[str, Mapping[str, Scores]],
    colours: Mapping[str, int],
    outcome: str,
    cutoff: float,
    pins: Sequence[float] = (),
    *,
    decision: Decision | None = None,
    advice: Advice | None = None,
    model: Model | None = None,
    unfolded: Mapping[str, bool] | None = None,
    offline: bool = False,
) -> dict[str, object]:
    """`scores` is by model name, the leading model first, and then by row set. `model` is the leader.

    `unfolded` says whether the other "models" and the "rules" start in view.
    `offline`, no server can count at a typed cutoff, so every thousandth comes ready.
    """
    decision, lead = decision or Decision(), next(iter(scores.values()))
    scales = {"linear": _linear_scale(), "rank": _rank_scale(lead["train"])}
    chosen = [choice.cutoff for choice in advice.choices.values()] if advice else []
    typed = np.arange(1001) / 1000 if offline else ()
    steps = np.unique(
        [*scales["linear"]["cutoffs"], *scales["rank"]["cutoffs"], cutoff, *pins, *chosen, *typed]
    )
    classes = lead["train"].cases.classes
    return {
        "classes": class_levels(model) if model else list(classes),
        "classNames": class_names(model) if model else [f"{outcome} = {level}" for level in classes],
        "step": 1 / SLIDER_STEPS,
        "steps": steps.tolist(),
        "scales": scales,
        "flags": in_predictor_units(model, steps.tolist()) if model else None,
        "cutoff": cutoff,
        "pins": list(pins),
        "unfolded": {"models": False, "rules": offline, **(unfolded or {})},
        "mostPins": MOST_PINS,
        "decision": {name: getattr(decision, name) for name in _SETTINGS},
        "ruleKeys": list(RULES),
        "ruleColumns": list(CHOICE_COLUMNS),
        "advice": _advice(advice, decision) if advice else None,
        "note": models_note({name: sets.values() for name, sets in scores.items()}, counts=True),
        "help": {key: list(GLOSSARY[key]) for key in _HELP_KEYS},
        "lessons": {
            key: [f"Lesson: {lesson.title}", lesson.link]
            for key in _HELP_KEYS
            if (lesson := EXPLAINED_BY.get(key))
        },
        "models": [
            {
                "name": name,
                "colour": model_colour(colours[name]),
                "rows": [{"label": ROW_SETS[rows], **_counts(one, steps)} for rows, one in sets.items()],
            }
            for name, sets in scores.items()
        ],
    }


def told_decision(decision: Decision, message: Mapping[str, Any]) -> Decision:
    """With the settings that a message from the explorer carries."""
    return replace(decision, **{name: message["decision"][name] for name in _SETTINGS})


def _linear_scale() -> dict[str, list[Any]]:
    # k / 200 is the same double that the browser parses from the slider's text.
    cutoffs = np.arange(SLIDER_STEPS + 1) / SLIDER_STEPS
    return {"cutoffs": cutoffs.tolist(), "ticks": [[k / 4, f"{k / 4:g}"] for k in range(5)]}


def _rank_scale(scores: Scores) -> dict[str, list[Any]]:
    """From every real case flagged down to one and then none, each step a fixed fraction of the last."""
    table, size = scores.population, max(scores.size, 2)
    flagged, last = table.tp + table.fp, SLIDER_STEPS - 1
    wanted = flagged[-1] * float(size) ** (-np.arange(1, SLIDER_STEPS) / last)
    entries = np.clip([*np.searchsorted(flagged, wanted * (1 - 1e-12)), 0], *table.index([1.0, 0.0]))
    tenths = [10.0**-power for power in range(1, 10) if 10**power < size]
    shares = [0.3, *tenths] if 4 <= size <= 5000 else tenths
    return {
        "cutoffs": [0.0, *(cutoff_for(table, entry) for entry in entries.tolist())],
        "ticks": [
            [0, "all"],
            *([float(-np.log(s) / np.log(size)) * last / SLIDER_STEPS, f"top {100 * s:g}%"] for s in shares),
        ],
    }


def _counts(scores: Scores, steps: Floats) -> dict[str, object]:
    table = scores.thresholds
    at, drawn = table.index(steps), drawn_points(table, 400)
    return {
        "where": f"{on_rows(scores)}{weighted(scores)}",
        "real": population(scores) if scores.reweighted else "",
        "events": table.events,
        "nonEvents": table.non_events,
        "weights": scores.class_weights.tolist(),
        "tp": table.tp[at].tolist(),
        "fp": table.fp[at].tolist(),
        "bins": 50 if len(scores.cases) > 400 else 40 if len(scores.cases) > 100 else 25,
        "roc": [(counts[drawn] / (counts[-1] or 1)).round(4).tolist() for counts in (table.fp, table.tp)],
    }


def _advice(advice: Advice, decision: Decision) -> dict[str, object]:
    return {
        "note": rules_note(advice.scores, decision),
        "outOf": out_of(advice.scores),
        "choices": {
            rule: {
                "cutoff": choice.cutoff,
                "spread": list(advice.spread.get(rule, ())),
                "spreadText": span(*advice.spread[rule], proportion).text if rule in advice.spread else "",
                "figures": [show(getattr(choice, key)) for key, show in CHOICE_COLUMNS.items()],
            }
            for rule, choice in advice.choices.items()
        },
    }
