"""Sentences and tables on new cases. `scored` is what `classify` or `score_rows` gives."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...errors import counted, listed, quoted
from ...model.random_intercepts import KNOWN, NEW
from ...model.scoring_model import ScoringModel
from ...predict.contributions import Breakdown
from ...predict.reasons import COLUMNS as REASONS
from ...table.naming import Naming
from ...table.reading import NewRows
from ..model.scorecard import points_or_fewer
from ..names import class_words, event_words, level_words, outcome_words
from ..numbers import count, cutoff_text, fixed, interval_name, number, percent, proportion
from ..scored_on import shifted_to
from ..sheet import Cell, Heading, Sheet, figure, named_heading, span
from ..user_rows import as_typed, named_apart
from .evaluation_sheets import interval_heading


def case_sentence(name: str, model: ScoringModel, scored: pd.DataFrame, at: int) -> str:
    case, spec = scored.iloc[at], model.spec
    if case["reason"]:
        return f"{quoted(name)} cannot score case {at + 1}: {case['reason']}."
    verdict = class_words(model, case["class"])
    if not model.method.single_score:
        chance = percent(case[f"probability_{case['class']}"])
        return f"For case {at + 1}, {quoted(name)} finds {verdict} likeliest, with a probability of {chance}."
    ends = f"{percent(case['ci_low'])} to {percent(case['ci_high'])}"
    interval = "" if np.isnan(case["ci_low"]) else f" ({interval_name(spec.confidence)} {ends})"
    where = {NEW: ", in a new group,", KNOWN: ", in its own group,"}.get(case.get("prediction_for", ""), "")
    return (
        f"{quoted(name)} gives case {at + 1}{where} a probability of {percent(case['probability'])} for "
        f"{event_words(model)}{shifted_to(spec)}{interval}, so it predicts {verdict}."
    )


def file_sentence(name: str, model: ScoringModel, scored: pd.DataFrame, cutoff: float) -> str:
    tally, outcome = scored["class"].value_counts(), outcome_words(model)
    some = "" if tally.sum() == len(scored) else f"{tally.sum():,} of "
    opening = f"{quoted(name)} scores {some}{counted(len(scored), 'row')}"
    if not model.method.single_score:
        classes = listed(
            f"{level_words(model, level)} for {tally.get(level, 0):,}" for level in model.classes
        )
        return f"{opening}. The likeliest {outcome} is {classes}."
    flagged, opening = tally.get(model.classes[1], 0), opening + shifted_to(model.spec)
    event = event_words(model)
    if "rank" in scored:
        return f"{opening}, and predicts {event} for the top {flagged:,}."
    limit = cutoff_text(cutoff)
    if (scale := model.point_scale) and 0 < cutoff < 1:
        limit += f" ({points_or_fewer(scale, cutoff)})"
    return f"{opening}, and at a cutoff of {limit} predicts {event} for {flagged:,}."


def scored_file(written: pd.DataFrame, scored: pd.DataFrame) -> pd.DataFrame:
    """The user's own columns, then ours, under names that cannot clash with theirs."""
    ours = scored.drop(columns=["log_odds", "odds"], errors="ignore")
    codes, kinds = pd.factorize(scored["outside_range"])
    ours["outside_range"] = np.array([", ".join(names) for names in kinds], object)[codes]
    if "imputed" in ours:
        ours["imputed"] = [", ".join(names or ()) for names in ours["imputed"]]
    for name in ours.columns.intersection(["rank", "risk_score"]):
        ours[name] = ours[name].astype("Int64")
    return pd.concat([as_typed(written), named_apart(ours, written)], axis=1)


def whole_file(rows: NewRows, scored: pd.DataFrame) -> pd.DataFrame:
    """`scored_file` line for line with the user's file, whose first line heads it even if it is a title."""
    table, width = scored_file(rows.written, scored), len(rows.written.columns)
    if not rows.lines_above:
        return table
    *titles, names = rows.lines_above
    lines = [[*title, *[""] * (len(table.columns) - len(title))] for title in titles]
    lines.append([*(names or table.columns[:width]), *table.columns[width:]])
    if titles:
        table = pd.concat(
            [pd.DataFrame(lines[1:], columns=table.columns), table.astype(object)], ignore_index=True
        )
    return table.set_axis(lines[0], axis=1)


def prediction_sheet(
    scored: Mapping[str, pd.DataFrame],
    model: ScoringModel,
    cutoff: float,
    colours: Mapping[str, int],
    levels: Mapping[str, float] | None = None,
) -> Sheet:
    """`scored` holds each model's results for the same cases; `model` is any of them.

    `levels` are the models' confidence levels, where there are several models.
    """
    interval, remark = interval_heading(levels or {"": model.spec.confidence})
    names = {"points": "Points", "risk_score": "Risk score"}
    totals = {key: name for key, name in names.items() if any(key in frame for frame in scored.values())}
    headings = [
        Heading("Case"),
        Heading("Model", is_text=True),
        *map(named_heading, ("log_odds", "odds", "probability")),
        interval,
        *map(Heading, totals.values()),
        Heading("Class", "cutoff", is_text=True),
        Heading("", is_text=True),
    ]
    records = zip(*(frame.to_dict("records") for frame in scored.values()), strict=True)
    rows = [
        [
            figure(case, count),
            Cell(name, colour=colours.get(name)),
            figure(one["log_odds"], number),
            figure(one["odds"], number),
            figure(one["probability"], proportion, strong=True),
            span(one["ci_low"], one["ci_high"], proportion),
            *(figure(one.get(key, np.nan), _points) for key in totals),
            Cell("" if one["reason"] else level_words(model, one["class"])),
            Cell(one["reason"] or _remark(one, model.naming), quiet=True),
        ]
        for case, found in enumerate(records, 1)
        for name, one in zip(scored, found, strict=True)
    ]
    ranked = any("rank" in frame for frame in scored.values())
    rule = "of the top rows" if ranked else f"from {cutoff_text(cutoff)} up"
    note = f"Probability of {event_words(model)}, which is the class {rule}.{remark}"
    return Sheet("Predictions", headings, rows, note)


def _points(total: float) -> str:
    return fixed(total, 1).removesuffix(".0")


def _remark(scored: Mapping[Hashable, Any], naming: Naming) -> str:
    remarks = {"outside the range of the data": scored["outside_range"], "imputed": scored.get("imputed")}
    told = (f"{what}: {', '.join(map(naming.column, names))}" for what, names in remarks.items() if names)
    return "; ".join(filter(None, [*map(scored.get, REASONS), scored.get("prediction_for"), *told]))


def contribution_sheet(breakdown: Breakdown, parts: Mapping[str, float]) -> Sheet:
    """`parts` is one case's row of `Breakdown.contributions`."""
    labels = {
        " × ".join(group): " × ".join(map(breakdown.model.naming.column, group)) for group in breakdown.groups
    }
    rows = [
        [Cell("Average fitted row"), figure(breakdown.average)],
        *([Cell(labels[name]), figure(part)] for name, part in parts.items()),
        [Cell("This case"), figure(breakdown.average + sum(parts.values()), strong=True)],
    ]
    note = f"On the {breakdown.model.method.scale.name} scale, where the parts add up."
    note += " That is for a typical group, whose intercept is 0." * bool(breakdown.model.intercepts)
    return Sheet(
        "What each predictor adds", [Heading("Predictor"), named_heading("contribution")], rows, note
    )
