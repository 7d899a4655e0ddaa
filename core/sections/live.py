"""The two pictures that stay alive in the HTML report."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..design.coding import Coding, Numeric
from ..evaluate.scores import Scores
from ..explain.names import event_words
from ..explain.numbers import cutoff_text
from ..predict.contributions import Breakdown
from ..predict.disclosure import Disclosure
from ..predict.training_summary import TrainingSummary
from ..prepare.bins import CutAtQuantiles
from ..table.rounding import LEAST_GROUP
from ..web import cutoff, what_if
from .blocks import Live
from .subject import Subject

_SPLINE_PLACES = 6


def explorer(subject: Subject, advice: cutoff.Advice | None) -> Live:
    workspace, model = subject.workspace, subject.model
    others = {
        name: one.scores
        for name, one in subject.assessments.items()
        if _same_rows(one.scores, subject.scores)
    }
    data: dict[str, Any] = cutoff.cutoff_data(
        {subject.name: subject.scores} | others,
        subject.colours,
        model.spec.outcome,
        workspace.cutoff,
        workspace.pins,
        decision=workspace.decision,
        advice=advice,
        model=model,
        offline=True,
        pooled=not subject.with_rows,
    )
    if not subject.with_rows:
        # A rare level's score follows from the coefficients, so there even the plain scale would count it.
        rare = any(one.rare_levels for one in subject.disclosures)
        for name in ("rank", "linear") if rare else ("rank",):
            _merge_stops(data["scales"][name], subject.main.train)
        chosen = [choice.cutoff for choice in advice.choices.values()] if advice else []
        _drop_unused_counts(data, [workspace.cutoff, *workspace.pins, *chosen])
    at = cutoff_text(workspace.cutoff)
    hint = f"Drag the slider to try other cutoffs. The rest of the report stays at {at}."
    return Live(cutoff.SCRIPTS, cutoff.STYLES, data, hint)


def _same_rows(scores: dict[str, Scores], main: Mapping[str, Scores]) -> bool:
    """A model of other rows would need the shared ones, and then the slider would contradict the tables."""
    return scores.keys() == main.keys() and all(
        one.cases.classes == main[rows].cases.classes
        and np.array_equal(one.cases.keys, main[rows].cases.keys)
        and np.array_equal(one.cases.weight, main[rows].cases.weight)
        for rows, one in scores.items()
    )


def _merge_stops(scale: dict[str, Any], scores: Scores) -> None:
    """Until each passes several rows: a step of one row tells that row's score and outcome."""
    inner, stops, last = scale["cutoffs"][1:-1], [0.0], scores.size
    reached = np.searchsorted(inner, scores.probability, "right")
    below = np.bincount(reached, scores.cases.individuals, len(inner) + 1).cumsum()
    for stop, flagged in zip(inner, below[-1] - below[:-1], strict=True):
        apart = flagged == last or min(last - flagged, flagged) >= LEAST_GROUP
        stops.append(stop if apart else stops[-1])
        last = int(flagged) if apart else last
    scale["cutoffs"] = [*stops, 1.0]


def _drop_unused_counts(data: dict[str, Any], needed: list[float]) -> None:
    stops = [stop for scale in data["scales"].values() for stop in scale["cutoffs"]]
    kept = np.flatnonzero(np.isin(data["steps"], [*stops, *needed]))
    by_step = [data["steps"], data["flags"] or []]
    totals = (
        one for model in data["models"] for rows in model["rows"] for one in (rows, rows["worth"]) if one
    )
    by_step += [one[count] for one in totals for count in ("tp", "fp")]
    for values in filter(None, by_step):
        values[:] = [values[at] for at in kept]


def calculator(subject: Subject) -> Live:
    model, workspace = subject.model, subject.workspace
    if subject.with_rows:
        scoring, training = model.scoring, TrainingSummary.of(model)
    else:
        scoring, training = subject.disclosure.scoring, subject.disclosure.training
    data = what_if.what_if_data(
        {subject.name: Breakdown.of(scoring, training)},
        training.inputs,
        subject.colours,
        workspace.cutoff,
        workspace.decision.cases[0] if subject.with_rows else (),  # a typed case may be a real person
        model.naming,
        (lambda step: step) if subject.with_rows else subject.disclosure.rounded_step,
    )
    hint = f"Move a value to see the probability of {event_words(model)} for such a case."
    hint += " It is for a new group." * bool(scoring.intercepts)
    if not subject.with_rows:
        _without_knots(data, subject.disclosure)
        if _round_edges(data, subject.disclosure):
            hint += " The edges of bins are rounded here, so a value beside one may be in the next bin."
    return Live(what_if.SCRIPTS, what_if.STYLES, data, hint)


def _variables(data: dict[str, Any], disclosure: Disclosure) -> Iterator[tuple[Coding, dict[str, Any]]]:
    return zip(disclosure.model.design.codings.values(), data["models"][0]["variables"], strict=True)


def _without_knots(data: dict[str, Any], disclosure: Disclosure) -> None:
    for coding, sent in _variables(data, disclosure):
        if isinstance(coding, Numeric) and coding.variable.transform == "ns":
            low, high = disclosure.rounding(coding.variable.column).range
            spline = coding.spline.approximated(low, high, _SPLINE_PLACES)
            sent.update(low=low, high=high, starts=spline.starts.tolist(), cubics=spline.cubics.tolist())


def _round_edges(data: dict[str, Any], disclosure: Disclosure) -> bool:
    """Whether any has moved."""
    steps = map(disclosure.rounded_step, disclosure.model.learnt)
    edges = {step.into: list(step.edges) for step in steps if isinstance(step, CutAtQuantiles)}
    moved = False
    for coding, sent in _variables(data, disclosure):
        if "edges" in sent:
            moved |= sent["edges"] != edges[coding.variable.column]
            sent["edges"] = edges[coding.variable.column]
    return moved
