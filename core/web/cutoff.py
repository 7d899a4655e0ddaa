"""What the cutoff explorer needs: exact counts at each slider step, never a row per case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats
from ..charts.style import model_colour
from ..evaluate.curves import drawn_points
from ..evaluate.cutoff_rules import ChosenCutoff, Spread, cutoff_for
from ..evaluate.decision import RULES, STAKES, Decision, Rule
from ..evaluate.metrics import METRICS
from ..evaluate.profit import case_values
from ..evaluate.scores import Scores
from ..evaluate.thresholds import ThresholdTable
from ..explain.evaluate.cutoffs import choice_columns, in_predictor_units, out_of, rule_key, rules_note
from ..explain.evaluate.evaluation_sheets import COUNT_KEYS
from ..explain.evaluate.profit import profit_verdict, value_notes
from ..explain.glossary import GLOSSARY
from ..explain.names import class_levels, class_names
from ..explain.numbers import proportion
from ..explain.scored_on import models_note, on_rows, population, set_name, weighted
from ..explain.sheet import span
from ..learn.lessons import EXPLAINED_BY
from ..model.fitted import Model

SCRIPTS = ("kit.js", "matrices.js", "plots.js", "costs.js", "rules.js", "profit.js", "cutoff.js")
STYLES = ("cutoff.css", "costs.css")

SLIDER_STEPS = 200
MOST_PINS = 6

_SETTINGS = (*STAKES, "sensitivity", "specificity", "top", "rule", "out_of_fold", "by_rank")
_HELP_KEYS = (
    *COUNT_KEYS,
    *(key for key, metric in METRICS.items() if metric.main and metric.of_counts),
    *("flagged", "cost", "profit"),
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
    pooled: bool = False,
) -> dict[str, object]:
    """`scores` is by model name, the leading model first, and then by row set. `model` is the leader.

    `unfolded` says whether the other "models" and the "rules" start in view.
    `offline`, no server can count at a typed cutoff, so every thousandth comes ready.
    `pooled`, no total tells one case's value.
    """
    decision, lead = decision or Decision(), next(iter(scores.values()))
    scales = {"linear": _linear_scale(), "rank": _rank_scale(lead["train"])}
    chosen = [choice.cutoff for choice in advice.choices.values()] if advice else []
    typed = np.arange(1001) / 1000 if offline else ()
    steps = np.unique(
        [*scales["linear"]["cutoffs"], *scales["rank"]["cutoffs"], cutoff, *pins, *chosen, *typed]
    )
    classes = lead["train"].cases.classes

    def counted(one: Scores, leads: bool) -> dict[str, object]:
        worth = case_values(one, decision.case_value, pooled) if decision.case_value else None
        totals = worth.totals if worth and not worth.fault else None
        return _counts(one, totals, steps, 400 if leads else 80, packed=not (leads or offline))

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
        "decision": {name: getattr(decision, name) for name in _SETTINGS} | {"flat": list(decision.flat)},
        "valueColumns": _value_columns(model, decision, offline),
        "valueNote": " ".join(value_notes(lead, decision, pooled)),
        "ruleKeys": list(RULES),
        "ruleColumns": list(choice_columns(decision)),
        "advice": _advice(advice, decision, lead, pooled) if advice else None,
        "note": models_note({name: sets.values() for name, sets in scores.items()}, counts=True),
        "help": {key: list(GLOSSARY[key]) for key in _HELP_KEYS}
        | {"rule_least_cost": list(GLOSSARY[rule_key("least_cost", decision)])},
        "lessons": {
            key: [f"Lesson: {lesson.title}", lesson.link]
            for key in _HELP_KEYS
            if (lesson := EXPLAINED_BY.get(key))
        },
        "models": [
            {
                "name": name,
                "colour": model_colour(colours[name]),
                "rows": [{"label": set_name(one), **counted(one, sets is lead)} for one in sets.values()],
            }
            if sets is lead or offline or (unfolded or {}).get("models", True)
            else {"name": name, "rows": []}  # they follow once asked for
            for name, sets in scores.items()
        ],
    }


def told_decision(decision: Decision, message: Mapping[str, Any]) -> Decision:
    """With the settings that a message from the explorer carries."""
    told = {name: message["decision"][name] for name in _SETTINGS}
    told["flat"] = tuple(told["flat"])
    return replace(decision, **told)


def _value_columns(model: Model | None, decision: Decision, offline: bool) -> list[list[str]]:
    """Each one's name and label. That in use is among them, even where the table has lost it."""
    chosen = [decision.case_value] if decision.case_value else []
    if model is None:
        return [[name, name] for name in chosen]
    table, unsuited = model.table, {model.spec.outcome, *(one.output for one in model.spec.made)}
    numbers = (name for name in table.columns if table.kind(name) == "numeric" and name not in unsuited)
    return [
        [name, model.naming.column(name)] for name in dict.fromkeys([*(() if offline else numbers), *chosen])
    ]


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


def _counts(
    scores: Scores, worth: ThresholdTable | None, steps: Floats, points: int, packed: bool
) -> dict[str, object]:
    table = scores.thresholds
    at, drawn = table.index(steps), drawn_points(table, points)

    fractional = scores.cases.sample_design.has_sampling_weights or scores.repeats > 1

    def by_step(totals: ThresholdTable, parts: int) -> dict[str, object]:
        tp, fp = (_packed(one[at], parts) if packed else one[at].tolist() for one in (totals.tp, totals.fp))
        return {"events": totals.events, "nonEvents": totals.non_events, "tp": tp, "fp": fp}

    return {
        "where": f"{on_rows(scores)}{weighted(scores)}",
        "real": population(scores) if scores.reweighted else "",
        "weights": scores.class_weights.tolist(),
        **by_step(table, 10**7 if fractional else 10**15),
        "worth": worth and by_step(worth, 10**4),  # another model's are only drawn
        "bins": 50 if len(scores.cases) > 400 else 40 if len(scores.cases) > 100 else 25,
        "roc": [(counts[drawn] / (counts[-1] or 1)).round(4).tolist() for counts in (table.fp, table.tp)],
    }


def _packed(totals: Floats, parts: int) -> dict[str, object]:
    """As the changes from step to step, which are short. Fractions are rounded to `parts` of the largest."""
    scale = float(np.abs(totals).max())
    if scale <= parts and (totals == totals.round()).all():  # whole counts stay exact
        scale, parts = 1.0, 1
    changes = np.diff((totals / scale * parts).round().astype(np.int64), prepend=0)
    return {"scale": scale, "parts": parts, "changes": " ".join(map(str, changes.tolist()))}


def _advice(
    advice: Advice, decision: Decision, scores: Mapping[str, Scores], pooled: bool
) -> dict[str, object]:
    best = advice.choices.get("least_cost") if decision.counts_profit else None
    return {
        "profit": profit_verdict(advice.scores, best.cutoff, scores, decision, pooled) if best else "",
        "note": rules_note(advice.scores, decision),
        "outOf": out_of(advice.scores),
        "choices": {
            rule: {
                "cutoff": choice.cutoff,
                "spread": list(advice.spread.get(rule, ())),
                "spreadText": span(*advice.spread[rule], proportion).text if rule in advice.spread else "",
                "figures": [show(getattr(choice, key)) for key, show in choice_columns(decision).items()],
            }
            for rule, choice in advice.choices.items()
        },
    }
