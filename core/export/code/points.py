"""Bins, their weights of evidence, and points, as code in any of the languages."""

from collections.abc import Sequence

from ...design.coding import Woe
from ...model.fitted import Model
from ...model.points import PointScale
from ...model.risk_score import RiskScore
from ...prepare.binned import IntoBins, range_names
from .programs import PythonScript, RScript, Script
from .syntax import bracketed, call, number
from .writer import Writer


def write_bins(writer: Writer, step: IntoBins, name: str) -> None:
    syntax, names = writer.syntax, step.levels
    if step.edges is not None:
        writer.assign(name, _ranges(writer, writer.as_numbers(name), step.edges, names), "categorical")
    else:
        writer.as_text(name, name)
        merged = {level: into for group, into in zip(step.groups, names, strict=False) for level in group}
        if changes := {level: into for level, into in merged.items() if level != into}:
            writer.assign(name, writer.recoded(writer.ref(name), changes), "categorical")
    if step.has_missing:
        writer.assign(
            name, syntax.filled.format(x=writer.ref(name), value=syntax.text(names[-1])), "categorical"
        )


def _ranges(writer: Writer, x: str, edges: Sequence[float], names: Sequence[str]) -> str:
    return writer.binned(x, edges, names[: len(edges) + 1], edge_goes_up=True)


def looked_up(writer: Writer, name: str, levels: Sequence[str], values: Sequence[float]) -> str:
    """Each level's number, and a missing value for any other."""
    x, keys, numbers = writer.ref(name), writer.literals(name, levels), list(map(number, values))
    if isinstance(writer, RScript):
        return f"{writer.syntax.vector(numbers)}[{call('match', x, writer.syntax.vector(keys))}]"
    pairs = list(zip(keys, numbers, strict=True))
    if isinstance(writer, PythonScript):
        mapping = bracketed("{", (f"{key}: {value}" for key, value in pairs), "}")
        return f"{x}.astype(object).map({mapping}).astype(float)"
    return f"CASE {x}" + "".join(f"\n    WHEN {key} THEN {value}" for key, value in pairs) + " END"


def woe_column(writer: Writer, coding: Woe) -> str:
    name = writer.name(coding.variable.column)
    writer.say(f"{coding.variable.name}: each bin's weight of evidence on the training rows.")
    return writer.made(f"woe_{name}", looked_up(writer, name, coding.levels, coding.weights))


def about_points(scale: PointScale) -> str:
    return (
        f"Points: {scale.points:g} stand for odds of {scale.odds:g} to 1 against the event, and "
        f"{scale.doubling:g} more double those odds."
    )


def points_of(scale: PointScale, log_odds: str) -> str:
    return f"{number(scale.offset)} - {number(scale.factor)} * {log_odds}"


def risk_total(writer: Writer, score: RiskScore) -> str:
    """The sum of a column for each item, which is made here."""
    writer.say("The whole-number risk score: each predictor's points.")
    columns = []
    for item in score.items:
        name, levels = writer.name(item.column), item.levels or range_names(item.edges)
        if not item.levels:
            bands = _ranges(writer, writer.as_numbers(name), item.edges, levels)
            source = writer.made(f"{name}_band", bands, "categorical")
        else:
            source = (
                writer.as_text(name, writer.fresh(f"{name}_text")) if writer.holds[name] == "date" else name
            )
        columns.append(
            writer.ref(writer.made(f"{name}_points", looked_up(writer, source, levels, item.points)))
        )
    return "(" + " +\n    ".join(columns) + ")"


def write_points(script: Script, model: Model) -> None:
    """Once `data` has its probabilities, which a script that pools imputations does not give it."""
    if model.is_pooled:
        return
    p, scoring = script.ref("probability"), model.scoring
    if scale := scoring.point_scale:
        script.say(about_points(scale))
        script.assign("points", points_of(scale, script.syntax.log.format(x=f"{p} / (1 - {p})")))
    if scoring.risk_score:
        script.assign("risk_score", risk_total(script, scoring.risk_score))
        script.blank("risk_score", script.syntax.negation.format(test=script.known("probability")))
