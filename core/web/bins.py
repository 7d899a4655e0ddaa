"""What the bin editor is sent: counts at every place where an edge can stop, so that dragging only adds."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from ..design.woe import bins_in, candidate_edges, level_counts
from ..explain.glossary import GLOSSARY
from ..explain.names import event_words
from ..model.binning import is_by_hand, typed_bins, with_bins
from ..model.editing import without_column
from ..model.fitted import Model
from ..model.spec import Spec
from ..numerics.binning import LEAST_SHARE, RunningCounts
from ..predict.scorecard import scorecard, why_no_scorecard, woe_of
from ..prepare.binned import Bins, IntoBins, edge_name
from ..prepare.bins import MOST_BINS
from ..table.columns import as_categorical, as_numbers
from ..table.table import Table

SCRIPTS = ("kit.js", "bins.js")
STYLES = ("bins.css",)


def bins_data(model: Model) -> dict[str, object]:
    """A count is [non-events, events, individuals], of which the first two are weighted."""
    card = None if why_no_scorecard(model.scoring) else scorecard(model.scoring)
    points = {one.bins.column: one.points.tolist() for one in card.characteristics} if card else {}
    return {
        "event": event_words(model),
        "unit": "Trials" if model.spec.has_trials else "Rows",
        "eventWeight": float(np.exp(model.shift)),
        "leastShare": LEAST_SHARE,
        "mostBins": MOST_BINS,
        "help": {key: GLOSSARY[key].help for key in ("woe", "information_value")},
        "predictors": [
            {
                "name": name,
                "label": model.naming.full(name),
                "byHand": is_by_hand(model.spec, step),
                "iv": woe_of(model, name).information_value,
                "points": points.get(name),
                **_slices(model, step),
            }
            for name, step in bins_in(model.learnt).items()
        ],
    }


def _slices(model: Model, step: IntoBins) -> dict[str, object]:
    """The finest pieces that bins can be made of, and the pieces in each of the bins as they are."""
    cases, column = model.cases, model.before_bins(step.column)
    weight, individuals, gaps = cases.fit_weight, cases.individuals.astype(float), column.isna().to_numpy()
    lacking = [*np.bincount(cases.outcome[gaps], weight[gaps], 2).tolist(), float(individuals[gaps].sum())]
    if step.edges is None:
        levels, counts = level_counts(as_categorical(column), cases.outcome, weight)
        sizes = level_counts(as_categorical(column), cases.outcome, individuals)[1]
        places = {level: at for at, level in enumerate(levels)}
        found: dict[str, object] = {
            "levels": levels,
            "names": [model.naming.level(step.column, level) for level in levels],
            "bins": [[places[level] for level in group] for group in step.groups],
        }
    else:
        running = RunningCounts.of(as_numbers(column), cases.outcome, weight)
        stops = _stops(running, step)
        counts = running.between(np.array(stops))
        same = np.array_equal(weight, individuals)
        sizes = (
            counts
            if same
            else RunningCounts.of(as_numbers(column), cases.outcome, individuals).between(np.array(stops))
        )
        ends = [0, *(stops.index(edge) + 1 for edge in step.edges), len(stops) + 1]
        found = {
            "stops": stops,
            "names": [edge_name(stop, step.is_date) for stop in stops],
            "isDate": step.is_date,
            "bins": [list(range(low, high)) for low, high in pairwise(ends)],
        }
    slices = np.column_stack([counts, sizes.sum(axis=1)]).tolist()
    return {**found, "slices": slices, "missing": lacking if step.has_missing else None}


def _stops(running: RunningCounts, step: IntoBins) -> list[float]:
    """The edges in use, and every candidate that divides the rows in another way."""
    edges = [*candidate_edges(running, step.is_date).tolist(), *(step.edges or ())]
    return sorted(dict(zip(np.searchsorted(running.values, edges).tolist(), edges, strict=True)).values())


def told_bins(table: Table, spec: Spec, message: Mapping[str, Any]) -> Spec:
    """The model after one of the editor's messages."""
    column = str(message["column"])
    if column not in spec.binned:
        return spec
    if "drop" in message:
        return without_column(spec, column)
    if "typed" in message:
        return typed_bins(table, spec, {column: str(message["typed"])})[0]
    if "edges" in message:
        return with_bins(spec, column, Bins(column, tuple(map(float, message["edges"]))))
    if "groups" in message:
        groups = tuple(tuple(map(str, group)) for group in message["groups"] if group[1:])
        return with_bins(spec, column, Bins(column, groups=groups))
    return with_bins(spec, column, None)
