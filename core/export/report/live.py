"""The two pictures that stay alive in the HTML report."""

from typing import Any

import numpy as np

from ...evaluate.scores import Scores
from ...explain.names import event_name
from ...explain.numbers import plain
from ...predict.contributions import Breakdown
from ...predict.training_summary import TrainingSummary
from ...web import cutoff, what_if
from .document import Live
from .study import Study

# The rank scale would otherwise end in steps of one row, each of which tells that row's score.
LEAST_STEP = 5


def explorer(study: Study, advice: cutoff.Advice | None) -> Live:
    workspace, model = study.workspace, study.model
    others = {
        name: one.scores for name, one in study.assessments.items() if _same_rows(one.scores, study.scores)
    }
    data = cutoff.cutoff_data(
        {study.name: study.scores} | others,
        study.colours,
        model.spec.outcome,
        workspace.cutoff,
        workspace.pins,
        decision=workspace.decision,
        advice=advice,
        model=model,
        offline=True,
    )
    if not study.with_rows:
        chosen = [choice.cutoff for choice in study.choices.values()]
        _coarsen(data, study.main.train, [workspace.cutoff, *workspace.pins, *chosen])
    hint = f"Drag the slider to try other cutoffs. The rest of the report stays at {plain(workspace.cutoff)}."
    return Live(cutoff.SCRIPTS, cutoff.STYLES, data, hint)


def _same_rows(scores: dict[str, Scores], main: dict[str, Scores]) -> bool:
    """A model of other rows would need the shared ones, and then the slider would contradict the tables."""
    return scores.keys() == main.keys() and all(
        one.cases.classes == main[rows].cases.classes
        and np.array_equal(one.cases.keys, main[rows].cases.keys)
        and np.array_equal(one.cases.weight, main[rows].cases.weight)
        for rows, one in scores.items()
    )


def _coarsen(data: dict[str, Any], scores: Scores, needed: list[float]) -> None:
    """Merges stops of the rank scale until each passes several rows, and drops their counts."""
    rank = data["scales"]["rank"]
    inner, stops, last = rank["cutoffs"][1:-1], [0.0], scores.size
    reached = np.searchsorted(inner, scores.probability, "right")
    below = np.bincount(reached, scores.cases.individuals, len(inner) + 1).cumsum()
    for stop, flagged in zip(inner, below[-1] - below[:-1], strict=True):
        apart = min(last - flagged, flagged) >= LEAST_STEP
        stops.append(stop if apart else stops[-1])
        last = flagged if apart else last
    rank["cutoffs"] = [*stops, 1.0]
    kept = np.flatnonzero(np.isin(data["steps"], [*data["scales"]["linear"]["cutoffs"], *stops, *needed]))
    by_step = [data["steps"], data["flags"] or []]
    by_step += [rows[count] for model in data["models"] for rows in model["rows"] for count in ("tp", "fp")]
    for values in filter(None, by_step):
        values[:] = [values[at] for at in kept]


def calculator(study: Study) -> Live:
    model, workspace = study.model, study.workspace
    training = TrainingSummary.of(model)
    data = what_if.what_if_data(
        {study.name: Breakdown.of(model.scoring, training)},
        training.inputs,
        study.colours,
        workspace.cutoff,
        workspace.decision.cases[0] if study.with_rows else (),  # a typed case may be a real person
        model.table.labels,
    )
    hint = f"Move a value to see the probability of {event_name(model.spec)} for such a case."
    return Live(what_if.SCRIPTS, what_if.STYLES, data, hint)
